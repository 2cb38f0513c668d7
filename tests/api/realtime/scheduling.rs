//! Verdicts, receipts, the order in which inputs run, and their outcomes.

use super::*;

#[tokio::test]
async fn the_window_gives_four_verdicts_and_the_counters_follow() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let counters = async || yard.caller.get("schedule").await.ok();
    let zero = json!({
        "accepted": 0, "late": 0, "rejected_closed": 0, "rejected_early": 0,
        "last_reject_margin": null, "pending": 0, "last_seq": null,
    });
    assert_eq!(counters().await, zero);

    for (named, status, runs_on) in [(6, "late", 10), (9, "late", 10), (10, "scheduled", 10), (40, "scheduled", 40)] {
        let receipt = aimed(&yard, named, named, insert(99)).await.expect(202);
        assert_eq!(json!([receipt["status"], receipt["tick"]]), json!([status, runs_on]));
    }
    for (named, code) in [(41, "too_far_ahead"), (1 << 53, "too_far_ahead"), (0, "tick_closed"), (5, "tick_closed")] {
        assert_eq!(aimed(&yard, named, 99, insert(99)).await.problem(409, code)["tick"], 10);
        assert_eq!(counters().await["last_reject_margin"], named as i64 - 10);
    }
    yard.holds(&[]).await;
    game.advance().await;
    let expected = json!({
        "accepted": 4, "late": 2, "rejected_closed": 2, "rejected_early": 2,
        "last_reject_margin": -5, "pending": 1, "last_seq": 40,
    });
    assert_eq!(counters().await, expected);
    assert_eq!(game.host.get("schedule?player=0").await.ok(), expected);
    assert_eq!(game.player(1).get("schedule").await.ok(), zero);
    assert_eq!(names(&yard.queue().await).len(), 3, "a dropped input never runs");
}

#[tokio::test]
async fn a_client_behind_the_window_recovers_with_the_tick_of_its_refusal() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let playout = game.created["game"]["clock"]["playout_ticks"].as_u64().unwrap();
    let open = aimed(&yard, 1 + playout, 1, insert(9)).await.problem(409, "tick_closed")["tick"].as_u64().unwrap();
    let receipt = aimed(&yard, open + playout, 2, insert(9)).await.expect(202);
    assert_eq!(receipt["status"], "scheduled");
    game.advance_to(12).await;
    assert_eq!(outcome(&yard.caller, &receipt).await, Value::Null);
    game.advance().await;
    assert_eq!(outcome(&yard.caller, &receipt).await, json!(["input_applied", 12, [null]]));
}

#[tokio::test]
async fn the_window_is_tuned_live_and_pending_inputs_stay() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let pending = aimed(&yard, 13, 0, insert(9)).await.expect(202);
    let clock = game.host.patch("clock", json!({"max_late": 8, "max_early": 1})).await.ok()["clock"].take();
    assert_eq!(json!([clock["max_late"], clock["max_early"], clock["playout_ticks"]]), json!([8, 1, 1]));
    assert_eq!(aimed(&yard, 2, 0, insert(9)).await.expect(202)["status"], "late");
    aimed(&yard, 12, 0, insert(9)).await.problem(409, "too_far_ahead");
    game.advance_to(14).await;
    assert_eq!(outcome(&yard.caller, &pending).await, json!(["input_applied", 13, [null]]));
}

#[tokio::test]
async fn names_in_a_receipt_serve_later_inputs_before_anything_has_run() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let send = async |tick, edit| aimed(&yard, tick, 0, edit).await.expect(202);
    let a = send(11, insert(50)).await;
    let b = send(12, json!({"op": "insert", "order": wait(60), "before": made(&a)})).await;
    let c = send(12, json!({"op": "replace", "entry": made(&a), "order": wait(70)})).await;
    send(13, json!({"op": "move", "entry": made(&c), "at": "front"})).await;
    let too_soon = send(10, json!({"op": "delete", "entry": made(&a)})).await;

    game.advance_to(14).await;
    yard.holds(&[made(&c), made(&b)]).await;
    assert_eq!(outcome(&yard.caller, &too_soon).await, json!(["input_refused", 10, ["unknown_entry"]]));
    let ran = game.events_of(0).await[1].take();
    assert_eq!(name_of(made(&ran)), name_of(made(&a)));
    assert_eq!(json!([made(&ran)["final_tick"], ran["results"][0]["revision"]]), json!([60, 1]));
}

#[tokio::test]
async fn due_inputs_run_by_player_named_tick_seq_and_arrival() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let editors = [0, 1].map(|player| game.editor(player, "red yard"));
    editors[0].share(&[1]).await.ok();
    let mut receipts = Vec::new();
    for (player, tick, seq) in [(1, 10, 0), (0, 10, 2), (0, 10, 1), (1, 7, 0), (0, 10, 1), (0, 9, 8), (0, 8, 9)] {
        receipts.push(aimed(&editors[player], tick, seq, insert(99)).await.expect(202));
    }
    game.advance().await;
    editors[0].holds(&[6, 5, 2, 4, 1, 3, 0].map(|sent| made(&receipts[sent]))).await;
}

#[tokio::test]
async fn inputs_run_before_the_rules_of_their_tick() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    aimed(&game.editor(0, "red yard"), 10, 0, insert(1)).await.expect(202);
    game.advance().await;
    let events = game.events_of(0).await;
    assert_eq!(each(&events, "kind"), json!(["input_applied", "order_completed"]));
    assert_eq!([each(&events, "tick"), each(&events, "seq")], [json!([10, 10]), json!([1, 2])]);
    assert_eq!(game.events_of(1).await, json!([]));

    let page = game.player(0).get("events?limit=1").await.ok();
    assert_eq!(page, json!({"events": [events[0]], "next": 1}));
    assert_eq!(game.player(0).get("events?after=1").await.ok(), json!({"events": [events[1]], "next": null}));
}

#[tokio::test]
async fn an_input_without_a_tick_runs_on_the_open_one_or_behind_the_last_pending() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let first = yard.edit(insert(99)).await.expect(202);
    let timed = aimed(&yard, 12, 7, insert(99)).await.expect(202);
    let behind = yard.edit(insert(99)).await.expect(202);
    let other = game.editor(1, "blue yard").edit(insert(99)).await.expect(202);
    let receipts = json!([first, timed, behind, other]);
    assert_eq!(
        [each(&receipts, "tick"), each(&receipts, "status")],
        [json!([10, 12, 12, 10]), json!(vec!["scheduled"; 4])]
    );

    let [immediate] = yard.fill([99]).await;
    yard.holds(&[&immediate]).await;
    game.advance_to(13).await;
    yard.holds(&[&immediate, made(&first), made(&timed), made(&behind)]).await;
}

#[tokio::test]
async fn shape_and_control_are_checked_at_once_and_the_rest_when_it_runs() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let (yard, cart) = (game.editor(0, "red yard"), game.editor(0, "red cart"));
    aimed(&yard, 11, 0, insert(0)).await.problem(422, "bad_parameters");
    aimed(&yard, 11, 0, throttle(101)).await.problem(422, "bad_parameters");
    aimed(&yard, 11, 0, json!({"op": "insert", "order_id": 1})).await.problem(404, "unknown_order");
    aimed(&game.editor(0, "blue yard"), 11, 0, insert(1)).await.problem(403, "forbidden");
    aimed(&game.editor(0, "blue cart"), 11, 0, insert(1)).await.problem(404, "unknown_object");
    assert_eq!(yard.caller.get("schedule").await.ok()["accepted"], 0);

    let stale = json!({"op": "insert", "order": wait(9), "if_revision": 7});
    let atomic = yard.batch(json!({"edits": [insert(9), stale, insert(9)]})).await.expect(202);
    let loose = yard.batch(json!({"edits": [insert(0), stale, insert(9)], "atomic": false})).await.expect(202);
    assert_eq!(each(&loose["results"], "code"), json!(["bad_parameters", null, null]));
    let captured = cart.edit(insert(9)).await.expect(202);
    game.change(json!({"op": "update", "object": cart.object, "owner": 1})).await;
    game.advance_to(12).await;

    let expected = [
        (&atomic, json!(["input_refused", 10, ["batch_failed", "revision_mismatch", "batch_failed"]])),
        (&loose, json!(["input_applied", 10, ["bad_parameters", "revision_mismatch", null]])),
        (&captured, json!(["input_refused", 10, ["forbidden"]])),
    ];
    for (receipt, expected) in expected {
        assert_eq!(outcome(&yard.caller, receipt).await, expected);
    }
    yard.holds(&[&loose["results"][2]["entry"]]).await;
}

#[tokio::test]
async fn resigning_refuses_unsealed_inputs_and_lets_sealed_ones_run() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let sealed = aimed(&yard, 11, 1, insert(9)).await.expect(202);
    let unsealed = aimed(&yard, 12, 2, insert(9)).await.expect(202);
    seal(&yard.caller, 11).await.ok();
    yard.caller.request("POST", "players/0/resign").await.ok();
    let counters = yard.caller.get("schedule").await.ok();
    assert_eq!(json!([counters["accepted"], counters["pending"], counters["last_seq"]]), json!([2, 1, 2]));
    aimed(&yard, 13, 3, insert(9)).await.problem(403, "forbidden");

    game.advance_to(14).await;
    assert_eq!(outcome(&yard.caller, &unsealed).await, json!(["input_refused", 10, ["forbidden"]]));
    assert_eq!(outcome(&yard.caller, &sealed).await, json!(["input_applied", 11, [null]]));
    yard.holds(&[made(&sealed)]).await;
}

#[tokio::test]
async fn the_end_of_the_game_answers_every_pending_input() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let due = yard.batch(json!({"edits": [insert(9)], "seal": true})).await.expect(202);
    let later = aimed(&yard, 20, 0, insert(9)).await.expect(202);
    game.host.post("advance", json!({"tick": 10, "changes": [{"op": "end", "winners": []}]})).await.ok();
    for receipt in [due, later] {
        assert_eq!(outcome(&yard.caller, &receipt).await, json!(["input_refused", 10, ["game_not_running"]]));
    }
    assert_eq!(yard.caller.get("schedule").await.ok()["pending"], 0);
}

#[tokio::test]
async fn pending_inputs_seals_and_the_frontier_survive_a_kill() {
    let mut server = Process::start(&[]).await;
    let game = at_ten(&server).await;
    let (yard, cart) = (game.editor(0, "red yard"), game.editor(1, "blue cart"));
    let ran = aimed(&cart, 10, 0, throttle(10)).await.expect(202);
    game.advance().await;
    let second = aimed(&yard, 12, 2, insert(9)).key("k").await.expect(202);
    let first = aimed(&yard, 12, 1, insert(9)).await.expect(202);
    seal(&yard.caller, 12).await.ok();

    server.restart().await;
    assert_eq!(aimed(&yard, 12, 2, insert(9)).key("k").await.expect(202), second);
    aimed(&yard, 12, 3, insert(9)).await.problem(409, "tick_sealed");
    let older = aimed(&cart, 9, 0, throttle(9)).await.expect(202);
    game.advance_to(13).await;

    server.restart().await;
    game.advance().await;
    yard.holds(&[made(&first), made(&second)]).await;
    assert_eq!(outcome(&yard.caller, &second).await, json!(["input_applied", 12, [null]]));
    assert_eq!(outcome(&cart.caller, &ran).await, json!(["input_applied", 10, [null]]));
    assert_eq!(outcome(&cart.caller, &older).await, json!(["input_superseded", 11, ["superseded"]]));
}
