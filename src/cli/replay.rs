//! `ordertick replay`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::json;
use crate::replay::{ReplayError, Replayer};
use crate::sim::Rulesets;

/// A line holds at most one of the host's requests, or one tick's inputs.
const MAX_LINE_BYTES: u64 = 1 << 30;
/// A shorter file is done before a bar could be read.
const LONG_FILE_BYTES: u64 = 256 << 10;

#[derive(clap::Args)]
pub(super) struct ReplayArgs {
    /// A file from `GET /v1/games/{game}/replay` or `ordertick selfplay`; `-` for standard input.
    file: PathBuf,
    /// Print the world after the setup and after each tick, as JSON Lines.
    #[arg(long)]
    states: bool,
    /// Print only what this player sees.
    #[arg(long, requires = "states", value_name = "N")]
    player: Option<u32>,
}

pub(super) fn run(args: &ReplayArgs, rulesets: Rulesets) -> Result<()> {
    let (input, progress) = open(&args.file).with_context(|| format!("can't read {}", args.file.display()))?;
    let checked = check(input, args, rulesets);
    progress.finish_and_clear();
    let summary = checked.with_context(|| args.file.display().to_string())?.finish();
    let summary = summary.with_context(|| args.file.display().to_string())?;
    let ending = summary.winners.map_or("unfinished".to_owned(), |winners| format!("winners {winners:?}"));
    let verdict = format!("{:?}: all {} ticks match; {ending}; hash {}", summary.name, summary.ticks, summary.hash);
    // With `--states`, standard output is for programs.
    Ok(if args.states { writeln!(io::stderr(), "{verdict}") } else { writeln!(io::stdout(), "{verdict}") }?)
}

fn open(path: &Path) -> Result<(Box<dyn BufRead>, ProgressBar)> {
    let (source, bytes): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let bytes = file.metadata()?.len();
        (Box::new(file), bytes)
    };
    let progress = if bytes < LONG_FILE_BYTES { ProgressBar::hidden() } else { ProgressBar::new(bytes) };
    progress.set_style(ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?);
    let mut input = BufReader::new(progress.wrap_read(source));
    // PowerShell's `>` saves UTF-16, which can't be split into lines as bytes.
    if matches!(input.fill_buf()?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        let mut bytes = Vec::new();
        input.take(MAX_LINE_BYTES).read_to_end(&mut bytes)?;
        return Ok((Box::new(io::Cursor::new(json::decode(&bytes)?.into_owned())), progress));
    }
    Ok((Box::new(input), progress))
}

fn check(mut input: impl BufRead, args: &ReplayArgs, rulesets: Rulesets) -> Result<Replayer> {
    let (mut replayer, mut output, mut line) = (Replayer::new(rulesets), BufWriter::new(io::stdout()), Vec::new());
    while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        if line.len() as u64 == MAX_LINE_BYTES {
            bail!(if replayer.players() == 0 {
                ReplayError::Foreign.to_string()
            } else {
                "a line is over 1 GiB".to_owned()
            });
        }
        if replayer.feed(&String::from_utf8_lossy(&line))?.is_some() && args.states {
            let players = replayer.players();
            ensure!(
                args.player.is_none_or(|player| (player as usize) < players),
                "its players are 0 to {}",
                players - 1
            );
            output.write_all(&serde_json::to_vec(&replayer.view(args.player))?)?;
            output.write_all(b"\n")?;
        }
        line.clear();
    }
    output.flush()?;
    Ok(replayer)
}
