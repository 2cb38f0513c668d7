//! From creating a game to deleting it.

use super::*;

#[tokio::test]
async fn a_new_game_is_at_tick_one_and_tells_each_caller_who_it_is() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let form = &game.created["game"];
    let members = ["name", "ruleset", "status", "phase", "tick", "confirmed_tick", "deadline", "result"];
    assert_eq!(
        json!(members.map(|member| &form[member])),
        json!(["Errands", "declared", "running", null, 1, 0, null, null])
    );
    let members = ["player", "name", "active", "ready", "sealed_through"];
    assert_eq!(json!(members.map(|member| &form["players"][1][member])), json!([1, "blue", true, false, 0]));
    assert_eq!(&game.host.get("").await.ok(), form);
    for (caller, role, player) in
        [(&game.admin, "admin", None), (&game.spectator, "spectator", None), (&game.player(1), "player", Some(1))]
    {
        assert_eq!(caller.get("").await.ok()["you"], json!({"role": role, "player": player}));
    }
}

#[tokio::test]
async fn a_bad_game_is_refused_by_its_field() {
    let server = TestServer::start().await;
    let realtime = |field: &str, value: u64| json!({"mode": "realtime", "tick_ms": 50, field: value});
    let cases = [
        ("/name", json!(" "), "name"),
        ("/name", json!("n".repeat(201)), "name"),
        ("/ruleset", json!("chess"), "declared"),
        ("/seed", json!("abc"), "seed"),
        ("/players", json!([]), "players"),
        ("/players/1", json!({"name": ""}), "players[1].name"),
        ("/players/1", json!({"name": "blue", "bot": "sly"}), "players[1].bot"),
        ("/clock", json!({"mode": "hourglass"}), "clock"),
        ("/clock", json!({"mode": "turns", "turn_seconds": 0}), "turn_seconds"),
        ("/clock", json!({"mode": "turns", "tick_ms": 50}), "tick_ms"),
        ("/clock", json!({"mode": "turns", "quorum_percent": 50}), "quorum_seconds"),
        ("/clock", json!({"mode": "turns", "quorum_percent": 101, "quorum_seconds": 5}), "quorum_percent"),
        ("/clock", realtime("max_late", 1001), "max_late"),
        ("/clock", realtime("max_early", 100_001), "max_early"),
        ("/clock", realtime("playout_ticks", 31), "playout_ticks"),
        ("/options/objects/0/owner", json!(2), "objects[0].owner"),
        ("/options/order_types/1/name", json!("wait"), "order_types[1].name"),
        ("/options/order_types/0/duration", json!("turns"), "order_types[0].duration"),
        ("/options/order_types/0/params/0/min", json!(2_000_000), "order_types[0].params[0].min"),
        ("/options/order_types/1/params/1/default", json!(5), "order_types[1].params[1].default"),
    ];
    for (pointer, value, field) in cases {
        let mut request = errands();
        *request.pointer_mut(pointer).unwrap() = value;
        server.post("/v1/games", request).await.problem_naming(400, "bad_request", field);
    }
    assert_eq!(server.get("/v1/games").await.ok()["games"], json!([]));
}

#[tokio::test]
async fn the_seed_in_a_result_makes_the_same_world_again() {
    let server = TestServer::start().await;
    let from = async |seed: Value| {
        let mut request = errands();
        request["seed"] = seed;
        server.create(request).await
    };
    for seed in [json!(7), Value::Null] {
        let game = from(seed).await;
        game.change(json!({"op": "end", "winners": [1], "reason": "time", "scores": [3, 4]})).await;
        let result = game.player(0).get("").await.ok()["result"].take();
        assert_eq!(result, json!({"winners": [1], "reason": "time", "scores": [3, 4], "seed": result["seed"]}));
        assert_eq!(result["seed"].as_str().unwrap().len(), 64);
        assert_eq!(from(result["seed"].clone()).await.object("red yard"), game.object("red yard"));
        assert_ne!(from(Value::Null).await.object("red yard"), game.object("red yard"));
    }
}

#[tokio::test]
async fn a_finished_game_is_read_but_not_played() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let [entry] = yard.fill([5]).await;
    game.change(json!({"op": "end", "winners": [0]})).await;
    for request in [
        yard.insert(json!({"order": wait(1)})),
        yard.delete(&entry),
        yard.reorder(&[&entry]),
        yard.batch(json!({"edits": []})),
        yard.share(&[1]),
        ready(&yard.caller, 1),
        yard.caller.put("seal", json!({"tick": 1})),
        yard.caller.request("POST", "players/0/resign"),
        game.host.post("advance", json!({"tick": 1})),
        game.host.patch("clock", json!({"turn_seconds": 1})),
        game.host.post("world", json!({"changes": []})),
        join(&game, "late"),
    ] {
        request.await.problem(409, "game_not_running");
    }
    yard.holds(&[&entry]).await;
    assert_eq!(each(&game.events_of(1).await, "kind"), json!(["game_over"]));
}

#[tokio::test]
async fn games_are_listed_by_status_until_they_are_deleted() {
    let server = TestServer::start().await;
    let (running, finished) = (server.errands().await, server.errands().await);
    let lobby = server.create(with_players(json!([{"name": "red"}, {"name": "blue", "open": true}]))).await;
    finished.change(json!({"op": "end", "winners": []})).await;
    let ids = async |status| each(&server.get(format!("/v1/games?status={status}")).await.ok()["games"], "id");
    for (status, game) in [("running", &running), ("finished", &finished), ("lobby", &lobby)] {
        assert_eq!(ids(status).await, json!([game.id]));
    }
    running.host.delete("").await.expect(204);
    running.admin.get("").await.problem(404, "unknown_game");
    running.player(0).get("").await.problem(401, "unauthorized");
    assert_eq!(ids("running").await, json!([]));
}
