//! Crowds at one place, where a quadratic step would show. `ORDERTICK_TEST_FLEETS` sets how many fleets each player has.

use ordertick::local::LocalGame;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{advance, order, owned, position, set, start};

fn fleets_per_player() -> usize {
    std::env::var("ORDERTICK_TEST_FLEETS").map_or(1000, |count| count.parse().unwrap())
}

fn order_each(local: &mut LocalGame, player: u32, fleets: &[Uuid], orders: &[Value]) {
    for fleets in fleets.chunks(5000) {
        local.edit(player, set(fleets.iter().map(|fleet| (*fleet, orders.to_vec())))).unwrap();
    }
}

fn fleets(local: &LocalGame, player: u32) -> Vec<Uuid> {
    owned(local, player, "fleet").iter().map(|fleet| fleet.id).collect()
}

#[test]
fn two_crowds_fly_through_fog_and_fight_one_battle() {
    let count = fleets_per_player();
    let mut local = start(1, &["idle"; 2], json!({"systems": 0, "fleets_per_player": count, "fog": true}));
    let centre = order("move", json!({"to": {"x": 0, "y": 0}}));
    for player in 0..2 {
        let fleets = fleets(&local, player);
        order_each(&mut local, player, &fleets, std::slice::from_ref(&centre));
    }
    (0..16).for_each(|_| drop(advance(&mut local)));
    let battles: Vec<_> = local.events(None).into_iter().filter(|event| event.kind == "battle").collect();
    let [battle] = &battles[..] else { panic!("{} battles", battles.len()) };
    for (player, side) in (0..).zip(battle.data.to_map()["sides"].as_array().unwrap()) {
        assert_eq!(side["fleets"], count);
        assert_eq!(side["fleets_lost"], count - fleets(&local, player).len());
    }
}

#[test]
fn a_crowd_chases_one_fleet_and_merges_into_it() {
    let count = fleets_per_player();
    let mut local = start(1, &["idle"], json!({"systems": 0, "fleets_per_player": count, "fog": true}));
    let (fleets, mut to) = (fleets(&local, 0), position(&owned(&local, 0, "planet")[0]));
    to.z = 100;
    let chase = order("intercept", json!({"target": fleets[0]}));
    order_each(&mut local, 0, &fleets[..1], &[order("move", json!({"to": to}))]);
    order_each(&mut local, 0, &fleets[1..], &[chase.clone(), order("merge_fleet", json!({})), chase]);
    (0..2).for_each(|_| drop(advance(&mut local)));
    let [fleet] = &owned(&local, 0, "fleet")[..] else { panic!("they did not all merge") };
    assert_eq!((fleet.id, position(fleet)), (fleets[0], to));
    assert_eq!(fleet.state.to_map()["ships"], json!({"frigate": count}));
}

#[test]
fn a_bot_gathers_a_crowd() {
    let count = fleets_per_player();
    let mut local = start(1, &["expander", "raider"], json!({"fleets_per_player": count}));
    (0..2).for_each(|_| drop(advance(&mut local)));
    assert!((0..2).all(|player| fleets(&local, player).len() < count - 500));
}
