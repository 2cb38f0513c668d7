//! Games leave memory and storage when they can, and come back when they must.

use super::*;

#[tokio::test]
async fn an_idle_game_is_unloaded_and_comes_back_the_same() {
    let server = Process::start(&["--idle-seconds", "0.05"]).await;
    let game = server.errands().await;
    let entry = game.append(0, "red yard", wait(3)).await;
    let cursor = game.player(0).get("sync").await.ok()["cursor"].as_str().unwrap().to_owned();
    until_metric(&server, "loaded_games", |games| games == 0.0).await;
    let delta = game.player(0).get(format!("sync?cursor={cursor}")).await.ok();
    assert_eq!((&delta["full"], &delta["queues"]), (&json!(false), &json!([])));
    assert_eq!(names(&game.queue("red yard").await), [name_of(&entry)]);
}

#[tokio::test]
async fn a_deadline_fires_with_the_game_unloaded() {
    let server = Process::start(&["--idle-seconds", "0.05"]).await;
    let game = server.errands().await;
    set_deadline(&game, 4).await;
    let loads = metric(&server, "loads_total").await;
    until_second_turn(&server, &game).await;
    assert!(metric(&server, "loads_total").await > loads, "the game never left memory");
}

/// However long the restart takes, the turn runs: on time, or after a second's grace.
#[tokio::test]
async fn clocks_run_after_a_kill_with_nobody_connected() {
    let mut server = Process::start(&["--grace-seconds", "1"]).await;
    let (turns, realtime) = (server.errands().await, server.create(realtime_errands()).await);
    realtime.host.patch("clock", json!({"paused": false})).await.ok();
    set_deadline(&turns, 2).await;
    server.restart().await;
    until_second_turn(&server, &turns).await;
    until_metric(&server, "ticks_total", |ticks| ticks > 3.0).await;
}

#[tokio::test]
async fn a_running_game_keeps_only_its_recent_history() {
    let server = Process::start(&["--snapshot-bytes", "1", "--history-ticks", "5"]).await;
    let game = server.create(realtime_errands()).await;
    let cursor = game.player(0).get("sync").await.ok()["cursor"].as_str().unwrap().to_owned();
    let order = json!({"op": "insert", "object": game.object("red yard"), "order": wait(1)});
    for _ in 0..100 {
        game.player(0).post("edits", json!({"edits": [order]})).await.expect(202);
        game.advance().await;
    }
    eventually("tick 1 is forgotten", async || (game.host.get("ticks/1").await.status == 410).then_some(())).await;
    game.host.get("ticks/97").await.ok();
    game.host.get("replay").await.problem(410, "history_gone");
    for after in [0, 1] {
        game.player(0).get(format!("events?after={after}")).await.problem(410, "history_gone");
    }
    assert!(game.player(0).get("events").await.ok()["events"][0]["seq"].as_u64().unwrap() > 1);
    assert_eq!(game.player(0).get(format!("sync?cursor={cursor}")).await.ok()["full"], true);
    assert!(sql(&server.database, "SELECT count(*) FROM journal").await.unwrap() < 150, "of 200 rows written");
}

#[tokio::test]
async fn history_reads_the_same_from_the_archive() {
    let mut server = Process::start(&["--snapshot-bytes", "1"]).await;
    let game = server.errands().await;
    let mut hashes = Vec::new();
    for tick in 1..=40 {
        game.append(0, "red yard", wait(1)).await;
        game.advance().await;
        hashes.push(game.host.get(format!("ticks/{tick}")).await.ok());
    }
    until_metric(&server, "snapshots_total", |snapshots| snapshots > 0.0).await;
    let replay = game.host.get("replay").await.text;
    assert_eq!(replay.lines().filter(|line| line.starts_with(r#"{"tick""#)).count(), 40, "{replay}");
    server.restart().await;
    assert_eq!(game.host.get("replay").await.text, replay);
    for (tick, hash) in (1..).zip(hashes) {
        assert_eq!(game.host.get(format!("ticks/{tick}")).await.ok(), hash);
    }
    let (mut seqs, mut after) = (Vec::new(), json!(0));
    while !after.is_null() {
        let page = game.player(0).get(format!("events?limit=7&after={after}")).await.ok();
        seqs.extend(page["events"].as_array().unwrap().iter().map(|event| event["seq"].as_u64().unwrap()));
        after = page["next"].clone();
    }
    assert_eq!(seqs, (1..=40).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_deleted_game_leaves_no_rows() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    game.append(0, "red yard", wait(1)).await;
    game.host.delete("").await.expect(204);
    let counts =
        ["games", "journal", "pieces", "archive", "trash"].map(|table| format!("(SELECT count(*) FROM {table})"));
    let count = format!("SELECT {}", counts.join(" + "));
    eventually("its rows are purged", async || sql(&server.database, &count).await.filter(|rows| *rows == 0)).await;
}

#[tokio::test]
async fn a_caller_with_too_much_under_way_is_refused_and_the_others_are_not() {
    let server = Process::start(&["--max-waiting", "2"]).await;
    let game = server.errands().await;
    let polls: Vec<_> = (0..3).map(|_| game.player(0).get("sync?until_tick=2&wait=60").spawn()).collect();
    let (refused, _, waiting) = futures_util::future::select_all(polls).await;
    refused.unwrap().problem(429, "rate_limited");
    game.append(1, "blue yard", wait(1)).await;
    game.advance().await;
    for poll in waiting {
        assert_eq!(poll.await.unwrap().ok()["game"]["tick"], 2);
    }
    game.append(0, "red yard", wait(1)).await;
}
