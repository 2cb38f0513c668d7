//! What a release stored must open, whole, in every later one. Each folder of `tests/fixtures` holds a database, replay
//! files, and the answers that its own release gave. Never change one: for a new format, add a folder with
//! `NEW_FIXTURE=name cargo test --test api fixtures`.

use std::path::{Path, PathBuf};

use crate::replay::{export, replay_file};
use crate::support::*;

const KEY: &str = "kept-for-ever";
/// A century, so that the stored idempotency key is still good.
const FLAGS: [&str; 2] = ["--idempotency-hours", "876000"];

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

#[tokio::test]
async fn every_stored_format_opens_whole() {
    if let Ok(name) = std::env::var("NEW_FIXTURE") {
        write_fixture(&fixtures().join(name)).await;
    }
    let folders: Vec<_> = std::fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let database = Database::sqlite();
        std::fs::copy(folder.join("ordertick.sqlite"), database.folder().join("test.db")).unwrap();
        let server = Process::on(database, &FLAGS).await;
        let exchanges: Vec<Value> =
            serde_json::from_slice(&std::fs::read(folder.join("answers.json")).unwrap()).unwrap();
        for exchange in &exchanges {
            let place = format!("{} {}", folder.display(), exchange["path"]);
            assert_includes(&ask(&server, exchange).await, &exchange["answer"], &place);
        }
        for name in ["declared.jsonl", "minisec.jsonl"] {
            let output = replay_file(&folder.join(name), &[]).await;
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
    }
}

async fn ask(server: &Caller, exchange: &Value) -> Value {
    let caller = server.with_token(exchange["token"].as_str().unwrap());
    let path = exchange["path"].as_str().unwrap();
    match &exchange["body"] {
        Value::Null => caller.get(path).await.json,
        body => caller.post(path, body.clone()).key(KEY).await.json,
    }
}

/// A later release may add fields, and nothing else.
fn assert_includes(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().for_each(|(key, then)| assert_includes(&now[key], then, &format!("{place}.{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_includes(now, then, &format!("{place}[]")));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

/// Each game is stored as a snapshot, an archive and a journal, and holds some of every kind of record.
async fn write_fixture(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    let mut server = Process::on(Database::sqlite(), &["--snapshot-bytes", "1"]).await;
    let bots = json!([{"name": "red", "bot": "expander"}, {"name": "blue", "bot": "raider"}]);
    let clock =
        json!({"mode": "turns", "turn_seconds": 60, "quorum_percent": 100, "quorum_seconds": 9, "paused": true});
    let options = json!({"systems": 8, "fog": true});
    let minisec =
        json!({"name": "Bots", "ruleset": "minisec", "seed": 1, "clock": clock, "players": bots, "options": options});
    let (declared, minisec) = (server.create(realtime_errands()).await, server.create(minisec).await);
    let cursor = declared.player(0).get("sync").await.ok()["cursor"].clone();
    for _ in 0..2 {
        for _ in 0..4 {
            play_declared(&declared).await;
        }
        for _ in 0..20 {
            minisec.advance().await;
        }
        server.args = FLAGS.map(str::to_owned).into();
        server.restart().await;
    }
    let insert = json!({"op": "insert", "object": declared.object("red cart"), "order": wait(9)});
    let pending = json!({"edits": [insert], "seal": true});
    declared.player(0).post("edits", pending.clone()).key(KEY).await.expect(202);
    let shared = format!("objects/{}/controllers", declared.object("red cart"));
    declared.player(0).put(shared, json!({"players": [1]})).await.ok();
    for (name, game) in [("declared.jsonl", &declared), ("minisec.jsonl", &minisec)] {
        std::fs::write(folder.join(name), export(&game.host).await).unwrap();
    }
    assert!(server.terminate().await.success());
    assert!(!server.database.folder().join("test.db-wal").exists(), "the database is not one file");
    std::fs::copy(server.database.folder().join("test.db"), folder.join("ordertick.sqlite")).unwrap();

    server.restart().await;
    let exchange = |game: &TestGame, caller: &Caller, route: &str, body: Value| json!({"token": caller.token, "path": format!("/v1/games/{}/{route}", game.id), "body": body});
    let (red, floor) = (declared.player(0), format!("confirmed?objects={}", declared.object("red cart")));
    let reads = [&format!("sync?cursor={}", cursor.as_str().unwrap()), "sync", "schedule", &floor];
    let mut exchanges: Vec<_> = reads.map(|route| exchange(&declared, &red, route, Value::Null)).into();
    exchanges.push(exchange(&declared, &red, "edits", pending));
    for (game, tick) in [(&declared, 9), (&minisec, 41)] {
        exchanges.push(exchange(game, &game.host, "events?limit=20", Value::Null));
        exchanges.push(exchange(game, &game.host, "advance", json!({"tick": tick})));
        exchanges.extend([1, tick].map(|tick| exchange(game, &game.host, &format!("ticks/{tick}"), Value::Null)));
    }
    for exchange in &mut exchanges {
        exchange["answer"] = ask(&server, exchange).await;
        assert!(exchange["answer"]["code"].is_null(), "{exchange}");
    }
    let lines: Vec<_> = exchanges.iter().map(Value::to_string).collect();
    std::fs::write(folder.join("answers.json"), format!("[\n{}\n]\n", lines.join(",\n"))).unwrap();
}

async fn play_declared(game: &TestGame) {
    let (yard, build) =
        (game.object("red yard"), json!({"type": "build", "params": {"design": "cart", "name": "Ærø"}}));
    let edits = json!([
        {"op": "insert", "object": yard, "order": build, "repeat": true},
        {"op": "control", "object": yard, "name": "throttle", "value": 40},
        {"op": "delete", "object": yard, "entry": {"order_id": 1, "version": 1}},
    ]);
    game.player(0).post("edits", json!({"edits": edits, "atomic": false})).await.expect(202);
    game.append(1, "blue cart", wait(2)).await;
    let made = json!({"op": "create", "kind": "cart", "name": "passing", "private": {"load": 1.5}});
    let made = game.host.post("world", json!({"changes": [made]})).await.ok();
    let changes =
        json!([{"op": "remove", "object": made["created"][0]}, {"op": "phase", "name": "day", "players": [0]}]);
    game.host.post("advance", json!({"tick": game.tick().await, "changes": changes})).await.ok();
}
