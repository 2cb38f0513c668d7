//! Rules that fail, in a tick and in every other hook.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use ordertick::json::{self, Doc};
use ordertick::orders::{Order, OrderType, Param, Player, Resource};
use ordertick::sim::{
    About, Ending, Event, GameOption, Index, Intent, Object, OptionError, Performed, Plan, Queued, RuleError, Ruleset,
    Rulesets, Sight, Turn,
};
use serde::Deserialize;

use super::{assert_replays, change, events, object, pluck, world};
use crate::support::*;

/// How often each game, by its `label`, has tried a tick.
static TRIES: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

/// Each tick leaves its marks, and then the orders `panic` and `error` spoil it. The hook named `broken` always panics.
#[derive(Deserialize)]
struct Fragile {
    broken: String,
    label: String,
}

impl Fragile {
    fn enter(&self, hook: &str) {
        assert!(self.broken != hook, "{hook} is broken");
    }
}

impl Ruleset for Fragile {
    fn about() -> About {
        let option = |name| GameOption::new(name, "string", "").default("");
        About::new("fragile", 1, "").option(option("broken")).option(option("label")).bot("bot")
    }

    fn new(options: &Value, _players: usize) -> Result<Self, OptionError> {
        let fragile: Self = json::from_value(options)?;
        fragile.enter("new");
        Ok(fragile)
    }

    fn order_types(&self) -> Vec<OrderType> {
        self.enter("order_types");
        let last = if self.broken == "a name" { "rest" } else { "error" };
        ["rest", "panic", last].map(|name| OrderType::new(name, "")).into()
    }

    fn controls(&self) -> Vec<Param> {
        self.enter("controls");
        Vec::new()
    }

    fn setup(&self, turn: &mut Turn) -> Result<(), RuleError> {
        self.enter("setup");
        turn.create(Object::new("vase", "red vase").owned_by(0))?;
        turn.create(Object::new("vase", "blue vase").owned_by(1))?;
        Ok(())
    }

    fn run(&self, turn: &mut Turn) -> Result<(), RuleError> {
        *TRIES.lock().unwrap().entry(self.label.clone()).or_default() += 1;
        self.enter("run");
        let roll = Doc::new(&json!({"roll": turn.dice("mark").roll(1000)}))?;
        turn.create(Object::new("mark", "mark").with_state(roll.clone()))?;
        turn.set_globals(roll);
        turn.emit(Event::new(turn.active(), "mark", ""));
        turn.run_heads()
    }

    fn perform(&self, _turn: &mut Turn, head: &Queued) -> Result<Performed, RuleError> {
        match head.order.name() {
            "panic" => panic!("a secret slipped"),
            "error" => Err(RuleError::new("a secret slipped")),
            _ => Ok(Performed::Completed),
        }
    }

    fn duration(&self, _object: &Object, _order: &Order) -> Option<u64> {
        self.enter("duration");
        Some(1)
    }

    fn estimate(&self, plan: &mut Plan) {
        self.enter("estimate");
        plan.by_duration();
    }

    fn takes(&self, _sight: &Sight, _object: &Object, _order_type: &str) -> bool {
        self.enter("takes");
        true
    }

    fn allows(&self, _sight: &Sight, _object: &Object, _order: &Order) -> Result<(), String> {
        self.enter("allows");
        Ok(())
    }

    fn resources(&self, _order: &Order) -> Vec<Resource> {
        self.enter("resources");
        vec![Resource::new("clay", 1)]
    }

    fn index(&self, object: &Object, _index: &mut Index) {
        if object.kind == "mark" {
            self.enter("index");
        }
    }

    fn after_resignation(&self, sight: &Sight) -> Option<Ending> {
        self.enter("after_resignation");
        Some(Ending::new(sight.active(), "walkover"))
    }

    fn play(&self, _bot: &str, _player: Player, _sight: &Sight) -> Vec<Intent> {
        self.enter("play");
        Vec::new()
    }

    fn host_edits_world(&self) -> bool {
        self.enter("host_edits_world");
        false
    }

    fn refereed(&self) -> bool {
        self.enter("refereed");
        false
    }
}

async fn start() -> TestServer {
    TestServer::with(|builder| builder.ruleset::<Fragile>()).await
}

fn fragile(options: Value) -> Value {
    let (clock, players) = (json!({"mode": "turns"}), json!([{"name": "red"}, {"name": "blue"}]));
    json!({"name": "Vases", "ruleset": "fragile", "seed": 1, "clock": clock, "players": players, "options": options})
}

fn in_real_time(mut request: Value) -> Value {
    request["clock"] = json!({"mode": "realtime", "tick_ms": 10, "paused": true});
    request
}

fn insert(game: &TestGame, vase: &str, order: &str) -> Value {
    json!({"op": "insert", "object": game.object(vase), "order": {"type": order}})
}

fn clear(game: &TestGame, vase: &str) -> Value {
    json!([{"op": "clear_queues", "objects": [game.object(vase)]}])
}

fn tries(label: &str) -> u64 {
    TRIES.lock().unwrap()[label]
}

async fn until_faulted(game: &TestGame) {
    eventually("it faults", async || (game.host.get("").await.ok()["status"] == "faulted").then_some(())).await;
}

#[tokio::test]
async fn a_failing_tick_is_rolled_back_and_the_host_clears_its_cause() {
    let mut server = start().await;
    for failure in ["panic", "error"] {
        let (game, healthy) = (server.create(fragile(json!({}))).await, server.create(fragile(json!({}))).await);
        for each in [&game, &healthy] {
            each.append(1, "blue vase", json!({"type": "rest"})).await;
        }
        game.append(0, "red vase", json!({"type": failure})).await;
        let mut before = world(&game).await;

        let faulted = game.advance().await;
        let fault = faulted["fault"].as_str().unwrap();
        for part in ["a secret slipped", &format!("`{failure}` on red vase"), game.object("red vase")] {
            assert!(fault.contains(part), "{fault}");
        }
        (before[0]["status"], before[0]["fault"]) = (json!("faulted"), json!(fault));
        assert_eq!(world(&game).await, before);
        let seen = game.player(0).get("").await.ok();
        assert_eq!(json!([seen["status"], seen["fault"]]), json!(["faulted", null]));
        assert_eq!(pluck(&server.get("/v1/games?status=faulted").await.ok()["games"], "id"), json!([game.id]));
        assert_eq!(healthy.advance().await["status"], "running");

        server.restart().await;
        assert_eq!(game.advance().await["fault"], fault);
        assert_eq!(world(&game).await, before);
        change(&game, clear(&game, "red vase")).await.ok();
        let after = game.advance().await;
        assert_eq!(json!([after["status"], after["tick"], after["fault"]]), json!(["running", 2, null]));
        // The failed tries used up no dice and no IDs.
        assert_eq!(game.host.get("ticks/1").await.ok(), healthy.host.get("ticks/1").await.ok());
        assert_replays(&game, Rulesets::default().with::<Fragile>()).await;
    }
}

#[tokio::test]
async fn a_faulted_game_takes_edits_but_only_advance_tries_again() {
    let mut server = start().await;
    let mut request = fragile(json!({"label": "turns"}));
    request["clock"]["turn_seconds"] = json!(3600);
    let game = server.create(request).await;
    let entry = game.append(0, "red vase", json!({"type": "panic"})).await;
    for (player, ready) in [(0, true), (1, true), (1, false), (1, true)] {
        game.player(player).put("ready", json!({"tick": 1, "ready": ready})).await.ok();
    }
    game.host.patch("clock", json!({"deadline": "2000-01-01T00:00:00Z"})).await.ok();
    server.restart().await;
    game.player(0).delete(entry_path(&entry)).await.expect(204);

    assert_eq!((tries("turns"), game.host.get("").await.ok()["status"].take()), (1, json!("faulted")));
    assert_eq!(game.advance().await["tick"], 2);
    assert_eq!(tries("turns"), 2);
}

#[tokio::test]
async fn a_real_time_game_stops_at_a_fault_and_runs_on_once_mended() {
    let mut server = start().await;
    let game = server.create(in_real_time(fragile(json!({"label": "real time"})))).await;
    game.player(0).post("edits", json!({"tick": 3, "edits": [insert(&game, "red vase", "panic")]})).await.expect(202);
    game.host.patch("clock", json!({"paused": false})).await.ok();
    until_faulted(&game).await;
    server.restart().await;
    game.tick().await;
    tokio::time::sleep(Duration::from_millis(200)).await;
    assert_eq!((game.tick().await, tries("real time")), (3, 3));

    game.host.post("advance", json!({"tick": 3, "changes": clear(&game, "red vase")})).await.ok();
    eventually("it ticks by itself", async || (game.tick().await > 6).then_some(())).await;
}

#[tokio::test]
async fn clearing_a_queue_beats_the_pending_edits_that_would_fault_it_again() {
    let mut server = start().await;
    for everything in [false, true] {
        let game = server.create(in_real_time(fragile(json!({})))).await;
        let (red, blue) = (game.player(0), game.player(1));
        red.post("edits", json!({"tick": 2, "edits": [insert(&game, "red vase", "rest")]})).await.expect(202);
        let poison = json!({"tick": 1, "edits": [insert(&game, "red vase", "panic")], "seal": true});
        red.post("edits", poison).await.expect(202);
        blue.post("edits", json!({"edits": [insert(&game, "blue vase", "rest")]})).await.expect(202);

        assert_eq!(game.advance().await["status"], "faulted");
        assert_eq!(red.get("schedule").await.ok()["pending"], 2);
        assert_eq!(blue.get("schedule").await.ok()["pending"], 1);
        assert_eq!(events(&game.host, "kind").await, json!([]));

        change(&game, if everything { json!([{"op": "clear_queues"}]) } else { clear(&game, "red vase") }).await.ok();
        server.restart().await;
        assert_eq!(game.advance().await["status"], "running");
        game.advance().await;
        let kinds = json!(["input_superseded", "mark", "input_applied", "mark", "order_completed"]);
        assert_eq!(events(&red, "kind").await, kinds);
        assert_eq!(events(&blue, "kind").await[0], if everything { "input_superseded" } else { "input_applied" });
        assert_replays(&game, Rulesets::default().with::<Fragile>()).await;
    }
}

#[tokio::test]
async fn clearing_a_queue_of_a_running_game_leaves_pending_edits_alone() {
    let server = start().await;
    let game = server.create(in_real_time(fragile(json!({})))).await;
    game.player(0).post("edits", json!({"edits": [insert(&game, "red vase", "rest")]})).await.expect(202);
    change(&game, clear(&game, "red vase")).await.ok();
    game.host.post("advance", json!({"tick": 1, "changes": clear(&game, "red vase")})).await.ok();
    assert_eq!(events(&game.player(0), "kind").await, json!(["input_applied", "mark", "order_completed"]));
}

#[tokio::test]
async fn a_failing_prediction_is_refused_and_faults_nothing() {
    let server = start().await;
    let game = server.create(fragile(json!({}))).await;
    let answer =
        game.player(0).post("predict", json!({"ticks": 1, "edits": [insert(&game, "red vase", "panic")]})).await;
    assert!(!answer.text.contains("a secret slipped"));
    answer.problem(409, "game_not_running");
    assert_eq!(game.advance().await["status"], "running");
}

#[tokio::test]
async fn a_panic_while_a_game_is_made_refuses_it() {
    let server = start().await;
    for hook in ["new", "order_types", "controls", "host_edits_world", "refereed", "setup"] {
        let answer = server.post("/v1/games", fragile(json!({"broken": hook}))).await;
        answer.problem_naming(400, "bad_request", &format!("{hook} is broken"));
    }
    let answer = server.post("/v1/games", fragile(json!({"broken": "a name"}))).await;
    answer.problem_naming(400, "bad_request", "the ruleset `fragile` has a mistake: `order_types[2].name`");
    assert_eq!(server.get("/v1/games").await.ok()["games"], json!([]));
}

#[tokio::test]
async fn a_panic_in_a_hook_that_the_tick_needs_faults_it_and_the_host_can_still_end_the_game() {
    let server = start().await;
    for hook in ["run", "duration", "index"] {
        let game = server.create(fragile(json!({"broken": hook}))).await;
        game.append(0, "red vase", json!({"type": "rest"})).await;
        assert!(game.advance().await["fault"].as_str().unwrap().contains(&format!("{hook} is broken")));
        change(&game, json!([{"op": "end", "winners": []}])).await.ok();
        assert_eq!(game.host.get("").await.ok()["status"], "finished");
    }
}

#[tokio::test]
async fn a_panic_in_any_other_hook_costs_only_its_answer() {
    let server = start().await;
    let broken = async |hook| server.create(fragile(json!({"broken": hook}))).await;
    for hook in ["takes", "allows"] {
        let game = broken(hook).await;
        let answer = game.player(0).post("edits", json!({"edits": [insert(&game, "red vase", "rest")]})).await;
        assert!(!answer.text.contains("is broken"), "players are not shown the rules' own words");
        answer.problem(422, "order_not_allowed");
        assert_eq!(game.advance().await["tick"], 2);
    }
    for (hook, field, fallback) in [("estimate", "final_tick", json!(null)), ("resources", "resources", json!([]))] {
        let game = broken(hook).await;
        assert_eq!(game.append(0, "red vase", json!({"type": "rest"})).await[field], fallback);
        game.advance().await;
        assert_eq!(events(&game.player(0), "kind").await, json!(["mark", "order_completed"]));
    }
    let game = broken("after_resignation").await;
    assert_eq!(game.player(0).post("players/0/resign", json!({})).await.ok()["status"], "running");
    assert_eq!(object(&game, "red vase").await["owner"], 0);

    let mut request = fragile(json!({"broken": "play"}));
    request["players"][1]["bot"] = json!("bot");
    let game = server.create(request).await;
    assert_eq!(game.player(0).put("ready", json!({"tick": 1, "ready": true})).await.ok()["tick"], 2);
}
