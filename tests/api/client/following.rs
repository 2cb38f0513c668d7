use std::time::Duration;

use ordertick::client::{Error, View};
use ordertick::wire::{Code, Event};
use rand::RngExt as _;

use super::proxy::{Fate, Proxy};
use super::*;
use crate::sync::churn::Churn;
use crate::sync::{Replica, change, rename, seeds, snapshotting};

async fn assert_shows_the_present(view: &View, caller: &Caller) {
    let shown = view.objects().map(|object| json!(object)).chain(view.queues().map(|queue| json!(queue)));
    assert_eq!(Vec::from_iter(shown), Vec::from_iter(Replica::fresh(caller).await.records.into_values()));
}

#[tokio::test]
async fn a_follower_misses_nothing_through_cut_connections_dropped_futures_and_restarts() {
    for seed in seeds(2) {
        let mut server = snapshotting(|limits| limits.max_sync_records = 6).await;
        let mut churn = Churn::new(&server, 500 + seed).await;
        let cut = |number| if number % 3 == 1 { Fate::Cut(300 + number as u64 * 97 % 2500) } else { Fate::Pass };
        let (proxy, player) = (Proxy::start(server.address, cut).await, churn.game.player(0));
        let client = through(&proxy.url, &player);
        let mut followers = [(client.follow(), Vec::<Event>::new()), (client.follow().polling(), Vec::new())];
        for round in 0..9 {
            for (follower, events) in &mut followers {
                let hurry = Duration::from_millis(churn.rng.random_range(0..4));
                let early = tokio::time::timeout(hurry, follower.next()).await.ok().map(|it| it.unwrap().unwrap());
                for update in early.into_iter().chain(catch_up(follower, &player).await) {
                    assert_eq!(update.full, round == 0);
                    events.extend(update.events);
                }
                let mirror = follower.mirror();
                assert_shows_the_present(mirror.view(), &player).await;
                let mut entries = mirror.view().queues().flat_map(|queue| &queue.entries);
                assert!(entries.all(|entry| mirror.order(entry.order_id).is_some()));
                assert_eq!(*events, of(&player).events(None, None).await.unwrap().events);
            }
            if round % 3 == 2 {
                server.restart().await;
            }
            for _ in 0..6 {
                churn.act().await;
            }
        }
        change(&churn.game, json!([{"op": "end", "winners": []}])).await;
        for (follower, _) in &mut followers {
            let last = catch_up(follower, &player).await.pop().unwrap();
            assert_eq!((&*last.events.last().unwrap().kind, follower.next().await), ("game_over", Ok(None)));
        }
    }
}

#[tokio::test]
async fn a_follower_gives_up_on_an_absent_server_and_can_go_on_when_it_is_back() {
    let mut server = TestServer::start().await;
    let game = server.errands().await;
    let client = Client::new(&server.url).unwrap().patience(Duration::from_millis(200));
    let mut follower = client.game(game.id.parse().unwrap(), game.player(0).token.unwrap()).follow();
    follower.next().await.unwrap();
    server.stop().await;
    assert!(matches!(follower.next().await, Err(Error::Unreachable(_))));
    server.restart().await;
    change(&game, json!([rename(&game, "blue yard", "new yard")])).await;
    assert_eq!(follower.next().await.unwrap().unwrap().objects, [object(&game, "blue yard")]);

    game.host.request("POST", "players/0/token").await.ok();
    assert_eq!(follower.next().await.unwrap_err().code(), Some(Code::Unauthorized));
}

#[tokio::test]
async fn a_wrong_digest_brings_a_full_sync_and_a_server_that_is_always_wrong_an_error() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let garble = Fate::Alter(|reply| {
        let (head, tag) = reply.split_once(r#""tag":"#).unwrap();
        let digits = tag.find('}').unwrap();
        format!(r#"{head}"tag":{:digits$}{}"#, 0, &tag[digits..])
    });
    let proxy = Proxy::scripted(server.address, vec![Fate::Pass, garble.clone()]).await;
    let mut follower = through(&proxy.url, &game.player(0)).follow().polling();
    follower.next().await.unwrap();
    let news = json!({"op": "event", "players": [0], "kind": "news", "text": "Hear ye"});
    change(&game, json!([rename(&game, "blue yard", "new yard"), news])).await;
    let update = follower.next().await.unwrap().unwrap();
    assert_eq!((update.full, update.objects, update.events.len()), (true, vec![object(&game, "blue yard")], 1));
    assert_shows_the_present(follower.mirror().view(), &game.player(0)).await;

    let proxy = Proxy::start(server.address, move |_| garble.clone()).await;
    let outcome = through(&proxy.url, &game.player(0)).follow().polling().next().await;
    assert!(matches!(outcome, Err(Error::Unexpected(why)) if why.contains("digest")));
}

#[tokio::test]
async fn a_follower_goes_back_with_a_server_that_is_restored_from_a_backup() {
    let mut server = TestServer::on(Database::sqlite(), |builder| builder).await;
    let game = server.errands().await;
    let (backup, restored) = (server.database.folder().join("backup.db"), Database::sqlite());
    let run = async |command, database: &Database| {
        let output = ordertick().arg(command).arg(&backup).args(["--database", &database.url]).output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    run("backup", &server.database).await;
    let news = json!([{"op": "event", "players": [0], "kind": "news", "text": "Hear ye"}]);
    let mut follower = of(&game.player(0)).follow();
    follower.next().await.unwrap();
    for _ in 0..3 {
        game.append(0, "red cart", wait(1)).await;
        game.advance().await;
    }
    catch_up(&mut follower, &game.player(0)).await;

    run("restore", &restored).await;
    server.restart_with(|builder| builder.database(&restored.url)).await;
    assert!(follower.next().await.unwrap().unwrap().full);
    assert_eq!(follower.mirror().game().unwrap().tick, 1);
    change(&game, news).await;
    assert_eq!(follower.next().await.unwrap().unwrap().events[0].text, "Hear ye");
    assert_shows_the_present(follower.mirror().view(), &game.player(0)).await;
}
