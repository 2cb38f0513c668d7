//! One server and what can go wrong under it.

use std::time::Duration;

use super::load::Load;
use super::*;

/// `ORDERTICK_TEST_KILLS` sets the number of kills.
#[tokio::test]
async fn sigkill_under_load_loses_and_doubles_nothing() {
    let kills = std::env::var("ORDERTICK_TEST_KILLS").map_or(3, |kills| kills.parse().unwrap());
    let mut server = Process::start(&["--snapshot-bytes", "8000"]).await;
    let load = Load::start(&[Caller::clone(&server)], 6).await;
    for _ in 0..kills {
        load.advances().await;
        tokio::time::sleep(Duration::from_millis(rand::random_range(0..200))).await;
        server.restart().await;
    }
    load.verify(&server).await;
}

#[tokio::test]
async fn a_reply_lost_before_a_kill_and_a_turn_is_given_again() {
    let mut server = Process::start(&["--snapshot-bytes", "1"]).await;
    let game = server.errands().await;
    let insert = || game.player(0).post(game.queue_path("red yard"), json!({"order": wait(9)})).key("once");
    let first = insert().await.expect(201);
    // Enough that the reply leaves memory for the archive.
    while metric(&server, "snapshots_total").await == 0.0 {
        game.append(0, "red cart", wait(500)).await;
    }
    server.restart().await;
    game.advance().await;
    assert_eq!(insert().await.expect(201), first);
    assert_eq!(names(&game.queue("red yard").await), [name_of(&first)]);
}

#[tokio::test]
async fn a_change_larger_than_a_row_survives_a_kill() {
    let mut server = Process::start(&["--snapshot-bytes", "1000000000"]).await;
    let mut request = errands();
    let large = |n: usize| json!({"text": n.to_string().repeat(300_000)});
    for n in 0..3 {
        request["options"]["objects"][n]["state"] = large(n);
    }
    let game = server.create(request).await;
    let change = json!({"op": "update", "object": game.object("red cart"), "state": large(7)});
    game.host.post("world", json!({"changes": [change]})).await.ok();
    game.append(0, "red cart", wait(1)).await;
    let before = game.host.get("objects").await.ok();
    server.restart().await;
    assert!(game.host.get("objects").await.ok() == before);
    assert_eq!(names(&game.queue("red cart").await).len(), 1);
}

#[tokio::test]
async fn damage_stops_that_game_alone_and_by_name() {
    let damages = [
        ("UPDATE journal SET data = substr(data, 2) WHERE seq = 2 AND game", "journal row 2 fails its checksum"),
        ("DELETE FROM journal WHERE seq = 2 AND game", "journal row 2 is missing"),
        ("UPDATE pieces SET data = substr(data, 2) WHERE game", "fails its checksum"),
        ("DELETE FROM pieces WHERE game", "is missing"),
        ("UPDATE games SET head = listing WHERE id", "snapshot fails its checksum"),
    ];
    let mut server = TestServer::start().await;
    let mut games = Vec::new();
    for _ in 0..=damages.len() {
        let game = server.errands().await;
        for _ in 0..3 {
            game.append(0, "red yard", wait(1)).await;
        }
        games.push(game);
    }
    server.stop().await;
    for (game, (damage, _)) in games.iter().zip(damages) {
        sql(&server.database, &format!("{damage} = {}", literal(&server.database, game))).await;
    }
    server.restart().await;
    for (game, (_, cause)) in games.iter().zip(damages) {
        let problem = game.host.get("").await.problem_naming(503, "unavailable", cause);
        assert!(problem["detail"].as_str().unwrap().contains(&game.id));
        game.admin.delete("").await.expect(204);
        game.admin.get("").await.problem(404, "unknown_game");
    }
    assert_eq!(names(&games[damages.len()].queue("red yard").await).len(), 3);
    assert_eq!(server.get("/readyz").await.status, 200);
}

#[tokio::test]
async fn a_second_server_on_a_file_and_a_newer_database_are_refused() {
    let mut server = Process::on(Database::sqlite(), &[]).await;
    let url = server.database.url.clone();
    let refusal = async || {
        let args = ["serve", "--listen", "127.0.0.1:0", "--admin-token", ADMIN_TOKEN, "--database", &url];
        let output = ordertick().args(args).output().await.unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(refusal().await.contains("another server is using"));
    server.errands().await;
    server.kill().await;
    sql(&server.database, "UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1").await;
    assert!(refusal().await.contains("newer release"));
}

#[tokio::test]
async fn a_server_that_is_dropped_lets_go_of_its_database() {
    let database = Database::sqlite();
    let start = || ordertick::Server::builder().database(&database.url).admin_token(ADMIN_TOKEN).start();
    let server = start().await.unwrap();
    let request = axum::http::Request::post("/v1/games").header("authorization", format!("Bearer {ADMIN_TOKEN}"));
    // A running real-time game is in memory, with a timer and writes under way.
    let mut game = realtime_errands();
    game["clock"]["paused"] = json!(false);
    let created = tower::ServiceExt::oneshot(server.router(), request.body(game.to_string()).unwrap()).await;
    assert_eq!(created.unwrap().status(), 201);
    eventually("it ticks", async || sql(&database, "SELECT seq FROM journal").await).await;
    drop(server);
    eventually("another server starts", async || start().await.ok()).await.shutdown().await;
}

/// A limit on the size of its files stands in for a full disk: writes fail in the same place, and it needs no root.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_acknowledges_nothing_and_the_server_recovers_by_itself() {
    use tokio::io::{AsyncBufReadExt as _, BufReader};
    use tokio::process::Command;

    let database = Database::sqlite();
    let mut child = Command::new("sh")
        .args(["-c", r#"trap '' XFSZ; exec "$@""#, "sh", env!("CARGO_BIN_EXE_ordertick"), "serve"])
        .args(["--listen", "127.0.0.1:0", "--admin-token", ADMIN_TOKEN, "--database", &database.url])
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    let server = Caller::admin(line.strip_prefix("listening on ").unwrap());
    let limit = async |bytes: &str| {
        let args = [format!("--pid={}", child.id().unwrap()), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(args).status().await.unwrap().success());
    };
    let (game, timed) = (server.errands().await, server.errands().await);
    let kept = game.append(0, "red yard", wait(1)).await;
    set_deadline(&timed, 3).await;

    limit("0").await;
    let insert = || game.player(0).post(game.queue_path("red yard"), json!({"order": wait(2)})).key("k");
    insert().await.problem(503, "unavailable");
    server.post("/v1/games", errands()).await.problem(503, "unavailable");
    // The turn that the deadline runs cannot be stored either.
    until_metric(&server, "commit_failures_total", |failures| failures >= 2.0).await;
    assert_eq!((server.get("/readyz").await.status, server.get("/healthz").await.status), (503, 200));

    limit("unlimited").await;
    eventually("it is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    assert_eq!(names(&game.queue("red yard").await), [name_of(&kept)]);
    let retried = insert().await.expect(201);
    assert_eq!(names(&game.queue("red yard").await), [name_of(&kept), name_of(&retried)]);
    let after = timed.host.get("").await.ok();
    assert_eq!(after["tick"], 1, "an outage is downtime, so the deadline is put off");
    assert!(after["deadline"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap() > jiff::Timestamp::now());
}
