//! An outside engine: phases, refereed turns, and real-time ticks driven by `advance`.

use ordertick::rules::builtin;

use super::{assert_replays, change, events, object, pluck, world};
use crate::support::*;

const WAITING: &str = "/v1/games?status=resolving";

fn refereed() -> Value {
    let mut request = errands();
    request["options"]["referee"] = json!(true);
    request
}

fn ready(game: &TestGame, player: usize, tick: u64) -> Pending {
    game.player(player).put("ready", json!({"tick": tick, "ready": true}))
}

fn resolve(game: &TestGame, tick: u64, changes: Value) -> Pending {
    game.host.post("resolve", json!({"tick": tick, "changes": changes}))
}

fn stage(game: Value) -> Value {
    json!([game["status"], game["tick"]])
}

fn set_level(game: &TestGame, level: u64) -> Value {
    json!({"op": "update", "object": game.object("red yard"), "state": {"level": level}})
}

#[tokio::test]
async fn a_phase_limits_new_orders_and_keeps_those_queued() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (red, queue) = (game.player(0), game.queue_path("red yard"));
    let queued = game.append(0, "red yard", wait(1)).await;
    change(&game, json!([{"op": "phase", "name": "works", "order_types": ["build"]}])).await.ok();

    assert_eq!(red.get("").await.ok()["phase"], "works");
    red.post(&queue, json!({"order": wait(1)})).await.problem_naming(422, "order_not_allowed", "works");
    let asked = json!({"order_ids": [queued["order_id"]]});
    let allowed = red.post(format!("objects/{}/allowed", game.object("red yard")), asked).await.ok();
    assert_eq!(json!([allowed["order_types"], allowed["results"][0]["allowed"]]), json!([["build"], false]));
    game.advance().await;
    assert_eq!(events(&red, "kind").await, json!(["order_completed"]));

    change(&game, json!([{"op": "phase", "name": "truce", "order_types": []}])).await.ok();
    let build = json!({"order": {"type": "build", "params": {"design": "cart"}}});
    red.post(&queue, build).await.problem(422, "order_not_allowed");
    change(&game, json!([{"op": "phase", "name": "free"}])).await.ok();
    game.append(0, "red yard", wait(1)).await;
}

#[tokio::test]
async fn a_turn_waits_only_for_the_players_of_its_phase() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let awaiting = |players: Value| change(&game, json!([{"op": "phase", "name": "move", "players": players}]));

    awaiting(json!([1])).await.ok();
    assert_eq!(ready(&game, 0, 1).await.ok()["tick"], 1);
    assert_eq!(ready(&game, 1, 1).await.ok()["tick"], 2);
    assert_eq!(ready(&game, 1, 2).await.ok()["tick"], 3);

    awaiting(json!([])).await.ok();
    ready(&game, 0, 3).await.ok();
    assert_eq!(ready(&game, 1, 3).await.ok()["tick"], 3, "a phase that waits for nobody is the host's to end");
    awaiting(json!([0])).await.ok();
    assert_eq!(game.tick().await, 4, "its one player was ready already");
}

#[tokio::test]
async fn a_refereed_turn_freezes_until_it_is_resolved() {
    let mut server = TestServer::start().await;
    let game = server.create(refereed()).await;
    let first = game.append(0, "red yard", wait(9)).await;
    game.append(0, "red yard", wait(1)).await;
    resolve(&game, 1, json!([])).await.problem(409, "game_not_running");
    ready(&game, 0, 1).await.ok();
    assert_eq!(stage(ready(&game, 1, 1).await.ok()), json!(["resolving", 1]));

    server.restart().await;
    let (red, frozen) = (game.player(0), world(&game).await);
    for refused in [
        red.post(game.queue_path("red yard"), json!({"order": wait(1)})),
        red.delete(entry_path(&first)),
        red.post("edits", json!({"edits": [{"op": "set", "object": game.object("red yard"), "orders": []}]})),
        red.put("ready", json!({"tick": 1, "ready": false})),
        game.host.post("advance", json!({"tick": 1})),
    ] {
        refused.await.problem(409, "game_not_running");
    }
    resolve(&game, 2, json!([])).await.problem(409, "too_far_ahead");
    let finish = json!({"op": "finish", "object": first["object"], "entry": first, "text": "Cut short."});
    resolve(&game, 1, json!([finish, finish])).await.problem(404, "unknown_entry");
    assert_eq!(world(&game).await, frozen);

    let after = resolve(&game, 1, json!([finish])).await.ok();
    assert_eq!(pluck(&after["players"], "ready"), json!([false, false]));
    assert_eq!(stage(after), json!(["running", 2]));
    assert_eq!(events(&red, "text").await, json!(["Cut short.", "red yard: wait completed"]), "changes, then heads");
    assert_replays(&game, builtin()).await;
}

#[tokio::test]
async fn a_verdict_runs_once_however_it_is_repeated() {
    let mut server = TestServer::start().await;
    let game = server.create(refereed()).await;
    let verdict = json!([{"op": "event", "players": [0], "kind": "verdict", "text": ""}]);
    game.advance().await;
    let first = resolve(&game, 1, verdict.clone()).key("turn 1").await.ok();
    game.advance().await;
    server.restart().await;

    assert_eq!(resolve(&game, 1, verdict.clone()).key("turn 1").await.ok(), first);
    assert_eq!(resolve(&game, 1, verdict.clone()).await.problem(409, "tick_closed")["tick"], 2);
    let rivals = futures_util::future::join_all((0..8).map(|_| resolve(&game, 2, verdict.clone()).into_future())).await;
    let mut codes: Vec<_> = rivals.iter().map(Answer::code).collect();
    codes.sort_unstable();
    assert_eq!(codes, [[""].as_slice(), &["tick_closed"; 7]].concat());
    assert_eq!(events(&game.player(0), "tick").await, json!([1, 2]));
}

#[tokio::test]
async fn a_referee_may_change_the_world_before_its_verdict_and_end_the_game_with_it() {
    let server = TestServer::start().await;
    let game = server.create(refereed()).await;
    let ended = game.host.post("advance", json!({"tick": 1, "changes": [set_level(&game, 2)]})).await.ok();
    assert_eq!(stage(ended), json!(["resolving", 1]));
    assert_eq!(object(&game, "red yard").await["state"]["level"], 2);
    change(&game, json!([set_level(&game, 3)])).await.ok();
    assert_eq!(stage(game.host.get("").await.ok()), json!(["resolving", 1]));

    let over = resolve(&game, 1, json!([{"op": "end", "winners": [1]}])).await.ok();
    assert_eq!(json!([over["status"], over["result"]["winners"]]), json!(["finished", [1]]));
    assert_eq!(server.get(WAITING).await.ok()["games"], json!([]));
    assert_replays(&game, builtin()).await;
}

#[tokio::test]
async fn a_deadline_brings_a_game_to_the_waiting_referee() {
    let server = TestServer::start().await;
    let mut request = refereed();
    request["clock"]["turn_seconds"] = json!(1);
    let game = server.create(request).await;
    let listed = server.get(format!("{WAITING}&wait=60")).await.ok()["games"].take();
    assert_eq!(json!([pluck(&listed, "id"), pluck(&listed, "deadline")]), json!([[game.id], [null]]));
    assert!(resolve(&game, 1, json!([])).await.ok()["deadline"].is_string());
}

#[tokio::test]
async fn the_list_waits_for_a_resolving_game_and_for_nothing_else() {
    let server = TestServer::start().await;
    let game = server.create(refereed()).await;
    assert_eq!(server.get(format!("{WAITING}&wait=1")).await.ok()["games"], json!([]));

    let waiting = server.get(format!("{WAITING}&wait=60")).spawn();
    server.errands().await.advance().await;
    ready(&game, 0, 1).await.ok();
    assert!(!waiting.is_finished());
    ready(&game, 1, 1).await.ok();
    assert_eq!(pluck(&waiting.await.unwrap().ok()["games"], "id"), json!([game.id]));
}

#[tokio::test]
async fn one_engine_serves_many_games() {
    const GAMES: u64 = 20;
    const TURNS: u64 = 3;
    let server = TestServer::start().await;
    let play = async |_| {
        let game = server.create(refereed()).await;
        for tick in 1..=TURNS {
            ready(&game, 0, tick).await.ok();
            let cursor = game.player(1).get("sync").await.ok()["cursor"].take();
            ready(&game, 1, tick).await.ok();
            let next = format!("sync?cursor={}&until_tick={}&wait=60", cursor.as_str().unwrap(), tick + 1);
            let opened = async || (game.player(1).get(&next).await.ok()["game"]["tick"] == tick + 1).then_some(());
            eventually("the turn is resolved", opened).await;
        }
    };
    let engine = async {
        let mut resolved = 0;
        while resolved < GAMES * TURNS {
            let page = server.get(format!("{WAITING}&wait=60&limit=7")).await.ok();
            assert_ne!(page["games"], json!([]), "a game that became resolving was missed");
            for game in page["games"].as_array().unwrap() {
                let verdict = json!({"tick": game["tick"], "changes": []});
                // With no rival, the list is never out of date.
                server.in_game(game["id"].as_str().unwrap()).post("resolve", verdict).await.ok();
                resolved += 1;
            }
        }
    };
    tokio::join!(engine, futures_util::future::join_all((0..GAMES).map(play)));
    assert_eq!(pluck(&server.get("/v1/games").await.ok()["games"], "tick"), json!(vec![TURNS + 1; GAMES as usize]));
}

#[tokio::test]
async fn an_engine_drives_a_paused_real_time_game() {
    let mut server = TestServer::start().await;
    let game = server.create(realtime_errands()).await;
    let (cart, yard) = (game.object("red cart"), game.object("red yard"));
    let throttle = json!({"op": "control", "object": cart, "name": "throttle", "value": 7});
    game.player(0).post("edits", json!({"tick": 2, "edits": [throttle]})).await.expect(202);

    let mut distance = 0;
    for tick in 1..=4 {
        distance += object(&game, "red cart").await["controls"]["throttle"].as_u64().unwrap_or(0);
        let body = json!({"tick": tick, "changes": [{"op": "update", "object": cart, "state": {"at": distance}}]});
        let after = game.host.post("advance", body.clone()).await.ok();
        assert_eq!(json!([after["tick"], after["clock"]["paused"]]), json!([tick + 1, true]));
        server.restart().await;
        game.host.post("advance", body).await.problem(409, "tick_closed");
    }
    assert_eq!(object(&game, "red cart").await["state"], json!({"at": 14}), "it saw the throttle after tick 2");

    // A tick's changes come before its inputs, and a refused change leaves those pending.
    let insert = json!({"op": "insert", "object": yard, "order": wait(5)});
    game.player(0).post("edits", json!({"edits": [insert]})).await.expect(202);
    let remove = json!({"op": "remove", "object": yard});
    game.host.post("advance", json!({"tick": 5, "changes": [remove, remove]})).await.problem(404, "unknown_object");
    assert_eq!(game.player(0).get("schedule").await.ok()["pending"], 1);
    game.host.post("advance", json!({"tick": 5, "changes": [remove]})).await.ok();
    assert_eq!(events(&game.player(0), "kind").await, json!(["input_applied", "input_refused"]));
    assert_replays(&game, builtin()).await;
}

#[tokio::test]
async fn the_host_and_spectators_predict_with_everyones_pending_inputs_and_a_player_with_their_own() {
    let server = TestServer::start().await;
    let game = server.create(realtime_errands()).await;
    let yard = game.object("red yard");
    game.player(0).put(format!("objects/{yard}/controllers"), json!({"players": [1]})).await.ok();
    for (player, value) in [(1, 20), (0, 10)] {
        let throttle = json!({"op": "control", "object": yard, "name": "throttle", "value": value});
        game.player(player).post("edits", json!({"tick": 2, "edits": [throttle]})).await.expect(202);
    }
    let predicted = async |caller: &Caller, ticks: u64| {
        pluck(&caller.post("predict", json!({"ticks": ticks})).await.ok()["objects"], "controls")
    };
    assert_eq!(predicted(&game.host, 1).await, json!([]));
    assert_eq!(predicted(&game.player(0), 2).await, json!([{"throttle": 10}]));
    for observer in [&game.host, &game.spectator] {
        assert_eq!(predicted(observer, 2).await, json!([{"throttle": 20}]));
    }
    game.advance().await;
    game.advance().await;
    assert_eq!(object(&game, "red yard").await["controls"], json!({"throttle": 20}));
}

#[tokio::test]
async fn an_engine_follows_the_stream_of_a_running_game() {
    let server = TestServer::start().await;
    let mut request = realtime_errands();
    request["clock"]["paused"] = json!(false);
    let game = server.create(request).await;
    let mut stream = game.host.get("stream").stream().await.unwrap();
    stream.next().await.unwrap();
    let insert = json!({"op": "insert", "object": game.object("red yard"), "order": wait(2)});
    game.player(0).post("edits", json!({"edits": [insert]})).await.expect(202);

    while !pluck(&stream.next().await.unwrap()["events"], "kind").to_string().contains("order_completed") {}
    change(&game, json!([set_level(&game, 2), {"op": "end", "winners": [0]}])).await.ok();
    assert_eq!(object(&game, "red yard").await["state"]["level"], 2);
    assert_replays(&game, builtin()).await;
}
