//! `ordertick backup` and `ordertick restore`.

use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::Context as _;

use crate::server::DEFAULT_DATABASE;
use crate::store;

#[derive(clap::Args)]
pub(super) struct BackupArgs {
    /// The backup: a SQLite file, whichever database it is of.
    file: PathBuf,
    /// The server's database: sqlite://FILE or postgres://USER:PASSWORD@HOST/NAME.
    #[arg(long, env = "ORDERTICK_DATABASE", hide_env_values = true, default_value = DEFAULT_DATABASE)]
    #[arg(value_name = "URL")]
    database: String,
}

pub(super) async fn backup(BackupArgs { file, database }: BackupArgs) -> anyhow::Result<()> {
    let games = store::backup(&database, &file).await.context("no backup was made")?;
    Ok(writeln!(io::stdout(), "saved {} to {}", count(games), file.display())?)
}

pub(super) async fn restore(BackupArgs { file, database }: BackupArgs) -> anyhow::Result<()> {
    let games = store::restore(&file, &database).await.context("nothing was restored")?;
    Ok(writeln!(io::stdout(), "restored {} from {}", count(games), file.display())?)
}

fn count(games: u64) -> String {
    format!("{games} game{}", if games == 1 { "" } else { "s" })
}
