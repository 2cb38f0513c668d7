//! Many real-time games at once: how long after it was due each tick reaches each player's stream.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::games::{Game, declared, text};
use crate::http::{Connection, number_after, request};
use crate::load;
use crate::report::{Report, Runs, Target, percentile};
use crate::server::Server;

const GAMES: usize = 200;
const PLAYERS: usize = 4;
const TICK_MS: f64 = 50.0;
const INPUT_PERIOD: Duration = Duration::from_millis(200);
const WARM_UP: Duration = Duration::from_secs(2);
const INPUTS: u32 = 35;

struct Seat<'a> {
    server: &'a Server,
    game: &'a Game,
    player: usize,
    start: Instant,
}

pub async fn measure(report: &mut Report, runs: u64) -> Result<()> {
    let mut lateness = Runs::default();
    for _ in 0..runs {
        let (server, mut games) = (Server::start(&[])?, Vec::new());
        for _ in 0..GAMES {
            let clock = json!({"mode": "realtime", "tick_ms": TICK_MS});
            let mut game = Game::create(&server, &declared(PLAYERS, PLAYERS, &clock)).await?;
            let mut objects = game.sync(&server, "objects").await?;
            objects.sort_by_key(|object| object["owner"].as_u64());
            game.objects = objects.iter().map(|object| text(&object["id"])).collect();
            games.push(game);
        }
        let (server, start, cpu) = (&server, Instant::now(), server.cpu()?);
        let seats = games.iter().flat_map(|game| (0..PLAYERS).map(move |player| Seat { server, game, player, start }));
        let seats: Vec<_> = seats.collect();
        let inputs =
            seats.iter().zip(0..).map(|(seat, index)| seat.send_inputs(INPUT_PERIOD * index / seats.len() as u32));
        let (late_ms, _) = tokio::try_join!(load::all(seats.iter().map(Seat::follow)), load::all(inputs))?;
        let cores = (server.cpu()? - cpu).as_secs_f64() / start.elapsed().as_secs_f64();
        tokio::time::sleep(INPUT_PERIOD).await;
        for seat in &seats {
            seat.check_inputs().await?;
        }
        let late_ms = late_ms.concat();
        let (median, p99) = (percentile(late_ms.clone(), 50), percentile(late_ms, 99));
        lateness.add(p99 / TICK_MS, format!("{p99:.1} ms, median {median:.1} ms; the server uses {cores:.2} cores"));
    }
    report.add("p99 lateness of a tick, 200 games at 20 Hz", " ticks", Some(Target::at_most(1.0, 0.2)), lateness);
    Ok(())
}

impl Seat<'_> {
    async fn send_inputs(&self, offset: Duration) -> Result<()> {
        let (game, mut connection) = (self.game, Connection::open(self.server.address).await?);
        for input in 0..INPUTS {
            let order = json!({"type": "go", "params": {"to": input % 8}});
            let batch = json!({"edits": [{"op": "insert", "object": game.objects[self.player], "order": order}]});
            let mut bytes = Vec::new();
            request(
                &mut bytes,
                "POST",
                &format!("{}/edits", game.path),
                &game.players[self.player],
                &batch.to_string(),
            );
            tokio::time::sleep_until((self.start + offset + INPUT_PERIOD * input).into()).await;
            connection.send(&bytes).await?;
        }
        Ok(())
    }

    /// The lateness of every tick after the warm-up. One that a reply passed over arrived with that reply.
    async fn follow(&self) -> Result<Vec<f64>> {
        let mut stream = Connection::open(self.server.address).await?.stream;
        let mut buffer = Vec::new();
        request(&mut buffer, "GET", &format!("{}/stream", self.game.path), &self.game.players[self.player], "");
        stream.write_all(&std::mem::take(&mut buffer)).await?;
        let (mut arrivals, mut seen, mut origin_ms) = (Vec::new(), 0, f64::MAX);
        while self.start.elapsed() < INPUT_PERIOD * INPUTS {
            buffer.reserve(1 << 13);
            ensure!(stream.read_buf(&mut buffer).await? > 0, "a stream ended");
            let now = self.start.elapsed();
            while let Some(end) = memchr::memchr(b'\n', &buffer) {
                let line = &buffer[..end];
                if let Some(tick) = line.starts_with(b"data").then(|| number_after(line, b"\"tick\":")).flatten() {
                    let offset_ms = |tick| now.as_secs_f64() * 1000.0 - tick as f64 * TICK_MS;
                    if now > WARM_UP {
                        // The reply that was least delayed shows when the game's ticks are due.
                        origin_ms = origin_ms
                            .min(offset_ms(tick) - number_after(line, b"\"elapsed_ms\":").context("no clock")? as f64);
                        arrivals.extend((seen + 1..=tick).map(offset_ms));
                    }
                    seen = tick;
                }
                buffer.drain(..=end);
            }
        }
        ensure!(!arrivals.is_empty(), "no tick arrived");
        Ok(arrivals.into_iter().map(|offset_ms| offset_ms - origin_ms).collect())
    }

    async fn check_inputs(&self) -> Result<()> {
        let path = format!("{}/events", self.game.path);
        let events = self.server.call("GET", &path, &self.game.players[self.player], &Value::Null).await?;
        let applied = crate::games::list(&events, "events").filter(|event| event["kind"] == "input_applied").count();
        ensure!(applied == INPUTS as usize, "{INPUTS} inputs were sent, but {applied} applied");
        Ok(())
    }
}
