//! Controls are levels, queue edits are events, and a player can't rewrite its own past.

use super::*;

fn set(ticks: u64) -> Value {
    json!({"op": "set", "orders": [{"order": wait(ticks)}]})
}

#[tokio::test]
async fn of_the_controls_due_together_the_last_wins_and_it_holds() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let (yard, cart) = (game.editor(0, "red yard"), game.editor(0, "red cart"));
    let last = aimed(&yard, 10, 3, throttle(30)).await.expect(202);
    let lost = aimed(&yard, 10, 1, throttle(10)).await.expect(202);
    let mixed = yard.batch(json!({"tick": 10, "seq": 2, "edits": [throttle(20), insert(9)]})).await.expect(202);
    aimed(&cart, 10, 0, throttle(5)).await.expect(202);
    game.advance_to(13).await;

    assert_eq!(outcome(&yard.caller, &last).await, json!(["input_applied", 10, [null]]));
    assert_eq!(outcome(&yard.caller, &lost).await, json!(["input_superseded", 10, ["superseded"]]));
    assert_eq!(outcome(&yard.caller, &mixed).await, json!(["input_applied", 10, ["superseded", null]]));
    yard.holds(&[&mixed["results"][1]["entry"]]).await;
    assert_eq!([yard.object().await, cart.object().await].map(|it| it["controls"]["throttle"].clone()), [30, 5]);
}

#[tokio::test]
async fn a_control_in_a_batch_that_fails_beats_nothing() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let kept = aimed(&yard, 10, 1, throttle(10)).await.expect(202);
    let failing = json!([throttle(20), {"op": "delete", "entry": {"order_id": 1, "version": 1}}]);
    yard.batch(json!({"tick": 10, "seq": 3, "edits": failing})).await.expect(202);
    game.advance().await;
    assert_eq!(outcome(&yard.caller, &kept).await, json!(["input_applied", 10, [null]]));
    assert_eq!(yard.object().await["controls"]["throttle"], 10);

    aimed(&yard, 10, 2, throttle(15)).await.expect(202);
    game.advance().await;
    assert_eq!(yard.object().await["controls"]["throttle"], 15);
}

#[tokio::test]
async fn a_late_control_or_set_loses_to_a_newer_one_that_has_run() {
    let server = TestServer::start().await;
    for edit in [throttle, set] {
        let game = at_ten(&server).await;
        let yard = game.editor(0, "red yard");
        aimed(&yard, 10, 5, edit(50)).await.expect(202);
        game.advance().await;
        for (tick, seq, value, wins) in [(9, 9, 60, false), (10, 4, 70, false), (10, 6, 80, true), (10, 5, 90, false)] {
            let (before, open) = (json!([yard.object().await, yard.queue().await]), game.tick().await);
            let receipt = aimed(&yard, tick, seq, edit(value)).await.expect(202);
            game.advance().await;
            let (kind, code) = if wins { ("input_applied", None) } else { ("input_superseded", Some("superseded")) };
            assert_eq!(outcome(&yard.caller, &receipt).await, json!([kind, open, [code]]));
            assert_eq!(json!([yard.object().await, yard.queue().await]) != before, wins);
        }
    }
}

#[tokio::test]
async fn the_frontier_is_one_players_on_one_target_and_never_stops_other_edits() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let (yard, cart, guest) = (game.editor(0, "red yard"), game.editor(0, "red cart"), game.editor(1, "red yard"));
    yard.share(&[1]).await.ok();
    let newer = aimed(&yard, 10, 0, insert(50)).await.expect(202);
    aimed(&cart, 10, 0, throttle(50)).await.expect(202);
    game.advance().await;

    let own = yard.batch(json!({"tick": 8, "edits": [set(60), throttle(60), insert(60)]})).await.expect(202);
    let elsewhere = aimed(&cart, 8, 0, set(60)).await.expect(202);
    game.advance().await;
    assert_eq!(outcome(&yard.caller, &own).await, json!(["input_applied", 11, ["superseded", null, null]]));
    assert_eq!(outcome(&yard.caller, &elsewhere).await, json!(["input_applied", 11, [null]]));
    yard.holds(&[made(&newer), &own["results"][2]["entry"]]).await;

    let others = aimed(&guest, 8, 0, set(70)).await.expect(202);
    game.advance().await;
    assert_eq!(outcome(&guest.caller, &others).await, json!(["input_applied", 12, [null]]));
}

#[tokio::test]
async fn a_late_set_does_not_undo_an_immediate_write() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let [entry] = yard.fill([50]).await;
    let late = aimed(&yard, 9, 0, set(60)).await.expect(202);
    game.advance().await;
    assert_eq!(outcome(&yard.caller, &late).await, json!(["input_superseded", 10, ["superseded"]]));
    yard.holds(&[&entry]).await;
}
