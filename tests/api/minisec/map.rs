//! The map and the options.

use std::collections::BTreeSet;

use ordertick::local::LocalGame;
use ordertick::orders::Position;
use ordertick::rules;
use serde_json::json;

use super::{owned, position, request, start};

fn distance(a: Position, b: Position) -> f64 {
    ((a.x - b.x) as f64).hypot((a.y - b.y) as f64)
}

#[test]
fn each_player_starts_with_a_system_a_home_and_three_frigates() {
    let local = start(1, &["idle", "idle"], json!({}));
    let objects = local.view(None).objects;
    assert_eq!(objects.iter().filter(|object| object.kind == "system").count(), 22);
    for player in 0..2 {
        let (planets, fleets) = (owned(&local, player, "planet"), owned(&local, player, "fleet"));
        let home = position(&planets[0]);
        assert_eq!((planets.len(), fleets.len()), (1, 3));
        assert_eq!(json!(planets[0].state), json!({"position": home, "parts": 0, "home": true}));
        let fleet = json!({"position": home, "velocity": Position::default(), "ships": {"frigate": 1}, "damage": 0});
        assert!(fleets.iter().all(|object| json!(object.state) == fleet), "{fleets:?}");
    }
}

#[test]
fn the_map_is_in_bounds_and_the_same_from_every_home() {
    for (seed, (players, systems)) in (0..).zip([(1, 5), (2, 0), (2, 21), (3, 20), (5, 3), (7, 300), (64, 130)]) {
        let objects = start(seed, &vec!["idle"; players], json!({"systems": systems})).view(None).objects;
        let of_kind = |kind| objects.iter().filter(move |object| object.kind == kind);
        let [stars, planets] = ["system", "planet"].map(|kind| of_kind(kind).map(position).collect::<Vec<_>>());
        assert_eq!(of_kind("system").map(|system| &system.name).collect::<BTreeSet<_>>().len(), systems + players);
        assert!(stars.iter().chain(&planets).all(|at| at.x.abs().max(at.y.abs()) <= 4_000_000_000 && at.z == 0));
        let orbiting = |star: &Position| planets.iter().filter(|planet| distance(*star, **planet) < 100_002.0).count();
        assert!(stars.iter().all(|star| orbiting(star) <= 2));
        assert_eq!(stars.iter().map(orbiting).sum::<usize>(), planets.len());

        let outlooks = of_kind("planet").filter(|planet| planet.owner.is_some()).map(position).map(|home| {
            let mut distances: Vec<_> = planets.iter().map(|planet| distance(home, *planet)).collect();
            distances.sort_by(f64::total_cmp);
            distances
        });
        let outlooks: Vec<_> = outlooks.collect();
        assert_eq!(outlooks.len(), players);
        for outlook in &outlooks {
            assert!(outlook.iter().zip(&outlooks[0]).all(|(a, b)| (a - b).abs() < 3.0), "{players} players");
        }
    }
}

#[test]
fn a_bad_option_is_refused_by_name() {
    let cases = [
        (json!({"systems": -1}), "`options.systems` must be from 0 to 100000"),
        (json!({"systems": 100_001}), "`options.systems` must be from 0 to 100000"),
        (json!({"fleets_per_player": 1_000_001}), "`options.fleets_per_player` must be from 0 to 1000000"),
        (json!({"fleets_per_player": 1_000_000}), "lower `options.systems` or `options.fleets_per_player`"),
        (json!({"turn_limit": 0}), "`options.turn_limit` must be from 1 to 1000000000"),
        (json!({"fog": "thick"}), "fog"),
        (json!({"planets": 3}), "`options.planets` is not an option"),
    ];
    for (options, expected) in cases {
        let problem = LocalGame::new(rules::builtin(), request(1, &["idle", "idle"], options)).err().unwrap();
        assert!(problem.detail.contains(expected), "{problem:?}");
    }
}
