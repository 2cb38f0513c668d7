//! Where SQLite first puts a commit for many games: in one row, which writes a few pages and not some for each game.
//! Now and then the inbox is filed in the journal, as one run of rows for each game.

use std::collections::BTreeMap;

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Executor};
use uuid::Uuid;

use super::{ROWS_PER_STATEMENT, bytes, id, tuples};
use crate::store::Append;
use crate::store::seal::{self, Place, Sealed};

/// Every load searches the inbox, and filing it holds up commits.
pub(super) const CAPACITY_BYTES: usize = 1 << 20;
/// With fewer games than this, filing a row at once writes no more pages than filing it later.
const MIN_GAMES: usize = 4;
/// Rows larger than this fill pages of their own anyway.
const MAX_ROW_BYTES: usize = 2048;

/// A game, a row's number, and where that row ends in `data`. The width is fixed so that damage to one stays there.
const LABEL_BYTES: usize = 16 + 8 + 4;

pub(super) fn suits(rows: &[&Append]) -> bool {
    rows.len() >= MIN_GAMES
        && rows.iter().map(|row| row.effects.inline_bytes()).sum::<usize>() <= rows.len() * MAX_ROW_BYTES
}

/// Returns the bytes added.
pub(super) async fn put(db: &mut AnyConnection, rows: &[&Append]) -> sqlx::Result<usize> {
    let mut labels = Vec::with_capacity(rows.len() * LABEL_BYTES);
    let mut data = Vec::with_capacity(rows.iter().map(|row| seal::sealed_bytes(&row.effects)).sum());
    for row in rows {
        Place::Journal(row.claim.game, row.seq).seal_effects(&row.effects, &mut data);
        labels.extend_from_slice(row.claim.game.as_bytes());
        labels.extend_from_slice(&row.seq.to_le_bytes());
        labels.extend_from_slice(&(data.len() as u32).to_le_bytes());
    }
    let size = labels.len() + data.len();
    sqlx::query("INSERT INTO journal_inbox (labels, data) VALUES ($1, $2)").bind(labels).bind(data).execute(db).await?;
    Ok(size)
}

pub(super) async fn size(db: &mut AnyConnection) -> sqlx::Result<usize> {
    let text = "SELECT coalesce(sum(length(labels) + length(data)), 0) FROM journal_inbox";
    sqlx::query_scalar(text).fetch_one(db).await.map(|bytes: i64| bytes as usize)
}

/// The rows of one commit, still sealed. One whose label is damaged comes out wrong, and so fails its checksum.
pub(super) fn unpack<'a>(labels: &'a [u8], data: &'a [u8]) -> impl Iterator<Item = (Uuid, Sealed<'a>)> {
    let mut start = 0;
    labels.chunks_exact(LABEL_BYTES).filter_map(move |label| {
        let (game, rest) = label.split_first_chunk()?;
        let (seq, end) = (u64::from_le_bytes(*rest.first_chunk()?), u32::from_le_bytes(*rest.last_chunk()?) as usize);
        let value = data.get(std::mem::replace(&mut start, end)..end).unwrap_or_default();
        Some((Uuid::from_bytes(*game), Sealed { seq, value }))
    })
}

/// Moves everything to the journal, unopened, so that one game's damage cannot stop it. Call it in a transaction.
pub(super) async fn file(db: &mut AnyConnection) -> sqlx::Result<()> {
    let columns = |row: AnyRow| (bytes(&row, 0), bytes(&row, 1));
    let commits = sqlx::query("SELECT labels, data FROM journal_inbox").map(columns).fetch_all(&mut *db).await?;
    let mut runs: BTreeMap<Uuid, Vec<Sealed<'_>>> = BTreeMap::new();
    for (game, row) in commits.iter().flat_map(|(labels, data)| unpack(labels, data)) {
        runs.entry(game).or_default().push(row);
    }
    let runs: Vec<_> = runs.into_iter().collect();
    for runs in runs.chunks(ROWS_PER_STATEMENT) {
        let text =
            format!("INSERT INTO journal (game, seq, data) VALUES {} ON CONFLICT DO NOTHING", tuples(runs.len(), 3));
        let mut query = sqlx::query(sqlx::AssertSqlSafe(text));
        for (game, run) in runs {
            // Under its last number, so that it stays for as long as any of its rows is needed.
            let last = run.iter().map(|row| row.seq as i64).max().unwrap_or_default();
            query = query.bind(id(*game)).bind(last).bind(Place::Journal(*game, last as u64).seal_run(run));
        }
        query.execute(&mut *db).await?;
    }
    db.execute("DELETE FROM journal_inbox").await.map(drop)
}
