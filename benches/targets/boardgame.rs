//! Server CPU for an edit, against boardgame.io's for a move that does the same. Needs Node.js and npm.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};

use crate::inserts::{self, Shape};
use crate::report::{Report, Runs, Target};
use crate::server::Server;

const MATCHES: usize = 32;

pub async fn measure(report: &mut Report, runs: u64) -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/boardgame");
    if !folder.join("node_modules").exists() {
        output(Command::new("npm").args(["install", "--no-package-lock", "--ignore-scripts", "--silent"]), &folder)?;
    }
    let cases = [(100, "100", Target::at_least(15.0, 30.0)), (10_000, "10,000", Target::at_least(300.0, 600.0))];
    for (queues, name, target) in cases {
        let (server, mut ratios) = (Server::start(&[])?, Runs::default());
        for _ in 0..runs {
            let args = ["load.js".to_owned(), queues.to_string(), MATCHES.to_string()];
            let theirs_us: f64 = output(Command::new("node").args(args), &folder)?.trim().parse()?;
            let ours = inserts::run(&server, MATCHES, MATCHES, queues, Shape::Single).await?;
            ratios.add(theirs_us / ours.cpu_us, format!("{ours}; boardgame.io {theirs_us:.0} µs"));
        }
        report.add(&format!("Less CPU than boardgame.io, {name} queues"), "×", Some(target), ratios);
    }
    Ok(())
}

fn output(command: &mut Command, folder: &Path) -> Result<String> {
    let output = command.current_dir(folder).stderr(Stdio::inherit()).output().context("Node.js and npm are needed")?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
