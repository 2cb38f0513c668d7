//! `LocalGame::check_determinism` passes honest rules, and names the tick at which others go astray.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use ordertick::json::{self, Doc};
use ordertick::local::LocalGame;
use ordertick::orders::OrderType;
use ordertick::replay::ReplayError;
use ordertick::sim::{About, Event, GameOption, Object, OptionError, Reason, RuleError, Ruleset, Rulesets, Turn};
use serde_json::{Value, json};

const WAYWARD_TICK: u64 = 3;
static SHARED: AtomicU64 = AtomicU64::new(0);

/// Rolls dice each tick, and in one of them gives in to its `vice`.
struct Wayward {
    vice: String,
    ticks_run: AtomicU64,
}

impl Ruleset for Wayward {
    fn about() -> About {
        About::new("wayward", 1, "").option(GameOption::new("vice", "string", ""))
    }

    fn new(options: &Value, _players: usize) -> Result<Self, OptionError> {
        Ok(Self { vice: json::from_value(&options["vice"])?, ticks_run: AtomicU64::new(0) })
    }

    fn order_types(&self) -> Vec<OrderType> {
        Vec::new()
    }

    fn setup(&self, turn: &mut Turn) -> Result<(), RuleError> {
        turn.emit(Event::new(turn.active(), "dawn", ""));
        Ok(())
    }

    fn run(&self, turn: &mut Turn) -> Result<(), RuleError> {
        let ticks_run = self.ticks_run.fetch_add(1, Ordering::Relaxed);
        let (mut stored, mut told) = (json!(turn.dice("roll").roll(1000)), Some(json!(0)));
        match self.vice.as_str() {
            _ if turn.tick() != WAYWARD_TICK => {}
            "the time" => stored = json!(SystemTime::now()),
            "a hash map's order" => stored = json!((0..100).collect::<HashSet<u32>>()),
            "a static" => stored = json!(SHARED.fetch_add(1, Ordering::Relaxed)),
            "a field of the ruleset" => stored = json!(ticks_run),
            "chance in an event" => told = Some(json!(rand::random::<u64>())),
            "an event that is not replayed" => told = told.filter(|_| turn.reason() == Reason::Authority),
            _ => {}
        }
        turn.create(Object::new("note", "note").with_state(Doc::new(&json!({"value": stored}))?))?;
        if let Some(told) = told {
            turn.emit(Event::new(turn.active(), "news", told.to_string()));
        }
        Ok(())
    }
}

fn check(vice: &str) -> Result<(), ReplayError> {
    let (clock, players) = (json!({"mode": "turns"}), json!([{"name": "a"}, {"name": "b"}]));
    let request =
        json!({"name": "x", "ruleset": "wayward", "clock": clock, "players": players, "options": {"vice": vice}});
    let mut game = LocalGame::new(Rulesets::default().with::<Wayward>(), json::from_value(&request).unwrap()).unwrap();
    game.advance().unwrap();
    game.resign(1).unwrap();
    let notice = json!({"op": "event", "players": [0], "kind": "notice", "text": ""});
    for _ in 0..4 {
        game.advance_with(vec![json::from_value(&notice).unwrap()]).unwrap();
    }
    game.resign(0).unwrap();
    game.check_determinism()
}

#[test]
fn rules_that_keep_to_the_world_and_its_dice_pass() {
    assert_eq!(check("none"), Ok(()));
}

#[test]
fn each_vice_is_caught_at_its_tick() {
    for vice in [
        "the time",
        "a hash map's order",
        "a static",
        "a field of the ruleset",
        "chance in an event",
        "an event that is not replayed",
    ] {
        let outcome = check(vice);
        assert!(matches!(outcome, Err(ReplayError::Differs { tick: WAYWARD_TICK, .. })), "{vice}: {outcome:?}");
    }
}
