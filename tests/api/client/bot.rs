use std::process::{Output, Stdio};

use tokio::process::Child;

use super::proxy::{Fate, Proxy};
use super::*;
use crate::sync::{list, text};

const TURNS: u64 = 25;

fn minisec(clock: Value, players: Value) -> Value {
    let options = json!({"systems": 8, "fog": true, "turn_limit": TURNS});
    json!({"name": "Bots", "ruleset": "minisec", "seed": 11, "clock": clock, "players": players, "options": options})
}

fn bot(args: &[&str]) -> Child {
    // As on a machine without CA certificates.
    let no_certificates = [("SSL_CERT_FILE", "/nonexistent"), ("SSL_CERT_DIR", "/nonexistent")];
    ordertick()
        .arg("bot")
        .args(args)
        .envs(no_certificates)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

async fn output(bot: Child) -> Output {
    tokio::time::timeout(PATIENCE * 2, bot.wait_with_output()).await.expect("the bot did not end").unwrap()
}

async fn last_line(bot: Child) -> String {
    let output = output(bot).await;
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().last().unwrap().to_owned()
}

async fn until_all_have_played(game: &TestGame) {
    let played =
        |game: Value| list(&game["players"]).iter().all(|it| it["sealed_through"].as_u64() >= game["tick"].as_u64());
    eventually("the bots have played", async || played(game.host.get("").await.ok()).then_some(())).await;
}

#[tokio::test]
async fn bots_outside_play_the_game_that_bots_inside_do_through_a_restart() {
    let mut server = TestServer::start().await;
    let inside = json!([{"name": "red", "bot": "raider"}, {"name": "blue", "bot": "expander"}]);
    let inside = server.create(minisec(json!({"mode": "turns"}), inside)).await;
    let outside = json!([{"name": "red"}, {"name": "blue", "open": true}]);
    let game = server.create(minisec(json!({"mode": "turns", "paused": true}), outside)).await;
    let proxy = Proxy::scripted(server.address, Vec::new()).await;
    let red = bot(&[&game.id, "--server", &proxy.url, "--bot", "raider", "--token", &game.player(0).token.unwrap()]);
    let blue = bot(&[&game.host.url_of(""), "--join-code", text(&game.created["join_code"]), "--name", "blue"]);
    for _ in 0..3 {
        until_all_have_played(&game).await;
        game.advance().await;
    }
    until_all_have_played(&game).await;
    server.restart().await;
    game.host.patch("clock", json!({"paused": false})).await.ok();

    let lines = [last_line(red).await, last_line(blue).await];
    let end = game.host.get("").await.ok();
    for (player, line) in lines.iter().enumerate() {
        assert_eq!(line.starts_with("Won: "), list(&end["result"]["winners"]).contains(&json!(player)), "{line}");
    }
    inside.host.get(format!("sync?until_tick={}&wait=60", TURNS + 1)).await.ok();
    let last = format!("ticks/{}", end["confirmed_tick"]);
    assert_eq!(game.host.get(&last).await.ok(), inside.host.get(&last).await.ok());

    assert_eq!(game.player(0).get("schedule").await.ok()["accepted"], end["confirmed_tick"], "one batch a turn");
    let writes: Vec<_> = proxy.requests().into_iter().filter(|request| !request.starts_with("GET")).collect();
    assert!(writes.iter().all(|request| request.contains("/edits ")));
    assert_eq!(writes.iter().filter(|request| request.contains(r#""type":"colonise""#)).count(), 1, "then by OrderID");
}

#[tokio::test]
async fn a_bot_plays_in_real_time_and_beats_a_player_who_does_nothing() {
    let mut server = TestServer::start().await;
    let clock = json!({"mode": "realtime", "tick_ms": 10, "paused": true});
    let game = server.create(minisec(clock, json!([{"name": "red"}, {"name": "blue"}]))).await;
    let red = bot(&[&game.host.url_of(""), "--token", &game.player(0).token.unwrap()]);
    let host = of(&game.host);
    let objects = host.objects(None, None).await.unwrap().objects;
    let home = objects.iter().find(|object| object.owner == Some(0) && object.kind == "planet").unwrap().id;
    for tick in 1..=15 {
        tokio::time::timeout(PATIENCE, host.until_confirmed(&[home], tick)).await.expect("no seal").unwrap();
        game.advance().await;
        if tick == 5 {
            server.restart().await;
        }
    }
    game.host.patch("clock", json!({"paused": false})).await.ok();
    assert!(last_line(red).await.starts_with("Won: "));
}

#[tokio::test]
async fn a_turn_that_an_error_interrupted_is_played_when_the_bot_is_asked_again() {
    let server = TestServer::start().await;
    let game = server.create(minisec(json!({"mode": "turns"}), json!([{"name": "red"}, {"name": "blue"}]))).await;
    // The view and the rules come first.
    let proxy = Proxy::scripted(server.address, vec![Fate::Pass, Fate::Pass, Fate::LoseRequest]).await;
    let client = Client::new(&proxy.url).unwrap().patience(Default::default());
    let seat = client.game(game.id.parse().unwrap(), game.player(0).token.unwrap());
    let mut bot = ordertick::client::Bot::new(seat, ordertick::rules::builtin(), "raider");
    bot.play().await.unwrap_err();
    assert_eq!(tokio::time::timeout(PATIENCE, bot.play()).await.unwrap().unwrap().unwrap().tick, 1);
}

#[tokio::test]
async fn a_bot_that_cannot_play_says_why() {
    let mut server = TestServer::start().await;
    let seats = json!([{"name": "red"}, {"name": "blue", "open": true}]);
    let (game, errands) = (server.create(minisec(json!({"mode": "turns"}), seats)).await, server.errands().await);
    let (url, code, token) = (game.host.url_of(""), text(&game.created["join_code"]), game.player(0).token.unwrap());
    let fails = async |args: &[&str], words: &str| {
        let output = output(bot(args)).await;
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    };
    fails(&[&url], "--token").await;
    fails(&[&url, "--token", &token, "--join-code", code], "cannot be used with").await;
    fails(&["nonsense", "--server", &server.url, "--token", &token], "its ID").await;
    fails(&[&url, "--token", "wrong"], "the token is not").await;
    fails(&[&url, "--join-code", "wrong"], "the join code is not").await;
    fails(&[&url, "--token", game.host.token.as_ref().unwrap()], "a player's token").await;
    fails(&[&errands.host.url_of(""), "--token", &errands.player(0).token.unwrap()], "has no bots").await;
    fails(&[&url, "--join-code", code, "--bot", "genius"], "expander, raider").await;
    assert_eq!(game.host.get("").await.ok()["players"][1]["open"], true, "a mistyped bot took the seat");

    let waiting = bot(&[&url, "--token", &token]);
    game.host.request("POST", "players/0/resign").await.ok();
    assert!(last_line(waiting).await.starts_with("Lost: "));
    server.stop().await;
    fails(&[&url, "--token", &token, "--patience", "0"], "cannot reach").await;
}
