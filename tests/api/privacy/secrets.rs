//! Planted secrets, looked for in every byte that an opponent is sent.

use ordertick::orders::OrderType;
use ordertick::sim::{About, Object, OptionError, RuleError, Ruleset, Turn};

use super::*;
use crate::sync::{change, cursor_of, list};

const SECRET: &str = "swordfish";
const SEED: &str = "5eed0f00d5eed0f00d5eed0f00d5eed0f00d5eed0f00d5eed0f00d5eed0f00d5";

async fn everything(player: &Caller, objects: &[String], cursor: String) -> String {
    let mut stream = player.get(format!("stream?cursor={cursor}")).stream().await.unwrap();
    let mut bytes = format!("{:?}{}", stream.headers.clone(), stream.next().await.unwrap());
    for answer in inquire(player, objects, &[cursor]).await {
        bytes += &format!("{:?}{}", answer.headers, answer.text);
    }
    bytes
}

#[track_caller]
fn assert_lacks(bytes: &str, secret: &str) {
    if let Some(at) = bytes.find(secret) {
        panic!("`{secret}` was sent: {}", &bytes[bytes.floor_char_boundary(at.saturating_sub(300))..at + secret.len()]);
    }
}

#[tokio::test]
async fn a_planted_secret_and_the_seed_reach_no_opponent() {
    let server = TestServer::start().await;
    for realtime in [false, true] {
        let mut request = request(realtime);
        request["seed"] = SEED.into();
        request["options"]["controls"] = json!([{"name": "motto", "type": "string", "max_length": 20}]);
        let objects = request["options"]["objects"].as_array_mut().unwrap();
        objects[1]["private"] = json!({"password": SECRET});
        objects.push(json!({"kind": "yard", "name": SECRET, "owner": 1, "hidden": true, "state": {SECRET: 1}}));
        let game = server.create(request).await;
        let (red, blue, den) = (game.player(0), game.player(1), game.object(SECRET));
        let (red_cursor, blue_cursor) = (cursor_of(&red).await, cursor_of(&blue).await);

        let build = json!({"type": "build", "params": {"design": "cart", "name": SECRET}});
        let build_id = game.register(1, build.clone()).await.to_string();
        let edits = json!([
            {"op": "set", "object": den, "orders": [{"order": build}, {"order": build}]},
            {"op": "insert", "object": id(SEEN), "order": {"type": "follow", "params": {"target": den}}},
            {"op": "control", "object": id(SEEN), "name": "motto", "value": SECRET},
        ]);
        assert!(blue.post("edits", json!({"edits": edits})).await.status < 300);
        change(&game, json!([{"op": "event", "players": [1], "kind": SECRET, "text": SECRET, "data": {"it": SECRET}}]))
            .await;
        for _ in 0..4 {
            game.advance().await;
        }
        let objects = [SEEN, HIDDEN].map(id);
        let told_blue = everything(&blue, &[], blue_cursor).await;
        let mut told_red = everything(&red, &objects, red_cursor.clone()).await;
        // A captured object comes without its queue and its controls.
        change(&game, json!([{"op": "update", "object": id(SEEN), "owner": 0, "private": null}])).await;
        told_red += &everything(&red, &objects, red_cursor).await;
        for secret in [SECRET, den, &build_id] {
            assert!(told_blue.contains(secret), "the search would not find {secret}");
            assert_lacks(&told_red, secret);
        }
        assert_lacks(&(told_red + &told_blue), &SEED[..16]);

        change(&game, json!([{"op": "end", "winners": []}])).await;
        assert_eq!(red.get("").await.ok()["result"]["seed"], SEED);
    }
}

#[tokio::test]
async fn fleets_in_the_fog_reach_no_opponent() {
    let server = TestServer::start().await;
    let players = json!([{"name": "red"}, {"name": "blue", "bot": "expander"}]);
    let request = json!({"name": "Fog", "ruleset": "minisec", "seed": SEED, "clock": {"mode": "turns"}, "players": players, "options": {"fog": true}});
    let game = server.create(request).await;
    let (red, cursor) = (game.player(0), cursor_of(&game.player(0)).await);
    game.advance().await;
    game.advance().await;
    let told = everything(&red, &[], cursor).await;
    let world = game.host.get("objects").await.ok();
    let fleets: Vec<_> =
        list(&world["objects"]).iter().filter(|it| it["kind"] == "fleet" && it["owner"] == 1).collect();
    assert!(fleets.len() >= 3);
    fleets.iter().for_each(|fleet| assert_lacks(&told, text(&fleet["id"])));
    assert_lacks(&told, &SEED[..16]);
}

/// Rules that fail, and say what they know as they do.
struct Blurting;

impl Ruleset for Blurting {
    fn about() -> About {
        About::new("blurting", 1, "It fails.")
    }

    fn new(_: &Value, _: usize) -> Result<Self, OptionError> {
        Ok(Self)
    }

    fn order_types(&self) -> Vec<OrderType> {
        vec![OrderType::new("wait", "")]
    }

    fn setup(&self, turn: &mut Turn) -> Result<(), RuleError> {
        turn.create(Object::new("cart", "cart").owned_by(0)).map(drop)
    }

    fn run(&self, _: &mut Turn) -> Result<(), RuleError> {
        Err(RuleError::new(SECRET))
    }
}

#[tokio::test]
async fn the_words_of_failing_rules_reach_no_player() {
    let server = TestServer::with(|builder| builder.ruleset::<Blurting>()).await;
    let request =
        json!({"name": "Oops", "ruleset": "blurting", "clock": {"mode": "turns"}, "players": [{"name": "red"}]});
    let game = server.create(request).await;
    let (red, cursor) = (game.player(0), cursor_of(&game.player(0)).await);
    let answer = red.put("ready", json!({"tick": 1, "ready": true})).await;
    assert_eq!(answer.json["status"], "faulted");
    assert_lacks(&(answer.text + &everything(&red, &[], cursor).await), SECRET);
    assert!(game.host.get("").await.text.contains(SECRET));
}
