//! What makes a turn run.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::*;

fn deadline(game: &Value) -> Timestamp {
    game["deadline"].as_str().unwrap().parse().unwrap()
}

fn in_millis(millis: i64) -> Value {
    json!({"deadline": Timestamp::now() + SignedDuration::from_millis(millis)})
}

/// Returns once the server's timer has fired for a deadline set now, so any that was due earlier has had its chance.
async fn let_timers_fire(server: &TestServer, millis: i64) {
    let witness = server.errands().await;
    witness.host.patch("clock", in_millis(millis)).await.ok();
    eventually("a deadline fires", async || (witness.tick().await == 2).then_some(())).await;
}

#[tokio::test]
async fn the_last_ready_is_answered_after_the_turn() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (red, blue) = (game.editor(0, "red yard"), game.player(1));
    assert_eq!(each(&ready(&red.caller, 1).await.ok()["players"], "ready"), json!([true, false]));
    red.fill([1]).await;
    let queue = red.queue().await;
    red.caller.put("ready", json!({"tick": 1, "ready": false})).await.ok();
    assert_eq!(ready(&blue, 1).await.ok()["tick"], 1);
    assert_eq!(red.queue().await, queue);

    let after = ready(&red.caller, 1).await.ok();
    assert_eq!(
        json!([after["tick"], after["confirmed_tick"], each(&after["players"], "ready")]),
        json!([2, 1, [false, false]])
    );
    red.holds(&[]).await;
}

#[tokio::test]
async fn ready_and_advance_must_name_the_open_tick() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    assert_eq!(game.advance().await["tick"], 2);
    for (tick, code) in [(0, "tick_closed"), (1, "tick_closed"), (3, "too_far_ahead"), (1 << 53, "too_far_ahead")] {
        for request in [ready(&game.player(0), tick), game.host.post("advance", json!({"tick": tick}))] {
            assert_eq!(request.await.problem(409, code)["tick"], 2);
        }
    }
}

#[tokio::test]
async fn a_seal_is_a_ready_that_cannot_be_taken_back() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let [entry] = yard.fill([5]).await;
    yard.caller.put("seal", json!({"tick": 2})).await.problem(409, "too_far_ahead");
    let red = yard.caller.put("seal", json!({"tick": 1})).await.ok()["players"][0].take();
    assert_eq!(json!([red["ready"], red["sealed_through"]]), json!([true, 1]));
    for request in [
        yard.caller.put("ready", json!({"tick": 1, "ready": false})),
        yard.insert(json!({"order": wait(1)})),
        yard.delete(&entry),
        yard.reorder(&[&entry]),
        yard.edit(json!({"op": "set", "orders": []})),
    ] {
        assert_eq!(request.await.problem(409, "tick_sealed")["tick"], 1);
    }
    assert_eq!(ready(&game.player(1), 1).await.ok()["tick"], 2);
    yard.delete(&entry).await.expect(204);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_deadline_the_last_ready_and_advance_racing_run_one_turn() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    game.editor(0, "red yard").insert(json!({"order": wait(1), "repeat": true})).await.expect(201);
    for tick in 1..=24 {
        ready(&game.player(0), tick).await.ok();
        // From well before the requests to well after them.
        game.host.patch("clock", in_millis(tick as i64 * 2)).await.ok();
        tokio::time::sleep(Duration::from_millis(15)).await;
        let advance = || game.host.post("advance", json!({"tick": tick}));
        let mut racers = [ready(&game.player(1), tick), advance(), advance()];
        racers.rotate_left(tick as usize % 3);
        let mut winners = 0;
        for racer in racers.map(Pending::spawn) {
            let answer = racer.await.unwrap();
            winners += usize::from(answer.status == 200);
            let body = if answer.status == 200 { answer.json } else { answer.problem(409, "tick_closed") };
            assert_eq!(body["tick"], tick + 1);
        }
        assert!(winners <= 1, "{winners} requests ran turn {tick}");
    }
    let_timers_fire(&server, 100).await;
    assert_eq!(each(&game.events_of(0).await, "tick"), (1..=24).collect::<Value>());
}

#[tokio::test]
async fn a_deadline_fires_with_nobody_connected() {
    let server = TestServer::start().await;
    let game = server.create(with_clock(json!({"turn_seconds": 3600}))).await;
    game.append(0, "red yard", wait(1)).await;
    let due = deadline(&game.host.patch("clock", in_millis(200)).await.ok());
    let_timers_fire(&server, 1200).await;

    let asked = Timestamp::now();
    let after = game.host.get("").await.ok();
    let ran = deadline(&after) - SignedDuration::from_hours(1);
    assert_eq!(after["tick"], 2);
    assert!(due <= ran && ran <= asked, "due at {due}, ran at {ran}, asked at {asked}");
    assert_eq!(each(&game.events_of(0).await, "kind"), json!(["order_completed"]));
}

#[tokio::test]
async fn no_timer_runs_after_the_end() {
    let mut server = TestServer::start().await;
    let mut ended = Vec::new();
    for clock in [json!({"mode": "turns", "turn_seconds": 1}), json!({"mode": "realtime", "tick_ms": 10})] {
        let mut request = errands();
        request["clock"] = clock;
        let game = server.create(request).await;
        game.change(json!({"op": "end", "winners": [0]})).await;
        assert_eq!(game.host.get("").await.ok()["deadline"], Value::Null);
        ended.push((game.tick().await, game));
    }
    let_timers_fire(&server, 1100).await;
    server.restart().await;
    let_timers_fire(&server, 50).await;
    for (tick, game) in ended {
        assert_eq!(game.tick().await, tick);
    }
}

#[tokio::test]
async fn a_quorum_shortens_the_deadline() {
    let server = TestServer::start().await;
    let game =
        server.create(with_clock(json!({"turn_seconds": 86_400, "quorum_percent": 50, "quorum_seconds": 600}))).await;
    let shortened = deadline(&ready(&game.player(0), 1).await.ok());
    assert!(shortened <= Timestamp::now() + SignedDuration::from_secs(600));
    assert!(shortened >= deadline(&game.created["game"]) - SignedDuration::from_secs(86_400 - 600));

    game.host.patch("clock", json!({"quorum_seconds": 0})).await.ok();
    eventually("the turn runs without the last player", async || (game.tick().await == 2).then_some(())).await;
}

#[tokio::test]
async fn a_fixed_schedule_is_not_shifted_by_an_early_turn() {
    let server = TestServer::start().await;
    let game = server.create(with_clock(json!({"turn_seconds": 3600, "fixed_schedule": true}))).await;
    assert_eq!(deadline(&game.advance().await), deadline(&game.created["game"]) + SignedDuration::from_hours(1));
}

#[tokio::test]
async fn a_paused_game_takes_edits_and_advance_but_runs_no_turn_by_itself() {
    let server = TestServer::start().await;
    let game = server.create(with_clock(json!({"turn_seconds": 3600, "paused": true}))).await;
    game.append(0, "red yard", wait(1)).await;
    let after = game.advance().await;
    assert_eq!(json!([after["tick"], after["deadline"], after["clock"]["remaining_ms"]]), json!([2, null, 3_600_000]));
    for player in [0, 1] {
        assert_eq!(ready(&game.player(player), 2).await.ok()["tick"], 2);
    }
    assert_eq!(game.host.patch("clock", json!({"paused": false})).await.ok()["tick"], 3);
}

#[tokio::test]
async fn a_refused_clock_patch_changes_nothing() {
    let server = TestServer::start().await;
    let game = server.create(with_clock(json!({"turn_seconds": 3600}))).await;
    for (field, value) in
        [("mode", json!("realtime")), ("tick_ms", json!(50)), ("turn_seconds", json!(0)), ("deadline", json!("soon"))]
    {
        game.host.patch("clock", json!({"paused": true, field: value})).await.problem_naming(400, "bad_request", field);
    }
    assert_eq!(game.host.get("").await.ok(), game.created["game"]);
}

#[tokio::test]
async fn half_a_quorum_is_refused_and_clearing_either_half_clears_both() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    game.host.patch("clock", json!({"quorum_percent": 50})).await.problem_naming(400, "bad_request", "go together");
    game.host.patch("clock", json!({"quorum_percent": 50, "quorum_seconds": 9})).await.ok();
    let clock = game.host.patch("clock", json!({"quorum_percent": null})).await.ok()["clock"].take();
    assert_eq!((&clock["quorum_percent"], &clock["quorum_seconds"]), (&Value::Null, &Value::Null));
}
