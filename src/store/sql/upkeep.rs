//! What SQLite needs done now and then. Inside a commit, either would hold up every game for many milliseconds.

use std::sync::atomic::{AtomicUsize, Ordering};

use sqlx::Executor;
use tokio::sync::Notify;

use super::{SqlStore, inbox};
use crate::store::Result;

/// How much of the log commits may fill before it is copied to the database.
const LOG_BYTES: usize = 4 << 20;
/// About what a commit logs beyond its rows: the rest of their pages, and the pages that lead to them.
const COMMIT_OVERHEAD_BYTES: usize = 12 << 10;
/// Large writes come one after another, so they stop to copy the log themselves.
const LARGE_WRITES_PER_CHECKPOINT: usize = 4;
/// If filing falls this far behind, commits go straight to the journal.
const MAX_UNFILED_BYTES: usize = 4 * inbox::CAPACITY_BYTES;

/// Counts the bytes written since some work last began, and says when it is due again.
#[derive(Default)]
struct Meter {
    bytes: AtomicUsize,
    due: Notify,
}

impl Meter {
    fn add(&self, bytes: usize, limit: usize) {
        let before = self.bytes.fetch_add(bytes, Ordering::Relaxed);
        if (before + 1..=before + bytes).contains(&limit) {
            self.due.notify_one();
        }
    }
}

#[derive(Default)]
pub(super) struct Upkeep {
    inbox: Meter,
    log: Meter,
    large_writes: AtomicUsize,
}

impl Upkeep {
    pub fn inbox_has_room(&self) -> bool {
        self.inbox.bytes.load(Ordering::Relaxed) < MAX_UNFILED_BYTES
    }

    pub fn count_commit(&self, bytes: usize, in_inbox: bool) {
        self.log.add(bytes + COMMIT_OVERHEAD_BYTES, LOG_BYTES);
        if in_inbox {
            self.inbox.add(bytes, inbox::CAPACITY_BYTES);
        }
    }

    pub fn file_soon(&self) {
        self.inbox.due.notify_one();
    }
}

impl SqlStore {
    pub(super) async fn keep_up(&self) {
        loop {
            tokio::select! {
                // Should it fail, the next write will say why, and the next filing makes up for it.
                () = self.upkeep.inbox.due.notified() => drop(self.file_inbox().await),
                () = self.upkeep.log.due.notified() => self.checkpoint().await,
            }
        }
    }

    pub(super) async fn file_inbox(&self) -> Result<()> {
        let filed_bytes = self.upkeep.inbox.bytes.swap(0, Ordering::Relaxed);
        let contents = self.reads.run(async |db| inbox::Contents::read(db).await).await?;
        for runs in contents.runs() {
            self.chore(async |db| runs.file(db).await).await?;
        }
        self.upkeep.count_commit(2 * filed_bytes, false);
        self.chore(async |db| contents.remove(db).await).await
    }

    pub(super) async fn after_large_write(&self) {
        let count = self.upkeep.large_writes.fetch_add(1, Ordering::Relaxed) + 1;
        if !self.target.is_postgres() && count.is_multiple_of(LARGE_WRITES_PER_CHECKPOINT) {
            self.checkpoint().await;
        }
    }

    /// The log starts over only once all of it is copied, and the database is flushed only by a pass that gets to the
    /// end. So the first pass copies, the second is short enough to catch up and flush, and the last, between two
    /// commits, finds next to nothing left.
    async fn checkpoint(&self) {
        let _turn = self.chore_turn.lock().await;
        self.upkeep.log.bytes.store(0, Ordering::Relaxed);
        for lane in [&self.chores, &self.chores, &self.commits] {
            // Should it fail, the next write will say why.
            let _ = lane.run(async |db| db.execute("PRAGMA wal_checkpoint(PASSIVE)").await).await;
        }
    }
}
