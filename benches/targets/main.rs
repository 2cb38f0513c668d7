//! Measures the real server, as a process on loopback, against its speed and memory targets. Linux only: CPU time and
//! memory come from `/proc`. Every load is bounded in time and count.
//!
//! `cargo bench --bench targets -- [PART]... [--runs N] [--postgres URL] [--chart FILE]`

mod boardgame;
mod games;
mod http;
mod inserts;
mod load;
mod memory;
mod realtime;
mod report;
mod scale;
mod server;
mod turns;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::report::Report;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Inserts,
    Boardgame,
    Scale,
    Turns,
    Realtime,
    Restart,
    Memory,
}

#[derive(Parser)]
struct Args {
    /// What to measure; everything by default.
    parts: Vec<Part>,
    /// Each figure is the median of this many runs.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=25))]
    runs: u64,
    /// An empty PostgreSQL database, to measure inserts on as well.
    #[arg(long)]
    postgres: Option<String>,
    /// Where to write an SVG chart of the results.
    #[arg(long)]
    chart: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let outcome = measure(Args::parse()).await;
    server::remove_files();
    outcome
}

async fn measure(Args { parts, runs, postgres, chart, .. }: Args) -> anyhow::Result<()> {
    let mut report = Report::default();
    for part in Part::value_variants().iter().filter(|part| parts.is_empty() || parts.contains(part)) {
        match part {
            Part::Inserts => inserts::measure(&mut report, runs, postgres.as_deref()).await?,
            Part::Boardgame => boardgame::measure(&mut report, runs).await?,
            Part::Scale => scale::measure(&mut report, runs).await?,
            Part::Turns => turns::measure(&mut report, runs).await?,
            Part::Realtime => realtime::measure(&mut report, runs).await?,
            Part::Restart => memory::restart(&mut report, runs).await?,
            Part::Memory => memory::measure(&mut report, runs).await?,
        }
    }
    if let Some(path) = chart {
        std::fs::write(path, report.chart())?;
    }
    Ok(())
}
