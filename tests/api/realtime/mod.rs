//! Scheduling and confirmation. These games are paused and stepped; the running clock is tested on virtual time, in
//! `src/game/tests`.

mod arrival;
mod clock;
mod confirmation;
mod levels;
mod scheduler;
mod scheduling;

use crate::support::*;

/// A paused real-time game of three players, with the default window, whose open tick is 10.
async fn at_ten(server: &Caller) -> TestGame {
    let mut request = realtime_errands();
    request["players"].as_array_mut().unwrap().push(json!({"name": "green"}));
    let game = server.create(request).await;
    game.advance_to(10).await;
    game
}

fn insert(ticks: u64) -> Value {
    json!({"op": "insert", "order": wait(ticks)})
}

fn throttle(value: u64) -> Value {
    json!({"op": "control", "name": "throttle", "value": value})
}

fn aimed(editor: &Editor, tick: u64, seq: u64, edit: Value) -> Pending {
    editor.batch(json!({"tick": tick, "seq": seq, "edits": [edit]}))
}

fn seal(player: &Caller, tick: u64) -> Pending {
    player.put("seal", json!({"tick": tick}))
}

fn made(receipt: &Value) -> &Value {
    &receipt["results"][0]["entry"]
}

/// The one event of an input, as `[kind, tick, [code of each edit]]`; null while it has none.
async fn outcome(player: &Caller, receipt: &Value) -> Value {
    let events = player.get("events").await.ok()["events"].take();
    let mut own = events.as_array().unwrap().iter().filter(|event| event["input_id"] == receipt["input_id"]);
    let outcome = own.next().map(|event| json!([event["kind"], event["tick"], each(&event["results"], "code")]));
    assert_eq!(own.next(), None, "an input has a second outcome");
    outcome.unwrap_or_default()
}
