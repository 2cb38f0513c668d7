//! Runs the cases in `cases/`. A case is a map and a list of [`Step`]s, and must hold whatever the dice say.

use std::collections::BTreeMap;

use ordertick::local::LocalGame;
use ordertick::wire::{self, Predict};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use super::stage::{place, stage};
use super::{advance, order, set};

const SEEDS: u64 = 6;

macro_rules! cases {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            run_cases(include_str!(concat!("cases/", stringify!($topic), ".toml")));
        }
    )*};
}

cases!(movement, intercepts, building, fleets, combat, estimates, fog, victory);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    players: Option<usize>,
    #[serde(default)]
    options: Map<String, Value>,
    pieces: Vec<Value>,
    steps: Vec<Value>,
}

/// Objects go by name, and an event is written as its kind and its object's name.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Step {
    /// The owner sets a queue. An order is its `type` beside its parameters.
    Orders {
        on: String,
        orders: Vec<Map<String, Value>>,
        refused: Option<String>,
    },
    /// Runs turns, which yield just these events, in any order.
    Run {
        run: u64,
        events: Vec<String>,
    },
    /// Some of an object's state, `owner`, and its entries' `final_ticks` and `resources`.
    Check {
        check: String,
        is: Map<String, Value>,
    },
    Gone {
        gone: String,
    },
    /// The fleets that a player sees.
    Sees {
        player: u32,
        sees: Vec<String>,
    },
    /// Part of the last event of this kind, and all who got one.
    Told {
        told: Vec<u32>,
        kind: String,
        has: Value,
    },
    Predict {
        player: u32,
        predict: u64,
        events: Vec<String>,
    },
    Resign {
        resign: u32,
    },
    /// Part of the game's record.
    Game {
        game: Value,
    },
}

fn run_cases(text: &str) {
    for (name, case) in toml::from_str::<BTreeMap<String, Case>>(text).unwrap() {
        for seed in 0..SEEDS {
            let mut options = case.options.clone();
            options.insert("pieces".into(), case.pieces.clone().into());
            let players = case.players.unwrap_or(1);
            let mut run = Run { local: stage(seed, players, options.into()), names: BTreeMap::new(), players };
            for written in &case.steps {
                run.learn_names();
                let context = format!("\"{name}\", seed {seed}, at {written}");
                run.step(serde_json::from_value(written.clone()).expect(&context), &context);
            }
            run.local.check_determinism().expect(&name);
        }
    }
}

struct Run {
    local: LocalGame,
    /// Of objects that are gone, too.
    names: BTreeMap<Uuid, String>,
    players: usize,
}

impl Run {
    fn step(&mut self, step: Step, context: &str) {
        match step {
            Step::Orders { on, orders, refused } => {
                let object = self.find(&on).expect(context);
                let orders = orders.into_iter().map(|written| self.order(written)).collect();
                let problem = self.local.edit(object.owner.unwrap(), set([(object.id, orders)])).err();
                assert_eq!(problem.as_ref().map(|problem| problem.code.to_string()), refused, "{context}: {problem:?}");
            }
            Step::Run { run, events } => {
                let known = self.local.events(None).len();
                for _ in 0..run {
                    advance(&mut self.local);
                    self.learn_names();
                }
                assert_eq!(self.describe(&self.local.events(None)[known..]), sorted(events), "{context}");
            }
            Step::Check { check, is } => {
                let facts = self.facts(&self.find(&check).expect(context));
                for (key, expected) in is {
                    let expected =
                        if key == "position" || key == "velocity" { json!(place(&expected)) } else { expected };
                    assert_eq!(facts.get(&key), Some(&expected), "{context}");
                }
            }
            Step::Gone { gone } => {
                assert!(self.names.values().any(|name| *name == gone) && self.find(&gone).is_none(), "{context}")
            }
            Step::Sees { player, sees } => {
                let fleets = self.local.view(Some(player)).objects.into_iter().filter(|object| object.kind == "fleet");
                assert_eq!(sorted(fleets.map(|fleet| fleet.name).collect()), sorted(sees), "{context}");
            }
            Step::Told { told, kind, has } => {
                let last = |player| self.local.events(Some(player)).into_iter().rfind(|event| event.kind == kind);
                let events: BTreeMap<_, _> = (0..self.players as u32).filter_map(|p| Some((p, last(p)?))).collect();
                assert_eq!(events.keys().copied().collect::<Vec<_>>(), told, "{context}");
                events.values().for_each(|event| assert!(includes(&json!(event), &has), "{context}: {event:?}"));
            }
            Step::Predict { player, predict, events } => {
                let prediction = self.local.predict(player, Predict::new(predict)).expect(context);
                assert_eq!(self.describe(&prediction.events), sorted(events), "{context}");
            }
            Step::Resign { resign } => drop(self.local.resign(resign).expect(context)),
            Step::Game { game } => {
                assert!(includes(&json!(self.local.game()), &game), "{context}: {:?}", self.local.game())
            }
        }
    }

    fn learn_names(&mut self) {
        self.names.extend(self.local.view(None).objects.into_iter().map(|object| (object.id, object.name)));
    }

    fn find(&self, name: &str) -> Option<wire::Object> {
        self.local.view(None).objects.into_iter().find(|object| object.name == name)
    }

    fn order(&self, mut params: Map<String, Value>) -> Value {
        let (order_type, repeat) = (params.remove("type").unwrap(), params.remove("repeat"));
        params.entry("to").and_modify(|to| *to = json!(place(to)));
        params.entry("target").and_modify(|target| *target = json!(self.find(target.as_str().unwrap()).unwrap().id));
        let mut order = order(order_type.as_str().unwrap(), params.into());
        order["repeat"] = repeat.into();
        order
    }

    fn describe(&self, events: &[wire::Event]) -> Vec<String> {
        let describe = |event: &wire::Event| match event.object.and_then(|id| self.names.get(&id)) {
            Some(name) => format!("{} {name}", event.kind),
            None => event.kind.clone(),
        };
        sorted(events.iter().map(describe).collect())
    }

    /// TOML has no null, so that is "none".
    fn facts(&self, object: &wire::Object) -> Map<String, Value> {
        let queues = self.local.view(None).queues.into_iter().filter(|queue| queue.object == object.id);
        let entries: Vec<_> = queues.flat_map(|queue| queue.entries).collect();
        let or_none = |number: Option<u64>| number.map_or(json!("none"), Value::from);
        let mut facts = object.state.to_map();
        facts.entry("engaged").or_insert(false.into());
        facts.insert("owner".into(), or_none(object.owner.map(u64::from)));
        facts.insert("final_ticks".into(), entries.iter().map(|entry| or_none(entry.final_tick)).collect());
        facts.insert("resources".into(), entries.iter().map(|entry| json!(entry.resources)).collect());
        facts
    }
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

/// Equality, except that a table may leave members out.
fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(_), Value::Object(members)) => members.iter().all(|(key, value)| includes(&actual[key], value)),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| includes(a, b)),
        _ => actual == expected,
    }
}
