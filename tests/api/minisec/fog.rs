//! Fog over whole games.

use std::collections::BTreeSet;

use ordertick::local::LocalGame;
use ordertick::wire::Predict;
use serde_json::{Value, json};

use super::stage::{place, stage};
use super::{advance, near, order, owned, position, set, start};

#[test]
fn each_player_sees_exactly_the_fleets_that_are_near() {
    let mut local = start(3, &["raider", "expander", "raider"], json!({"fog": true, "systems": 9, "turn_limit": 120}));
    let (mut seen, mut unseen) = (0, 0);
    while advance(&mut local).result.is_none() {
        let objects = local.view(None).objects;
        let placed: Vec<_> = objects.iter().map(|object| (object, position(object))).collect();
        for player in 0..3 {
            let own: Vec<_> = placed.iter().filter(|(object, _)| object.owner == Some(player)).collect();
            let visible = placed.iter().filter(|(it, at)| it.kind != "fleet" || own.iter().any(|own| near(own.1, *at)));
            let expected: BTreeSet<_> = visible.clone().map(|(object, _)| object.id).collect();
            let view = local.view(Some(player));
            assert_eq!(view.objects.iter().map(|object| object.id).collect::<BTreeSet<_>>(), expected);
            seen += visible.filter(|(object, _)| object.kind == "fleet" && object.owner != Some(player)).count();
            unseen += objects.len() - expected.len();
        }
    }
    assert!(seen > 100 && unseen > 100, "{seen} seen, {unseen} unseen");
}

/// All that a player can read, without what differs between any two games.
fn observed(local: &mut LocalGame, player: u32) -> Value {
    fn scrub(value: &mut Value) {
        match value {
            Value::Object(members) => {
                members.retain(|key, _| !["order_id", "version", "tag", "digest", "cursor"].contains(&key.as_str()));
                members.values_mut().for_each(scrub);
            }
            Value::Array(items) => items.iter_mut().for_each(scrub),
            _ => {}
        }
    }
    let view = local.view(Some(player));
    let predicted = local.predict(player, Predict::new(1)).unwrap().events.len();
    let mut all = json!([view.objects, view.queues, view.game.players, local.events(Some(player)), predicted]);
    scrub(&mut all);
    all
}

#[test]
fn hidden_orders_change_nothing_that_the_opponent_can_observe() {
    let fleet = |name, owner, x, ships| json!({"name": name, "owner": owner, "at": [x, 0], "ships": ships});
    let pieces = json!([
        {"name": "yard", "owner": 0, "at": [0, 900]},
        fleet("attacker", 0, -900, json!({"battleship": 6})),
        fleet("defender", 1, 0, json!({"battleship": 6})),
        fleet("secret", 1, -4000, json!({"frigate": 5, "scout": 2})),
        fleet("bystander", 2, -4100, json!({"frigate": 2, "scout": 2})),
        {"name": "far", "owner": 2, "at": [4000, 0]},
    ]);
    let go = |x: i64| order("move", json!({"to": place(&json!([x, 0]))}));
    for seed in 0..4 {
        let mut games = [(); 2].map(|()| stage(seed, 3, json!({"fog": true, "pieces": pieces})));
        for local in &mut games {
            let build = order("build_fleet", json!({"ships": {"frigate": 2}}));
            let (attacker, yard) = (owned(local, 0, "fleet")[0].id, owned(local, 0, "planet")[0].id);
            local.edit(0, set([(attacker, vec![go(0)]), (yard, vec![build])])).unwrap();
        }
        // A new fleet, and a battle in the very turn of the one that player 0 sees.
        let secret = owned(&games[1], 1, "fleet").into_iter().find(|fleet| fleet.name == "secret").unwrap().id;
        let plot = vec![order("split_fleet", json!({"ships": {"scout": 1}})), go(-4200), go(-4100), go(-3500)];
        games[1].edit(1, set([(secret, plot)])).unwrap();
        for _ in 0..6 {
            games.iter_mut().for_each(|local| drop(advance(local)));
            assert_eq!(observed(&mut games[0], 0), observed(&mut games[1], 0), "seed {seed}");
        }
        let battles =
            |local: &LocalGame| local.events(None).iter().filter(|e| e.kind == "battle" && e.tick == 3).count();
        assert_eq!(games.each_ref().map(battles), [1, 2]);
    }
}
