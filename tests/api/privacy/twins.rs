//! Two games with the same public history, one of which is busy behind red's back.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::{RngExt as _, SeedableRng as _};

use super::*;
use crate::sync::{change, cursor_of, seeds, snapshotting};

/// Replaces each random name by the order in which it was first met, so that its pattern is still compared.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    fn plain(&mut self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.plain(item)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| (key.clone(), self.field(value, key, field))).collect()
            }
            other => other.clone(),
        }
    }

    fn field(&mut self, parent: &Value, key: &str, value: &Value) -> Value {
        let is_random = match key {
            "order_id" | "version" | "input_id" | "cursor" | "digest" => !value.is_null(),
            "id" => parent.get("ruleset").is_some(),
            // A queue's tag covers the names in it.
            "tag" => parent.get("entries").is_some(),
            _ => false,
        };
        if !is_random {
            return self.plain(value);
        }
        let count = self.0.len();
        json!([*self.0.entry(format!("{key} {value}")).or_insert(count), value.as_str().map(str::len)])
    }
}

struct Twin {
    game: TestGame,
    names: Names,
    cursors: Vec<String>,
}

impl Twin {
    /// Does what `seed` says, and gives all that red is told about it and afterwards.
    async fn act_openly(&mut self, seed: u64) -> Vec<(String, u16, Value)> {
        let (game, mut rng) = (&self.game, StdRng::seed_from_u64(seed));
        let (red, ticks) = (game.player(0), rng.random_range(1..6));
        let insert = json!({"op": "insert", "object": id(OWN), "order": wait(ticks), "repeat": ticks == 1});
        let mut answers =
            vec![red.post("orders", wait(ticks + 1)).await, red.post("edits", json!({"edits": [insert]})).await];
        let news = json!({"op": "event", "players": [0, 1], "kind": "news", "text": "Hear ye"});
        change(game, json!([{"op": "update", "object": id(SEEN), "state": {"lit": rng.random_bool(0.5)}}, news])).await;
        for _ in 0..rng.random_range(0..3) {
            game.advance().await;
        }
        answers.extend(inquire(&red, &[SEEN, HIDDEN, MAYBE].map(id), &self.cursors).await);
        self.cursors.push(cursor_of(&red).await);
        let plain = |answer: Answer| {
            let route = answer.url.split_once(&game.id).unwrap().1.split("cursor=").next().unwrap().to_owned();
            (route, answer.status, self.names.plain(&answer.json))
        };
        answers.into_iter().map(plain).collect()
    }
}

/// Its orders are ones that red uses too, before and after.
async fn act_secretly(game: &TestGame, rng: &mut StdRng) {
    let (blue, number) = (game.player(1), rng.random_range(1..8));
    let (own, hidden) = (id([SEEN, HIDDEN][rng.random_range(0..2)]), id([HIDDEN, MAYBE][rng.random_range(0..2)]));
    let edit = |edit: Value| blue.post("edits", json!({"edits": [edit]}));
    let host = |change: Value| game.host.post("world", json!({"changes": [change]}));
    let request = match rng.random_range(0..12) {
        0..3 => edit(json!({"op": "insert", "object": own, "order": wait(number), "repeat": number == 1})),
        3 => edit(json!({"op": "control", "object": own, "name": "throttle", "value": number})),
        4 => edit(
            json!({"op": "set", "object": own, "orders": [{"order": {"type": "follow", "params": {"target": id(OWN)}}}]}),
        ),
        5 => blue.put(format!("objects/{hidden}/controllers"), json!({"players": vec![2; number as usize % 2]})),
        6 => host(json!({"op": "update", "object": own, "private": {"plan": number}})),
        7 => host(json!({"op": "update", "object": hidden, "state": {"at": number}, "seen_by": [2]})),
        8 => host(json!({"op": "event", "players": [1, 2], "kind": "whisper", "text": "Psst"})),
        9 => host(json!({"op": "remove", "object": id(MAYBE)})),
        _ => host(json!({"op": "create", "id": id(MAYBE), "kind": "cart", "name": "spy", "owner": 1, "hidden": true})),
    };
    assert!(request.await.status < 500);
}

#[tokio::test]
async fn games_that_differ_only_in_what_is_hidden_give_the_same_answers() {
    // Small pages and short memories, so that where a page ends and when a cursor expires are compared too.
    let mut server = snapshotting(|limits| (limits.max_sync_records, limits.cursor_ticks) = (3, 2)).await;
    for seed in seeds(2) {
        println!("seed {seed}");
        let mut rng = StdRng::seed_from_u64(seed);
        let twin = async |dice: u64| {
            let mut request = request(seed % 2 == 1);
            request["seed"] = dice.into();
            Twin { game: server.create(request).await, names: Names::default(), cursors: Vec::new() }
        };
        let (mut quiet, mut busy) = (twin(1).await, twin(2).await);
        for round in 0..6 {
            for _ in 0..10 {
                act_secretly(&busy.game, &mut rng).await;
            }
            if round == 3 {
                server.restart().await;
            }
            let public = rng.random();
            for (quiet, busy) in quiet.act_openly(public).await.into_iter().zip(busy.act_openly(public).await) {
                assert_eq!(quiet, busy);
            }
        }
        let seq = async |twin: &Twin| twin.game.host.get("sync").await.ok()["seq"].as_u64();
        assert!(seq(&busy).await > seq(&quiet).await, "nothing hidden happened");
    }
}

#[tokio::test]
async fn hidden_activity_wakes_no_long_poll_and_no_stream() {
    let server = TestServer::with_limits(|limits| limits.max_wait_seconds = 600).await;
    for realtime in [false, true] {
        let (game, mut rng) = (server.create(request(realtime)).await, StdRng::seed_from_u64(0));
        let mut stream = game.player(0).get("stream").stream().await.unwrap();
        let first = stream.next().await.unwrap();
        let poll = game.player(0).get(format!("sync?wait=600&cursor={}", text(&first["cursor"]))).spawn();
        for _ in 0..60 {
            act_secretly(&game, &mut rng).await;
        }
        // It wakes every reader inside the server, to check its token.
        game.host.request("POST", "players/2/token").await.ok();
        assert_eq!(cursor_of(&game.player(0)).await, first["cursor"]);

        change(&game, json!([{"op": "update", "object": id(SEEN), "name": "renamed"}])).await;
        for reply in [poll.await.unwrap().ok(), stream.next().await.unwrap()] {
            assert_eq!(reply["objects"][0]["name"], "renamed");
            assert_eq!(reply["seq"], first["seq"].as_u64().unwrap() + 1);
        }
    }
}
