use std::time::{Duration, Instant};

use ordertick::client::ClockEstimate;
use ordertick::local::LocalGame;
use ordertick::wire::{Batch, Code, Edit, Game, ReceiptStatus};

use super::*;

const TICK_MS: u64 = 50;

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The game as its server shows it, `time` ms after tick 1 opened.
fn game_at(time: u64) -> Game {
    let mut game = LocalGame::new(ordertick::rules::builtin(), typed(realtime_errands())).unwrap().game();
    (game.tick, game.clock.elapsed_ms, game.clock.paused) = (1 + time / TICK_MS, Some(time % TICK_MS), false);
    game
}

/// After one request over a link of `delay` ms each way, which the server answered at `time`.
fn estimate(start: Instant, time: u64, delay: u64) -> ClockEstimate {
    let mut clock = ClockEstimate::default();
    clock.observe_round_trip(ms(2 * delay));
    clock.observe(&game_at(time), start + ms(time - delay), start + ms(time + delay));
    clock
}

#[test]
fn players_who_press_together_aim_at_one_tick_whatever_their_ping() {
    let start = Instant::now();
    let (near, far, remote) = (estimate(start, 1010, 5), estimate(start, 730, 200), estimate(start, 900, 700));
    for time in (2005..3000).step_by(10) {
        let (now, open) = (start + ms(time), 1 + time / TICK_MS);
        assert_eq!([near.tick(now), far.tick(now), remote.tick(now)], [Some(open); 3]);
        assert_eq!([near.aim(now), far.aim(now)], [Some(open + 2); 2]);
        assert!(remote.aim(now).unwrap() + 4 > 1 + (time + 700) / TICK_MS, "it would arrive after the window");
    }
}

#[test]
fn a_reply_that_was_held_up_barely_moves_the_estimate_but_a_slower_server_does() {
    let start = Instant::now();
    let mut clock = estimate(start, 1000, 10);
    clock.observe(&game_at(1050), start, start + ms(1360));
    assert_eq!(clock.tick(start + ms(1395)), Some(28));
    clock.observe(&game_at(500), start, start + ms(1370));
    assert_eq!(clock.tick(start + ms(1395)), Some(28), "an overtaken reply counts for nothing");

    // The server was away for ten seconds. A new request shows that at once, and so does a reported overrun.
    let mut overran = game_at(1500);
    overran.clock.overruns = Some(1);
    for (game, sent) in [(game_at(1500), 11_490), (overran, 0)] {
        let mut clock = clock.clone();
        clock.observe(&game, start + ms(sent), start + ms(11_510));
        assert_eq!(clock.tick(start + ms(11_525)), Some(31));
    }
}

#[test]
fn a_paused_clock_stands_still_and_any_numbers_are_safe() {
    let (start, mut clock, mut game) = (Instant::now(), ClockEstimate::default(), game_at(549));
    assert_eq!(clock.aim(start), None);
    game.clock.paused = true;
    clock.observe(&game, start, start);
    assert_eq!(clock.aim(start + ms(60_000)), Some(13));

    (game.tick, game.clock.elapsed_ms, game.clock.paused) = (u64::MAX, Some(u64::MAX), false);
    clock.observe_round_trip(Duration::MAX);
    clock.observe(&game, start + ms(5), start);
    assert_eq!(clock.aim(start + ms(60_000)), Some(u64::MAX));
}

#[tokio::test]
async fn a_client_behind_the_window_recovers_by_the_tick_in_its_refusal() {
    let server = TestServer::start().await;
    let game = server.create(realtime_errands()).await;
    let proxy = proxy::Proxy::scripted(server.address, Vec::new()).await;
    let red = through(&proxy.url, &game.player(0));
    let batch = Batch::new([Edit::insert(object(&game, "red cart"), waiting(100))]);
    assert_eq!(red.send(batch.clone()).await.unwrap().tick, 3);
    for _ in 0..10 {
        game.advance().await;
    }
    let asked = proxy.requests().len();
    let receipt = red.send(batch.clone()).await.unwrap();
    assert_eq!((receipt.status, receipt.tick, proxy.requests().len() - asked), (ReceiptStatus::Scheduled, 13, 2));
    let counters = red.schedule(None).await.unwrap();
    assert_eq!((counters.accepted, counters.rejected_closed, counters.last_seq), (2, 1, Some(2)));

    let mut named = batch.clone();
    named.tick = Some(2);
    assert_eq!(red.send(named).await.unwrap_err().code(), Some(Code::TickClosed), "a named tick is never moved");

    game.host.patch("clock", json!({"max_early": 1, "playout_ticks": 1})).await.ok();
    assert_eq!(red.send(batch).await.unwrap().tick, 12, "a window that shrank is found out");
}

#[tokio::test]
async fn the_aim_follows_a_running_clock_and_clears_the_players_own_seal() {
    let server = TestServer::start().await;
    let mut request = errands();
    request["clock"] = json!({"mode": "realtime", "tick_ms": 20, "max_late": 1000, "max_early": 1000});
    let game = server.create(request).await;
    let red = of(&game.player(0));
    let first = red.state().await.unwrap().tick;
    of(&game.host).sync_until(None, first + 10, PATIENCE).await.unwrap();
    assert!(red.clock().aim(Instant::now()).unwrap() > first + 5);

    let mut sealing = Batch::default();
    sealing.seal = Some(true);
    let mut last = 0;
    for _ in 0..5 {
        let tick = red.send(sealing.clone()).await.unwrap().tick;
        assert!(tick > std::mem::replace(&mut last, tick));
    }
}
