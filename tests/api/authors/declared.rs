//! What a declared game may say, and each way of saying it wrong.

use super::{events, pluck};
use crate::support::*;

/// The example game, with `value` at `path` below its options.
fn errands_with(path: &str, value: Value) -> Value {
    let mut request = errands();
    let steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    *steps.fold(&mut request["options"], |place, step| match step.parse::<usize>() {
        Ok(index) => &mut place[index],
        Err(_) => &mut place[step],
    }) = value;
    request
}

#[tokio::test]
async fn a_wrong_value_is_refused_by_its_path() {
    let server = TestServer::start().await;
    let mistakes = [
        ("order_types", json!({})),
        ("order_types[1].name", json!("")),
        ("order_types[1].name", json!("wait")),
        ("order_types[1].kinds", json!("yard")),
        ("order_types[1].kinds[0]", json!(" ")),
        ("order_types[1].duration", json!("weeks")),
        ("order_types[1].duration", json!("design")),
        ("order_types[1].duration", json!(0)),
        ("order_types[1].duration", json!(-1)),
        ("order_types[1].duration", json!(1.5)),
        ("order_types[1].duration", json!([3])),
        ("order_types[1].resources[0].resource", json!("")),
        ("order_types[1].resources[0].amount", json!("lots")),
        ("order_types[0].params[0].type", json!("float")),
        ("order_types[0].params[0].default", json!(0)),
        ("order_types[0].params[0].default", json!("soon")),
        ("order_types[0].params[0].min", json!(2_000_000)),
        ("order_types[0].params[0].max_length", json!(5)),
        ("order_types[0].params[0].choices", json!(["a"])),
        ("order_types[1].params[0].choices", json!([])),
        ("order_types[1].params[0].choices", json!(["cart", "cart"])),
        ("order_types[1].params[0].default", json!("raft")),
        ("order_types[1].params[0].max", json!(3)),
        ("order_types[1].params[1].name", json!("design")),
        ("order_types[1].params[1].name", json!("")),
        ("order_types[1].params[1].max_length", json!(-1)),
        ("order_types[1].params[1].default", json!("x".repeat(81))),
        ("order_types[2].params[0].default", json!("the yard")),
        ("controls[0].type", json!("lever")),
        ("controls[0].name", json!("")),
        ("controls[0].default", json!(101)),
        ("objects[1].owner", json!(2)),
        ("objects[1].owner", json!(-1)),
        ("objects[1].owner", json!("red")),
        ("objects[1].kind", json!("")),
        ("objects[1].id", json!("cart-1")),
        ("objects[1].id", json!(uuid::Uuid::nil())),
        ("objects[1].state", json!([1])),
        ("objects[1].private", json!(1)),
        ("objects[3].hidden", json!("very")),
        ("objects[3].seen_by", json!([0, 2])),
        ("phase.name", json!("")),
        ("referee", json!("me")),
        ("refere", json!(true)),
    ];
    for (path, value) in mistakes {
        let answer = server.post("/v1/games", errands_with(path, value)).await;
        answer.problem_naming(400, "bad_request", &format!("`options.{path}`"));
    }
    assert_eq!(server.get("/v1/games").await.ok()["games"], json!([]));
}

#[tokio::test]
async fn a_missing_unknown_or_clashing_field_is_refused_by_name() {
    let server = TestServer::start().await;
    let twin = json!({"id": uuid::Uuid::max(), "kind": "cart", "name": "twin"});
    let lever = json!({"name": "lever", "type": "boolean"});
    let counts = json!({"name": "load", "type": "quantities", "choices": ["hay"], "max": -1});
    let mistakes = [
        ("order_types[0].durration", json!(1), "`durration`"),
        ("order_types[0].params[0].minimum", json!(1), "`minimum`"),
        ("order_types[0].params[0]", json!({"name": "ticks"}), "`type`"),
        ("order_types[1].params[0]", counts, "`options.order_types[1].params[0].max`"),
        ("objects[0]", json!({"name": "yard"}), "`kind`"),
        ("objects", json!([twin, twin]), "`options.objects[1].id`"),
        ("controls", json!([lever, lever]), "`options.controls[1].name`"),
        ("phase", json!({"name": "night", "order_types": ["sleep"]}), "`options.phase.order_types`"),
        ("phase", json!({"name": "night", "players": [2]}), "`options.phase.players`"),
    ];
    for (path, value, words) in mistakes {
        server.post("/v1/games", errands_with(path, value)).await.problem_naming(400, "bad_request", words);
    }
    let mut refereed = realtime_errands();
    refereed["options"]["referee"] = json!(true);
    server.post("/v1/games", refereed).await.problem_naming(400, "bad_request", "`options.referee`");
}

#[tokio::test]
async fn a_first_object_over_the_limit_is_named() {
    let server = TestServer::with_limits(|limits| limits.max_object_bytes = 100).await;
    let request = errands_with("objects[2].state.note", json!("x".repeat(100)));
    server.post("/v1/games", request).await.problem_naming(413, "too_large", "`options.objects[2]`");
}

#[tokio::test]
async fn a_duration_is_a_number_a_parameter_or_endless() {
    let server = TestServer::start().await;
    let mut request = errands_with("order_types[2].kinds", Value::Null);
    request["options"]["order_types"][0]["params"][0]["min"] = json!(0);
    let game = server.create(request).await;
    let follow = json!({"type": "follow", "params": {"target": game.object("red cart")}});
    for order in [wait(2), wait(0), json!({"type": "build", "params": {"design": "cart"}}), follow, wait(1)] {
        game.append(0, "red yard", order).await;
    }
    let entries = game.queue("red yard").await["entries"].take();
    assert_eq!(pluck(&entries, "final_tick"), json!([2, 3, 6, null, null]));
    assert_eq!(entries[2]["resources"], json!([{"resource": "timber", "amount": 5}]));
    for _ in 0..8 {
        game.advance().await;
    }
    assert_eq!(events(&game.player(0), "tick").await, json!([2, 3, 6]));
}

#[tokio::test]
async fn a_game_can_begin_in_a_phase_and_players_are_not_shown_its_first_objects() {
    let mut server = TestServer::start().await;
    let phase = json!({"name": "dawn", "order_types": ["build"], "players": [1]});
    let game = server.create(errands_with("phase", phase)).await;
    server.restart().await;

    let now = game.player(0).get("").await.ok();
    assert_eq!(json!([now["phase"], pluck(&now["players"], "awaited")]), json!(["dawn", [false, true]]));
    game.player(0).post(game.queue_path("red yard"), json!({"order": wait(1)})).await.problem(422, "order_not_allowed");
    let rules = game.player(0).get("rules").await;
    assert!(!rules.text.contains("blue cart"));
    assert_eq!(rules.ok()["phase_order_types"], json!(["build"]));
}
