//! Cost follows activity. The measure is the journal, which holds every record that was touched.

use super::*;

/// The bytes that an edit and then a turn store, beside this many objects that each wait for a long time.
fn stored_beside(waiting: u128) -> [usize; 2] {
    let wait = |ticks: u64| json!({"type": "wait", "params": {"ticks": ticks}});
    let insert = |object: Uuid, ticks| json!({"op": "insert", "object": object, "order": wait(ticks)});
    let ids = || (100..100 + waiting).map(Uuid::from_u128);
    let mut request = request(json!({"mode": "turns"}));
    let objects = request["options"]["objects"].as_array_mut().unwrap();
    objects.extend(ids().map(|id| json!({"id": id, "kind": "cart", "name": "idle", "owner": 0})));
    let mut table = Table::of(request);
    let edits = |edits: Vec<Value>| Command::Edits(parse(json!({"edits": edits})));
    table.call(token(0), edits(ids().map(|id| insert(id, 1000)).collect())).unwrap();
    table.advance();
    table.game.take_journal(&mut Vec::new());

    [(token(0), edits(vec![insert(cart(0), 1)])), (Credential::Admin, Command::Advance(wire::Advance::new(2)))].map(
        |(credential, command)| {
            let mut journal = Vec::new();
            table.call(credential, command).unwrap();
            table.game.take_journal(&mut journal);
            assert_eq!(table.game.state.world.due(table.game.tick()).len(), usize::from(table.game.tick() == 2));
            journal.len()
        },
    )
}

#[test]
fn an_edit_and_a_turn_touch_no_more_in_a_large_world() {
    for (small, large) in stored_beside(1).into_iter().zip(stored_beside(2000)) {
        // Counters and random names vary in length by a few bytes.
        assert!(small > 0 && large <= small + 16, "{small} bytes became {large}");
    }
}
