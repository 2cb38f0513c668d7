//! What size costs: resident memory, and the time to restart.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::games::{Game, declared};
use crate::http::{bearer, request};
use crate::load;
use crate::report::{Report, Runs, Target};
use crate::server::{ADMIN_TOKEN, Server};

const BATCH: usize = 100;
const ENTRIES: usize = 1_000_000;
const IDLE_GAMES: usize = 10_000;
/// Time for a snapshot to finish, and for the allocator to give back what it freed.
const SETTLE: Duration = Duration::from_secs(4);

pub async fn restart(report: &mut Report, runs: u64) -> Result<()> {
    let mut ratios = Runs::default();
    for _ in 0..runs {
        let (few_ms, many_ms) = (restart_ms(100_000).await?, restart_ms(1_000_000).await?);
        ratios.add(many_ms / few_ms, format!("{many_ms:.0} ms; after 100,000, {few_ms:.0} ms"));
    }
    report.add("Restart after 1,000,000 edits", "×", Some(Target::at_most(2.0, 1.1)), ratios);
    Ok(())
}

pub async fn measure(report: &mut Report, runs: u64) -> Result<()> {
    let (mut per_entry, mut idle) = (Runs::default(), Runs::default());
    for _ in 0..runs {
        let server = Server::start(&[])?;
        let game = Game::with_queues(&server, 4000).await?;
        let before = settled_bytes(&server).await?;
        send_all(&server, ENTRIES / BATCH, |n, out| game.inserts(n, BATCH, out)).await?;
        let after = settled_bytes(&server).await?;
        ensure!(game.entries(&server).await? == ENTRIES, "not every entry landed");
        per_entry.add((after - before) / ENTRIES as f64, megabytes(after, before, "with empty queues"));

        let server = Server::start(&["--idle-seconds", "0.5"])?;
        let before = settled_bytes(&server).await?;
        let (body, admin) =
            (declared(10, 2, &json!({"mode": "turns", "turn_seconds": 86_400})).to_string(), bearer(ADMIN_TOKEN));
        send_all(&server, IDLE_GAMES, |_, out| request(out, "POST", "/v1/games", &admin, &body)).await?;
        let after = settled_bytes(&server).await?;
        ensure!(server.metric("ordertick_loaded_games").await? == 0, "the games are not idle yet");
        idle.add(after / before, megabytes(after, before, "with none"));
    }
    report.add("Memory for each of 1,000,000 entries", " bytes", Some(Target::at_most(150.0, 64.0)), per_entry);
    report.add("Memory with 10,000 idle games", "×", Some(Target::at_most(2.0, 1.2)), idle);
    Ok(())
}

/// From starting the process after a SIGKILL, to the first answer about the game.
async fn restart_ms(edits: usize) -> Result<f64> {
    let mut server = Server::start(&[])?;
    let game = Game::with_queues(&server, 10_000).await?;
    send_all(&server, edits / BATCH, |n, out| game.sets(n, BATCH, out)).await?;
    server.kill();
    let started = Instant::now();
    server.start_again()?;
    server.admin("GET", &game.path, &Value::Null).await?;
    let elapsed_ms = started.elapsed().as_secs_f64() * 1000.0;
    game.check_sets(&server, edits).await.map(|()| elapsed_ms)
}

async fn send_all(server: &Server, requests: usize, write: impl Fn(usize, &mut Vec<u8>)) -> Result<()> {
    let mut sent = 0;
    while sent < requests {
        sent += load::run(server, 8, requests - sent, |n, out| write(sent + n, out)).await?.count;
    }
    Ok(())
}

async fn settled_bytes(server: &Server) -> Result<f64> {
    tokio::time::sleep(SETTLE).await;
    server.resident_bytes()
}

fn megabytes(after: f64, before: f64, baseline: &str) -> String {
    format!("{:.1} MB; {:.1} MB {baseline}", after / 1e6, before / 1e6)
}
