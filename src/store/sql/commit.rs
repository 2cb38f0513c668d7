//! The group commit: one row for each of many games, in as few statements and pages as can be.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use sqlx::{AnyConnection, AssertSqlSafe, Executor};
use uuid::Uuid;

use super::{SqlStore, bytes, id, uuid};
use crate::store::seal::Place;
use crate::store::{Append, Effects, Summary};

const ROWS_PER_STATEMENT: usize = 64;
/// With fewer games than this, filing a row at once writes no more pages than filing it later.
const INBOX_MIN_GAMES: usize = 4;
/// Rows larger than this fill pages of their own anyway.
const INBOX_MAX_ROW_BYTES: usize = 1024;
/// Every load scans the inbox, and filing it holds up commits.
const INBOX_CAPACITY: usize = 2048;

pub(super) const FILE_INBOX: &str = "
    INSERT INTO journal (game, seq, data) SELECT game, seq, data FROM journal_inbox WHERE true ORDER BY game, seq
    ON CONFLICT DO NOTHING;
    DELETE FROM journal_inbox";

/// The text of each insert, by its number of rows less one.
pub(super) struct Inserts {
    journal: Vec<Arc<str>>,
    inbox: Vec<Arc<str>>,
}

impl Inserts {
    pub fn new(postgres: bool) -> Self {
        let all = |text: &dyn Fn(usize) -> String| (1..=ROWS_PER_STATEMENT).map(|rows| text(rows).into()).collect();
        if postgres {
            return Self { journal: all(&fenced_insert), inbox: Vec::new() };
        }
        let values = |rows| vec!["(?,?,?)"; rows].join(",");
        Self {
            journal: all(&|rows| format!("INSERT OR IGNORE INTO journal (game, seq, data) VALUES {}", values(rows))),
            inbox: all(&|rows| format!("INSERT INTO journal_inbox (game, seq, data) VALUES {}", values(rows))),
        }
    }
}

/// The share lock makes a takeover wait for this commit, or this commit see the takeover's epoch.
fn fenced_insert(rows: usize) -> String {
    let mut values = String::new();
    for n in (0..rows).map(|row| row * 4) {
        let _ = write!(values, "{}(${},${},${},${})", if n == 0 { "" } else { "," }, n + 1, n + 2, n + 3, n + 4);
    }
    format!(
        "INSERT INTO journal (game, seq, data)
         SELECT r.game, r.seq, r.data FROM (VALUES {values}) AS r (game, seq, data, epoch)
         JOIN games ON games.id = r.game AND games.epoch = r.epoch FOR SHARE OF games
         ON CONFLICT DO NOTHING RETURNING game"
    )
}

fn sealed(append: &Append) -> Vec<u8> {
    Place::Journal(append.claim.game, append.seq).seal_effects(&append.effects)
}

impl SqlStore {
    pub(super) async fn append(&self, db: &mut AnyConnection, appends: &[Append]) -> sqlx::Result<Vec<Uuid>> {
        let mut refused = Vec::new();
        let mut rows = Vec::with_capacity(appends.len());
        for append in appends {
            if self.target.is_postgres() || self.local_claims.holds(append.claim) {
                rows.push(append);
            } else {
                refused.push(append.claim.game);
            }
        }
        let file_inbox = self.inbox_rows.load(Ordering::Relaxed) >= INBOX_CAPACITY;
        let one_statement =
            !file_inbox && rows.len() <= ROWS_PER_STATEMENT && rows.iter().all(|row| row.summary.is_none());
        if !one_statement {
            db.execute(self.target.begin()).await?;
        }
        if file_inbox {
            db.execute(FILE_INBOX).await?;
            self.inbox_rows.store(0, Ordering::Relaxed);
        }
        for rows in rows.chunks(ROWS_PER_STATEMENT) {
            refused.extend(self.insert(db, rows).await?);
        }
        for row in rows {
            if let Some(summary) = row.summary.as_ref().filter(|_| !refused.contains(&row.claim.game)) {
                update_summary(db, row.claim.game, summary).await?;
            }
        }
        if !one_statement {
            db.execute("COMMIT").await?;
        }
        Ok(refused)
    }

    /// Returns the games whose rows did not go in.
    async fn insert(&self, db: &mut AnyConnection, rows: &[&Append]) -> sqlx::Result<Vec<Uuid>> {
        let postgres = self.target.is_postgres();
        let to_inbox = !postgres && suits_inbox(rows);
        let texts = if to_inbox { &self.inserts.inbox } else { &self.inserts.journal };
        let mut query = sqlx::query(AssertSqlSafe(texts[rows.len() - 1].clone()));
        for row in rows {
            query = query.bind(id(row.claim.game)).bind(row.seq as i64).bind(sealed(row));
            if postgres {
                query = query.bind(row.claim.epoch);
            }
        }
        if postgres {
            let stored = query.fetch_all(db).await?;
            let stored: Vec<Uuid> = stored.iter().map(|row| uuid(row, 0)).collect::<Result<_, _>>()?;
            return Ok(rows.iter().map(|row| row.claim.game).filter(|game| !stored.contains(game)).collect());
        }
        let stored = query.execute(&mut *db).await?.rows_affected();
        if to_inbox {
            self.inbox_rows.fetch_add(rows.len(), Ordering::Relaxed);
        }
        if stored == rows.len() as u64 { Ok(Vec::new()) } else { conflicts(db, rows).await }
    }
}

fn suits_inbox(rows: &[&Append]) -> bool {
    let size = |row: &&Append| match &row.effects {
        Effects::Inline(bytes) => bytes.len(),
        Effects::Pieces(_) => 0,
    };
    rows.len() >= INBOX_MIN_GAMES && rows.iter().map(size).sum::<usize>() <= rows.len() * INBOX_MAX_ROW_BYTES
}

async fn conflicts(db: &mut AnyConnection, rows: &[&Append]) -> sqlx::Result<Vec<Uuid>> {
    let mut games = Vec::new();
    for row in rows {
        let query = sqlx::query("SELECT data FROM journal WHERE game = $1 AND seq = $2");
        let found = query.bind(id(row.claim.game)).bind(row.seq as i64).fetch_one(&mut *db).await?;
        if bytes(&found, 0) != sealed(row) {
            games.push(row.claim.game);
        }
    }
    Ok(games)
}

async fn update_summary(db: &mut AnyConnection, game: Uuid, summary: &Summary) -> sqlx::Result<()> {
    sqlx::query("UPDATE games SET status = $2, wake_at = $3, listing = $4 WHERE id = $1")
        .bind(id(game))
        .bind(summary.status.as_str())
        .bind(summary.wake_at)
        .bind(Place::Listing(game).seal(summary.listing.clone()))
        .execute(db)
        .await
        .map(drop)
}
