//! Whole games between bots.

use ordertick::local::LocalGame;
use ordertick::rules;
use ordertick::wire::RealtimeClock;
use serde_json::{Value, json};

use super::{advance, finish, order, owned, position, request, set, start};

/// Half of the 200 games. They are small and short to keep it quick; `ORDERTICK_TEST_TURNS=500` plays them out.
fn mirror_match(bot: &str, first_seed: u64) {
    let turn_limit: u64 = std::env::var("ORDERTICK_TEST_TURNS").map_or(45, |turns| turns.parse().unwrap());
    let (mut wins, mut fought) = ([0, 0], 0);
    for seed in first_seed..first_seed + 100 {
        let options = json!({"systems": 2, "turn_limit": turn_limit, "fog": seed % 4 == 0});
        let mut local = start(seed, &[bot, bot], options);
        finish(&mut local).winners.iter().for_each(|winner| wins[*winner as usize] += 1);
        local.check_determinism().unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        fought += u32::from(local.events(None).iter().any(|event| event.kind == "battle"));
    }
    // Three standard deviations of a fair coin.
    assert!(wins.iter().all(|wins| (35..=65).contains(wins)), "{wins:?}");
    assert!(fought >= 20, "with battles in only {fought} games, this would test the tie-break alone");
}

#[test]
fn a_hundred_expander_games_end_replay_and_favour_no_seat() {
    mirror_match("expander", 0);
}

#[test]
fn a_hundred_raider_games_end_replay_and_favour_no_seat() {
    mirror_match("raider", 100);
}

#[test]
fn both_bots_conquer_a_player_who_does_nothing() {
    for (seed, (systems, fog)) in (0..).zip([(20, false), (20, true), (0, false), (4, true)]) {
        for bot in ["expander", "raider"] {
            let mut seats = ["idle"; 2];
            seats[seed as usize % 2] = bot;
            let result = finish(&mut start(seed, &seats, json!({"systems": systems, "fog": fog})));
            assert_eq!((result.winners, result.reason.as_str()), (vec![seed as u32 % 2], "conquest"), "{bot}, {seed}");
        }
    }
}

#[test]
fn a_real_time_game_plays_by_the_same_rules() {
    let mut game = request(1, &["idle", "raider"], json!({"systems": 6, "fog": true}));
    game.clock = RealtimeClock::new(50).into();
    let mut local = LocalGame::new(rules::builtin(), game).unwrap();
    let fleet = owned(&local, 0, "fleet").remove(0);
    let (home, mut above) = (position(&fleet), position(&fleet));
    above.z = 400_000_000;
    let mut batch = set([(fleet.id, vec![order("move", json!({"to": above})), order("move", json!({"to": home}))])]);
    batch.tick = Some(3);
    local.edit(0, batch).unwrap();
    let heights = [(); 6].map(|()| {
        advance(&mut local);
        owned(&local, 0, "fleet").iter().map(|fleet| position(fleet).z / 1_000_000).sum::<i64>()
    });
    assert_eq!(heights, [0, 0, 200, 400, 200, 0]);
    let result = finish(&mut local);
    assert_eq!((result.winners, result.reason.as_str()), (vec![1], "conquest"));
    local.check_determinism().unwrap();
}

/// Stored games and replays depend on every detail of version 1. If this fails, the change needs a new version.
#[test]
fn version_1_is_frozen() {
    let hashes = [false, true].map(|fog| {
        let mut local =
            start(7, &["expander", "raider", "raider"], json!({"systems": 10, "turn_limit": 80, "fog": fog}));
        finish(&mut local);
        let objects = local.view(None).objects.into_iter().map(|it| json!([it.id, it.name, it.owner, it.state]));
        blake3::hash(objects.collect::<Value>().to_string().as_bytes()).to_hex()[..16].to_owned()
    });
    assert_eq!(hashes, ["b899ef155eb615a5", "31e39eb2551da986"]);
}
