//! Minisec on a map that a test lays out.

use ordertick::json::Doc;
use ordertick::local::LocalGame;
use ordertick::orders::{Order, OrderType, Position, Resource};
use ordertick::rules::Minisec;
use ordertick::sim::{
    About, Ending, GameOption, Index, Object, OptionError, Plan, RuleError, Ruleset, Rulesets, Sight, Turn,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{near, request};

/// A fleet if it has `ships`, and otherwise a planet.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Piece {
    name: String,
    owner: Option<u32>,
    at: Value,
    ships: Option<Value>,
    #[serde(default)]
    damage: u64,
    #[serde(default)]
    parts: u64,
    #[serde(default)]
    home: bool,
}

/// Tests write a place as `[x, y]` or `[x, y, z]` in millions, or exactly as `{x, y, z}`.
pub fn place(written: &Value) -> Position {
    let axis = |index: usize| written[index].as_i64().unwrap_or(0) * 1_000_000;
    match written {
        Value::Array(_) => Position { x: axis(0), y: axis(1), z: axis(2) },
        exact => serde_json::from_value(exact.clone()).unwrap(),
    }
}

/// `options.pieces` is the map.
pub fn stage(seed: u64, players: usize, options: Value) -> LocalGame {
    LocalGame::new(Rulesets::default().with::<Staged>(), request(seed, &vec!["idle"; players], options)).unwrap()
}

struct Staged {
    rules: Minisec,
    pieces: Vec<Piece>,
    fog: bool,
}

impl Ruleset for Staged {
    fn about() -> About {
        Minisec::about().option(GameOption::new("pieces", "array", "The map.").setup_only())
    }

    fn new(options: &Value, players: usize) -> Result<Self, OptionError> {
        let mut options = options.clone();
        let pieces = options.as_object_mut().unwrap().remove("pieces").unwrap_or(json!([]));
        let (pieces, fog) = (serde_json::from_value(pieces).unwrap(), options["fog"] == true);
        Ok(Self { rules: Minisec::new(&options, players)?, pieces, fog })
    }

    fn setup(&self, turn: &mut Turn) -> Result<(), RuleError> {
        for Piece { name, owner, at, ships, damage, parts, home } in self.pieces.clone() {
            let (position, velocity) = (place(&at), Position::default());
            let (kind, state) = match ships {
                Some(ships) => {
                    ("fleet", json!({"position": position, "velocity": velocity, "ships": ships, "damage": damage}))
                }
                None => ("planet", json!({"position": position, "parts": parts, "home": home})),
            };
            let mut object = Object::new(kind, name).owned_by(owner).with_state(Doc::new(&state)?);
            if self.fog && kind == "fleet" {
                let watchers = self.pieces.iter().filter(|piece| near(place(&piece.at), position));
                (object.hidden, object.seen_by) = (true, watchers.filter_map(|piece| piece.owner).collect());
            }
            turn.create(object)?;
        }
        Ok(())
    }

    fn order_types(&self) -> Vec<OrderType> {
        self.rules.order_types()
    }

    fn run(&self, turn: &mut Turn) -> Result<(), RuleError> {
        self.rules.run(turn)
    }

    fn estimate(&self, plan: &mut Plan) {
        self.rules.estimate(plan);
    }

    fn takes(&self, sight: &Sight, object: &Object, order_type: &str) -> bool {
        self.rules.takes(sight, object, order_type)
    }

    fn allows(&self, sight: &Sight, object: &Object, order: &Order) -> Result<(), String> {
        self.rules.allows(sight, object, order)
    }

    fn resources(&self, order: &Order) -> Vec<Resource> {
        self.rules.resources(order)
    }

    fn index(&self, object: &Object, index: &mut Index) {
        self.rules.index(object, index);
    }

    fn after_resignation(&self, sight: &Sight) -> Option<Ending> {
        self.rules.after_resignation(sight)
    }
}
