//! `ordertick serve`, `new` and `completions`, as processes.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use tokio::io::{AsyncBufReadExt as _, BufReader};
use tokio::process::Command;
use tokio::time::timeout;

use crate::support::*;

const TOML_GAME: &str = include_str!("../../examples/errands.toml");

/// Standard output, or standard error if the command failed.
async fn run(command: &mut Command) -> Result<String, String> {
    let output = timeout(PATIENCE, command.output()).await.expect("the command does not end").unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn new(server: &TestServer, name: &str, content: impl AsRef<[u8]>) -> Command {
    fs::write(server.database.folder().join(name), content).unwrap();
    let mut command = ordertick();
    command.args(["new", name, "--server", &server.url]).env("ORDERTICK_ADMIN_TOKEN", ADMIN_TOKEN);
    command.current_dir(server.database.folder());
    command
}

/// Starts `ordertick serve` with no settings but a free port, and gives its URL.
async fn serve_in(folder: &Path) -> (tokio::process::Child, String) {
    let mut command = ordertick();
    command.arg("serve").env("ORDERTICK_LISTEN", "127.0.0.1:0").current_dir(folder);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let line = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().unwrap();
    (child, line.strip_prefix("listening on ").unwrap().to_owned())
}

#[tokio::test]
async fn serve_makes_an_admin_token_that_lasts_and_that_new_finds() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, url) = serve_in(folder.path()).await;
    let file = folder.path().join("ordertick.admin-token");
    let token = fs::read_to_string(&file).unwrap().trim().to_owned();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);

    fs::write(folder.path().join("game.json"), errands().to_string()).unwrap();
    let printed = run(ordertick().args(["new", "game.json", "--server", &url]).current_dir(&folder)).await.unwrap();
    let value = |label| printed.lines().find(|line| line.starts_with(label)).unwrap().split(' ').next_back().unwrap();
    assert_eq!(value("play as \"red\""), format!("{url}/#game={}&token={}", value("game"), value("player 0")));
    first.kill().await.unwrap();
    let log = String::from_utf8(first.wait_with_output().await.unwrap().stderr).unwrap();
    assert!(log.contains("ordertick.admin-token") && !log.contains(&token), "{log}");

    let (_second, url) = serve_in(folder.path()).await;
    let admin = Caller::admin(&url).with_token(&token).in_game(value("game"));
    assert_eq!(admin.get("").await.ok()["name"], "Errands");
    assert_eq!(admin.with_token(value("player 1 \"blue\"")).get("").await.ok()["you"]["player"], 1);
}

#[tokio::test]
async fn new_makes_the_same_game_from_json_and_toml_as_editors_save_them() {
    let server = TestServer::start().await;
    let describe = async |host: Caller| (host.get("objects").await.ok(), host.get("order-types").await.ok());
    let expected = describe(server.errands().await.host).await;
    for (name, text) in [("game.json", &*format!("{:#}", errands())), ("game.toml", TOML_GAME), ("game.txt", TOML_GAME)]
    {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let powershell = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for content in [text.into(), windows.into_bytes(), powershell] {
            let created: Value =
                serde_json::from_str(&run(new(&server, name, content).arg("--json")).await.unwrap()).unwrap();
            let host = server
                .in_game(created["game"]["id"].as_str().unwrap())
                .with_token(created["host_token"].as_str().unwrap());
            assert_eq!(describe(host).await, expected, "{name}");
        }
    }
}

#[tokio::test]
async fn new_names_the_line_or_the_field_at_fault() {
    let server = TestServer::start().await;
    for (name, content, cause) in [
        ("a.json", "{\n  \"name\": \"x\"\n  \"ruleset\": 1\n}".to_owned(), "line 3"),
        ("a.json", errands().to_string().replace("\"clock\"", "\"clok\""), "unknown field `clok`"),
        ("a.toml", "name = \"x\"\nruleset = declared\n".to_owned(), "line 2"),
        (
            "a.toml",
            TOML_GAME.replace("\"turns\"", "\"turns\"\nturn_seconds = \"long\""),
            "clock.turn_seconds: expected an integer",
        ),
        ("a.toml", TOML_GAME.replace("level = 1", "level = nan"), "options.objects[0].state.level"),
        ("a.toml", TOML_GAME.replace("owner = 1", "owner = 5"), "objects[2].owner"),
    ] {
        let error = run(&mut new(&server, name, content)).await.unwrap_err();
        assert!(error.contains(name) && error.contains(cause), "no `{cause}` in {error}");
    }
    let error = run(new(&server, "a.toml", TOML_GAME).args(["--admin-token", "wrong"])).await.unwrap_err();
    assert!(error.contains("refused the admin token"), "{error}");
    let error = run(new(&server, "a.toml", TOML_GAME).env_remove("ORDERTICK_ADMIN_TOKEN")).await.unwrap_err();
    assert!(error.contains("--admin-token"), "{error}");
    assert_eq!(server.get("/v1/games").await.ok()["games"], json!([]));
}

#[tokio::test]
async fn new_says_when_there_is_no_server() {
    let mut server = TestServer::start().await;
    server.stop().await;
    let error = run(&mut new(&server, "a.toml", TOML_GAME)).await.unwrap_err();
    assert!(error.contains(&server.url) && error.contains("ordertick serve"), "{error}");
}

#[tokio::test]
async fn serve_says_why_it_cannot_start() {
    let (server, folder) = (TestServer::start().await, tempfile::tempdir().unwrap());
    let taken = server.address.to_string();
    for (args, cause) in [
        (["--listen", &taken], "cannot listen on"),
        (["--listen", "6923"], "HOST:PORT"),
        (["--database", "mysql://games"], "sqlite://"),
        (["--admin-token", ""], "admin token"),
        (["--advertise", "node-1"], "advertised URL"),
        (["--rate-limit", "lots"], "--rate-limit"),
    ] {
        let mut command = ordertick();
        let error = run(command.arg("serve").env("ORDERTICK_LISTEN", "127.0.0.1:0").args(args).current_dir(&folder))
            .await
            .unwrap_err();
        assert!(error.contains(cause), "no `{cause}` in {error}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn the_fullest_log_is_json_without_tokens_and_sigterm_ends_it_cleanly() {
    let mut server = Process::start(&["--log-format", "json", "--log", "trace"]).await;
    let game = server.errands().await;
    let player = game.player(0).token.unwrap();
    game.append(0, "red yard", wait(1)).await;
    game.host.get(format!("/{player}")).await.expect(404);
    game.host.post("join", json!({"code": game.created["join_code"], "name": "green"})).await;
    let mut stream = game.host.anonymous().get(format!("stream?access_token={player}")).stream().await.unwrap();
    stream.next().await.unwrap();

    assert!(server.terminate().await.success());
    assert_eq!(stream.next().await, None);
    let log = server.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["route"] == "/v1/games/{game}/stream" && line["status"] == 200));
    for secret in [ADMIN_TOKEN, &player, &game.host.token.unwrap(), game.created["join_code"].as_str().unwrap()] {
        assert!(!log.contains(secret), "the log has {secret}");
    }
}

#[tokio::test]
async fn every_flag_of_serve_has_its_variable_and_help_shows_no_secret() {
    let mut command = ordertick();
    command
        .args(["serve", "--help"])
        .env("ORDERTICK_ADMIN_TOKEN", "s3cret")
        .env("ORDERTICK_DATABASE", "postgres://me:s3cret@db");
    let help = run(&mut command).await.unwrap();
    let flags: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next()).collect();
    assert!(flags.len() > 30 && !help.contains("s3cret"), "{help}");
    for flag in flags {
        assert!(
            help.contains(&format!("ORDERTICK_{}", flag.to_uppercase().replace('-', "_"))),
            "--{flag} has no variable"
        );
    }
}

#[tokio::test]
async fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(ordertick().args(["completions", shell])).await.unwrap().contains("rate-limit"), "{shell}");
    }
}
