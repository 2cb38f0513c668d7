//! Insert, delete and reorder, and their guards.

use crate::support::*;

#[tokio::test]
async fn an_insert_goes_where_it_says() {
    let server = TestServer::start().await;
    let yard = server.errands().await.editor(0, "red yard");
    let at = async |place| yard.insert(json!({"order": wait(1), "at": place})).await.expect(201);
    let a = at("next").await;
    let (b, c, d) = (at("end").await, at("front").await, at("next").await);
    let e = yard.insert(json!({"order": wait(1), "before": name_of(&b)})).await.expect(201);
    let f = yard.insert(json!({"order": wait(1), "before": 0})).await.expect(201);
    let g = yard.insert(json!({"order": wait(1), "before": {"order_id": -1}})).await.expect(201);
    yard.holds(&[&c, &d, &a, &e, &b, &f, &g]).await;

    yard.insert(json!({"order": wait(1), "before": a, "at": "end"})).await.problem_naming(400, "bad_request", "`at`");
    yard.insert(json!({"order": wait(1), "order_id": a["order_id"]})).await.problem(400, "bad_request");
    yard.insert(json!({})).await.problem_naming(400, "bad_request", "order_id");
}

#[tokio::test]
async fn a_missing_anchor_is_never_an_append() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let [a, b] = yard.fill([1, 1]).await;
    let [elsewhere] = game.editor(0, "red cart").fill([1]).await;
    yard.delete(&a).await.expect(204);
    for anchor in [a, elsewhere] {
        let problem = yard.insert(json!({"order": wait(2), "before": anchor})).await.problem(409, "anchor_gone");
        assert_eq!(problem["queue"], yard.queue().await);
    }
    yard.holds(&[&b]).await;
}

#[tokio::test]
async fn two_clients_that_each_delete_the_head_delete_one_entry_and_one_is_told() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (red, blue) = (game.editor(0, "red yard"), game.editor(1, "red yard"));
    red.share(&[1]).await.ok();
    // One order three times, so that only the Version#s tell the entries apart.
    let [a, b, c] = red.fill([1, 1, 1]).await;

    let (first, second) = tokio::join!(red.delete(&a).into_future(), blue.delete(&a).into_future());
    let (won, lost) = if first.status == 204 { (first, second) } else { (second, first) };
    won.expect(204);
    lost.problem(404, "unknown_entry");
    red.holds(&[&b, &c]).await;
}

#[tokio::test]
async fn deleting_b_after_the_turn_consumed_a_deletes_b() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let [a, b, c] = yard.fill([1, 1, 1]).await;
    game.advance().await;
    yard.delete(&b).await.expect(204);
    yard.delete(&a).await.problem(404, "unknown_entry");
    yard.holds(&[&c]).await;
}

#[tokio::test]
async fn an_entry_is_read_by_its_name_until_it_is_gone() {
    let server = TestServer::start().await;
    let yard = server.errands().await.editor(0, "red yard");
    let [a, b] = yard.fill([1, 2]).await;
    assert_eq!(yard.caller.get(entry_path(&b)).await.ok(), b);
    let crossed = json!({"object": yard.object, "order_id": a["order_id"], "version": b["version"]});
    yard.caller.get(entry_path(&crossed)).await.problem(404, "unknown_entry");
    yard.delete(&b).await.expect(204);
    yard.fill([2]).await;
    yard.caller.get(entry_path(&b)).await.problem(404, "unknown_entry");
}

#[tokio::test]
async fn a_reorder_lists_exactly_the_entries_or_changes_nothing() {
    let server = TestServer::start().await;
    let yard = server.errands().await.editor(0, "red yard");
    let [a, b, c, gone] = yard.fill([1, 2, 3, 4]).await;
    yard.delete(&gone).await.expect(204);
    let before = yard.queue().await;
    let cases: [[&[&Value]; 4]; 5] = [
        [&[&c, &a], &[&b], &[], &[]],
        [&[&c, &b, &gone, &a], &[], &[&gone], &[]],
        [&[&c, &b, &a, &b, &b], &[], &[], &[&b]],
        [&[&a, &a, &gone], &[&b, &c], &[&gone], &[&a]],
        [&[], &[&a, &b, &c], &[], &[]],
    ];
    for [sent, missing, extra, duplicate] in cases {
        let problem = yard.reorder(sent).await.problem(409, "reorder_mismatch");
        let lists = ["missing", "extra", "duplicate"].map(|list| problem[list].clone());
        assert_eq!(lists, [missing, extra, duplicate].map(listed));
        assert_eq!(problem["queue"], before);
    }
    assert_eq!(yard.reorder(&[&a, &b, &c]).await.ok(), before, "the same order only checks");
    assert_eq!(yard.reorder(&[&c, &a, &b]).await.ok(), yard.queue().await);
    yard.holds(&[&c, &a, &b]).await;
}

#[tokio::test]
async fn all_three_writes_take_both_guards_on_both_clocks() {
    let server = TestServer::start().await;
    for request in [errands(), realtime_errands()] {
        let game = server.create(request).await;
        let (yard, red) = (game.editor(0, "red yard"), game.player(0));
        let [a, b] = yard.fill([9, 9]).await;
        game.advance().await;
        let reordered = json!({"entries": [b, a]});
        type Write<'a> = &'a dyn Fn(&str) -> Pending;
        let writes: [(Write, u16); 3] = [
            (&|guard| red.post(format!("{}/reorder?{guard}", yard.path), reordered.clone()), 200),
            (&|guard| red.delete(format!("{}?{guard}", entry_path(&a))), 204),
            (&|guard| red.post(format!("{}?{guard}", yard.path), json!({"order": wait(1)})), 201),
        ];
        for (revision, (write, status)) in (2..).zip(writes) {
            let before = yard.queue().await;
            assert_eq!(write("if_tick=1").await.problem(409, "tick_closed")["tick"], 2);
            assert_eq!(write("if_tick=3").await.problem(409, "too_far_ahead")["tick"], 2);
            assert_eq!(write("if_revision=1").await.problem(409, "revision_mismatch")["queue"], before);
            write(&format!("if_tick=2&if_revision={revision}")).await.expect(status);
            assert_eq!(yard.queue().await["revision"], revision + 1);
        }
    }
}

#[tokio::test]
async fn the_revision_rises_with_the_list_of_entries_and_nothing_else() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let revision = async || yard.queue().await["revision"].take();
    assert_eq!(revision().await, 0);
    let [a, b] = yard.fill([2, 5]).await;
    assert_eq!(revision().await, 2);

    game.advance().await;
    yard.share(&[1]).await.ok();
    yard.edit(json!({"op": "control", "name": "throttle", "value": 3})).await.ok();
    yard.edit(json!({"op": "move", "entry": b, "at": "end"})).await.ok();
    yard.edit(json!({"op": "set", "orders": [{"order": wait(2)}, {"order": wait(5)}]})).await.ok();
    yard.reorder(&[&a]).await.expect(409);
    game.editor(0, "red cart").fill([1]).await;
    assert_eq!(revision().await, 2);

    game.advance().await;
    assert_eq!(revision().await, 3, "the head completed");
    let insert = json!({"op": "insert", "order": wait(1)});
    yard.batch(json!({"edits": [insert, insert, {"op": "delete", "entry": b}]})).await.ok();
    assert_eq!(revision().await, 4);
}
