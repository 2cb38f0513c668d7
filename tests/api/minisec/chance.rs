//! What the dice decide, counted over many seeds. The seeds are fixed, so the counts are too.

use std::collections::BTreeMap;

use ordertick::local::LocalGame;
use serde_json::{Value, json};

use super::stage::{place, stage};
use super::{advance, order, owned, position, set};

const GAMES: u64 = 200;

fn fleet(owner: u32, x: i64, ships: Value, damage: u64) -> Value {
    json!({"name": format!("fleet {owner}"), "owner": owner, "at": [x, 0], "ships": ships, "damage": damage})
}

fn order_all(local: &mut LocalGame, player: u32, orders: &[Value]) {
    let fleets = owned(local, player, "fleet").into_iter();
    local.edit(player, set(fleets.map(|fleet| (fleet.id, orders.to_vec())))).unwrap();
}

/// Asserts that each outcome comes up within three standard deviations of its chance, and that no other does.
fn assert_chances(expected: &[(&str, f64)], mut play: impl FnMut(u64) -> String) {
    let mut counts = BTreeMap::<String, f64>::new();
    (0..GAMES).for_each(|seed| *counts.entry(play(seed)).or_default() += 1.0);
    assert_eq!(counts.len(), expected.len(), "{counts:?}");
    for (outcome, chance) in expected {
        let mean = GAMES as f64 * chance;
        let count = counts.get(*outcome).unwrap_or(&0.0);
        assert!((count - mean).abs() < 3.0 * (mean * (1.0 - chance)).sqrt(), "{outcome}, {mean} in {counts:?}");
    }
}

/// The outcome for each side, when the first flies to the second.
fn battle(seed: u64, first: Value, second: Value) -> String {
    let mut local = stage(seed, 2, json!({"pieces": [first, second]}));
    order_all(&mut local, 0, &[order("move", json!({"to": place(&json!([0, 0]))}))]);
    advance(&mut local);
    let report = local.events(Some(1)).into_iter().find(|event| event.kind == "battle").unwrap().data.to_map();
    [0, 1].map(|side| report["sides"][side]["outcome"].as_str().unwrap()).join(" ")
}

#[test]
fn a_round_is_a_draw_or_a_win_for_either_a_third_each() {
    // One point destroys either ship, so the first round decides, and a draw destroys both.
    let wreck = |owner, x| fleet(owner, x, json!({"battleship": 1}), 5);
    let third = 1.0 / 3.0;
    let chances = [("held destroyed", third), ("destroyed held", third), ("destroyed destroyed", third)];
    assert_chances(&chances, |seed| battle(seed, wreck(0, 1), wreck(1, 0)));
}

#[test]
fn a_winner_escapes_by_its_share_of_scouts() {
    // A loss destroys the first side. A win is an escape three times in four, and otherwise does next to nothing.
    let escapes = 3.0 / 7.0;
    assert_chances(&[("escaped held", escapes), ("destroyed held", 1.0 - escapes)], |seed| {
        battle(seed, fleet(0, 1, json!({"frigate": 1, "scout": 3}), 0), fleet(1, 0, json!({"frigate": 50}), 0))
    });
}

#[test]
fn batteries_fire_on_a_draw() {
    let planet = json!({"name": "P", "owner": 1, "at": [0, 0]});
    assert_chances(&[("escaped held", 1.0 / 3.0), ("destroyed held", 2.0 / 3.0)], |seed| {
        battle(seed, fleet(0, 1, json!({"scout": 1}), 0), planet.clone())
    });
}

#[test]
fn a_contested_planet_goes_to_the_dice_however_many_fleets_claim_it() {
    assert_chances(&[("0", 0.5), ("1", 0.5)], |seed| {
        // So many scouts that both sides are sure to survive the battle.
        let settler = |owner| fleet(owner, 1, json!({"frigate": 20, "scout": 20_000}), 0);
        let pieces = json!([settler(0), settler(0), settler(0), settler(1), {"name": "P", "at": [0, 0]}]);
        let mut local = stage(seed, 2, json!({"pieces": pieces}));
        let orders = [order("move", json!({"to": {"x": 0, "y": 0}})), order("colonise", json!({}))];
        (0..2).for_each(|player| order_all(&mut local, player, &orders));
        (0..2).for_each(|_| drop(advance(&mut local)));
        assert_eq!(local.events(None).iter().filter(|event| event.kind == "order_failed").count(), 3);
        owned(&local, 1, "planet").len().to_string()
    });
}

#[test]
fn the_dice_say_who_catches_whom() {
    assert_chances(&[("0", 0.5), ("1000000", 0.5)], |seed| {
        let pieces = [0, 1].map(|owner| fleet(owner, owner.into(), json!({"scout": 1}), 0));
        let mut local = stage(seed, 2, json!({"pieces": pieces}));
        for player in 0..2 {
            let target = owned(&local, 1 - player, "fleet")[0].id;
            order_all(&mut local, player, &[order("intercept", json!({"target": target}))]);
        }
        advance(&mut local);
        position(&owned(&local, 0, "fleet")[0]).x.to_string()
    });
}

#[test]
fn a_tie_at_the_turn_limit_goes_to_the_dice() {
    assert_chances(&[("[0]", 0.5), ("[1]", 0.5)], |seed| {
        let pieces = [0, 1].map(|owner| json!({"name": "P", "owner": owner, "at": [owner, 0]}));
        format!(
            "{:?}",
            advance(&mut stage(seed, 2, json!({"pieces": pieces, "turn_limit": 1}))).result.unwrap().winners
        )
    });
}
