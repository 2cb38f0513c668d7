//! `POST G/edits` in a turn game.

use crate::support::*;

#[tokio::test]
async fn every_op_runs_in_order_and_the_revision_rises_once() {
    let server = TestServer::start().await;
    for atomic in [true, false] {
        let game = server.errands().await;
        let (yard, cart) = (game.editor(0, "red yard"), game.editor(0, "red cart"));
        let [a, b, c, d] = yard.fill([1, 2, 3, 4]).await;
        let edits = json!([
            {"op": "reorder", "entries": [d, c, b, a]},
            {"op": "delete", "entry": c},
            {"op": "move", "entry": a, "before": d},
            {"op": "insert", "order": wait(5), "before": b, "repeat": true},
            {"op": "replace", "entry": d, "order_id": c["order_id"]},
            {"op": "control", "name": "throttle", "value": 70},
            {"op": "set", "object": cart.object, "orders": [{"order": wait(6)}, {"order_id": a["order_id"]}]},
        ]);
        let receipt = yard.batch(json!({"edits": edits, "atomic": atomic})).await.ok();
        let results = &receipt["results"];
        assert_eq!(json!([receipt["status"], receipt["tick"]]), json!(["applied", 1]));
        assert_eq!([each(results, "ok"), each(results, "code")], [json!(vec![true; 7]), json!(vec![(); 7])]);
        assert_eq!(each(results, "revision"), json!([5, 5, 5, 5, 5, 5, 1]));

        let (inserted, replacement) = (&results[3]["entry"], &results[4]["entry"]);
        yard.holds(&[&a, replacement, inserted, &b]).await;
        assert_eq!(&yard.queue().await["entries"][2], inserted, "a result is as the whole batch left it");
        assert_ne!(replacement["version"], c["version"]);
        assert_eq!(results[6]["entries"], cart.queue().await["entries"]);
        assert_eq!(yard.object().await["controls"], json!({"throttle": 70}));
    }
}

/// An edit that fails for each reason, in a queue that holds `head` and once held `gone`.
fn failing_edits(game: &TestGame, head: &Value, gone: &Value) -> Vec<(Value, u16, &'static str)> {
    let follow = json!({"type": "follow", "params": {"target": game.object("red cart")}});
    let throttle = |value| json!({"op": "control", "name": "throttle", "value": value});
    vec![
        (json!({"op": "insert", "order": wait(1), "before": gone}), 409, "anchor_gone"),
        (json!({"op": "insert", "order_id": 1}), 404, "unknown_order"),
        (json!({"op": "insert", "order": wait(0)}), 422, "bad_parameters"),
        (json!({"op": "insert", "order": follow}), 422, "order_not_allowed"),
        (json!({"op": "insert", "order": wait(1), "if_revision": 0}), 409, "revision_mismatch"),
        (json!({"op": "insert", "order": wait(1), "object": game.object("blue yard")}), 403, "forbidden"),
        (json!({"op": "insert", "order": wait(1), "object": game.object("blue cart")}), 404, "unknown_object"),
        (json!({"op": "delete", "entry": gone}), 404, "unknown_entry"),
        (json!({"op": "reorder", "entries": [gone]}), 409, "reorder_mismatch"),
        (json!({"op": "move", "entry": gone, "at": "front"}), 404, "unknown_entry"),
        (json!({"op": "move", "entry": head, "before": gone}), 409, "anchor_gone"),
        (json!({"op": "replace", "entry": gone, "order": wait(1)}), 404, "unknown_entry"),
        (json!({"op": "replace", "entry": head, "order": follow}), 422, "order_not_allowed"),
        (json!({"op": "set", "orders": [{"order": wait(1)}, {"order": follow}]}), 422, "order_not_allowed"),
        (json!({"op": "set", "orders": [{"order_id": 1}]}), 404, "unknown_order"),
        (json!({"op": "control", "name": "brake", "value": 1}), 422, "bad_parameters"),
        (throttle(101), 422, "bad_parameters"),
    ]
}

#[tokio::test]
async fn an_atomic_batch_fails_whole_with_the_problem_of_its_edit() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (yard, cart) = (game.editor(0, "red yard"), game.editor(0, "red cart"));
    let [head, gone] = yard.fill([3, 4]).await;
    yard.delete(&gone).await.expect(204);
    let state =
        async || json!([yard.queue().await, cart.queue().await, yard.object().await, game.host.get("").await.ok()]);
    let before = state().await;
    for (edit, status, code) in failing_edits(&game, &head, &gone) {
        let edits = json!([
            {"op": "insert", "order": wait(9), "at": "front"},
            {"op": "insert", "order": wait(9), "object": cart.object},
            {"op": "control", "name": "throttle", "value": 9},
            edit,
            {"op": "insert", "order_id": 2},
        ]);
        let problem = yard.batch(json!({"edits": edits, "ready": true, "seal": true})).await.problem(status, code);
        assert_eq!(problem["edit"], 3, "{edit}");
        assert_eq!(problem["queue"], if status == 409 { before[0].clone() } else { Value::Null });
        assert_eq!(state().await, before, "after {edit}");
    }
}

#[tokio::test]
async fn otherwise_each_edit_stands_alone() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let [head, gone] = yard.fill([3, 4]).await;
    yard.delete(&gone).await.expect(204);
    let (mut edits, mut codes) = (Vec::new(), Vec::new());
    for (edit, _, code) in failing_edits(&game, &head, &gone) {
        edits.extend([edit, json!({"op": "insert", "order": wait(9)})]);
        codes.extend([Some(code), None]);
    }
    let results = yard.batch(json!({"edits": edits, "atomic": false})).await.ok()["results"].take();
    assert_eq!(each(&results, "code"), json!(codes));
    assert_eq!(each(&results, "ok"), codes.iter().map(Option::is_none).collect::<Value>());
    let made = results.as_array().unwrap().iter().map(|result| &result["entry"]).filter(|entry| !entry.is_null());
    yard.holds(&std::iter::once(&head).chain(made).collect::<Vec<_>>()).await;

    let malformed = json!([{"op": "delete", "entry": head}, {"op": "insert"}]);
    yard.batch(json!({"edits": malformed, "atomic": false})).await.problem_naming(400, "bad_request", "edits[1]");
    assert_eq!(yard.queue().await["revision"], 4);
}

#[tokio::test]
async fn if_revision_is_compared_with_the_queue_as_the_batch_found_it() {
    let server = TestServer::start().await;
    let yard = server.errands().await.editor(0, "red yard");
    let edits = [0, 0, 1].map(|revision| json!({"op": "insert", "order": wait(1), "if_revision": revision}));
    let receipt = yard.batch(json!({"edits": edits, "atomic": false})).await.ok();
    assert_eq!(each(&receipt["results"], "code"), json!([null, null, "revision_mismatch"]));
}

#[tokio::test]
async fn move_and_set_keep_progress_and_replace_does_not() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let [a, b, twin] = yard.fill([5, 6, 5]).await;
    game.advance_to(3).await;

    yard.edit(json!({"op": "move", "entry": a, "at": "next"})).await.ok();
    yard.holds(&[&b, &a, &twin]).await;
    assert_eq!(yard.each("worked").await, json!([0, 2, 0]));

    let orders =
        json!([{"order": wait(7)}, {"order": wait(5), "repeat": true}, {"order": wait(5)}, {"order": wait(5)}]);
    let set = yard.edit(json!({"op": "set", "orders": orders})).await.ok()["results"][0]["entries"].take();
    yard.holds(&[&set[0], &a, &twin, &set[3]]).await;
    assert_eq!(each(&set, "repeat"), json!([false, true, false, false]));
    assert_eq!([each(&set, "worked"), each(&set, "final_tick")], [json!([0, 2, 0, 0]), json!([9, 12, 17, 22])]);

    let new =
        yard.edit(json!({"op": "replace", "entry": a, "order": wait(5)})).await.ok()["results"][0]["entry"].take();
    yard.holds(&[&set[0], &new, &twin, &set[3]]).await;
    assert_ne!(new["version"], a["version"]);
    assert_eq!(json!([new["worked"], new["repeat"]]), json!([0, true]));

    assert_eq!(yard.edit(json!({"op": "set", "orders": []})).await.ok()["results"][0]["entries"], json!([]));
    yard.holds(&[]).await;
}

#[tokio::test]
async fn the_window_of_a_turn_game_is_the_open_tick() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    game.advance().await;
    let at = |tick| yard.batch(json!({"tick": tick, "edits": [{"op": "insert", "order": wait(1)}]}));
    assert_eq!(at(1).await.problem(409, "tick_closed")["tick"], 2);
    assert_eq!(at(3).await.problem(409, "too_far_ahead")["tick"], 2);
    let receipt = at(2).await.ok();
    yard.holds(&[&receipt["results"][0]["entry"]]).await;
    assert_eq!(game.events_of(0).await, json!([]), "the receipt is its outcome");
}

#[tokio::test]
async fn a_whole_turn_is_one_request() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let edits = json!([{"op": "insert", "order": wait(1)}]);
    game.editor(0, "red yard").batch(json!({"edits": edits, "seal": true})).await.ok();
    assert_eq!(game.tick().await, 1);
    let last = game.editor(1, "blue yard").batch(json!({"edits": edits, "ready": true})).await.ok();
    assert_eq!(last["tick"], 1);
    assert_eq!(game.tick().await, 2);
    for player in [0, 1] {
        assert_eq!(each(&game.events_of(player).await, "kind"), json!(["order_completed"]));
    }
}
