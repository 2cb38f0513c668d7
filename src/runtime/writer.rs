//! The one writer. Whatever came in during a commit makes up the next, so batches grow with load.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use super::cell::Cell;
use super::outbox::{MAX_ROW_BYTES, Row};
use super::{Shared, unavailable};
use crate::store::{Append, Blob, BlobId, Effects, StoreError};

const MAX_COMMIT_GAMES: usize = 512;
const MAX_COMMIT_BYTES: usize = 1 << 20;

/// A commit costs as much CPU as several changes. So once this many are under way at a time, the writer waits for as
/// many again, most of them from the callers that it has just answered.
const MIN_CROWD: usize = 8;
/// Beyond this many, little is saved, and the rest had better be worked on while the disk is busy.
const MAX_CROWD: usize = 32;
/// Timers round up, so the wait can be up to twice this.
const MAX_LINGER: Duration = Duration::from_millis(1);

/// The games that have a row to write, in the order that they asked. None is here twice.
#[derive(Default)]
pub(super) struct Writer {
    queue: Mutex<VecDeque<Waiting>>,
    work: Notify,
    /// The changes queued since the last commit began.
    changes: AtomicUsize,
    /// How many of them the writer is waiting for; 0 if it is not.
    awaited: AtomicUsize,
    gathered: Notify,
}

/// A game, with the row itself if its effects have already been stored as pieces.
type Waiting = (Arc<Cell>, Option<Box<Append>>);

#[derive(Default)]
struct Batch {
    cells: Vec<Arc<Cell>>,
    appends: Vec<Append>,
    bytes: usize,
}

impl Writer {
    pub fn enlist(&self, cell: Arc<Cell>) {
        self.push(cell, None);
    }

    pub fn count_change(&self) {
        if self.changes.fetch_add(1, Ordering::SeqCst) + 1 == self.awaited.load(Ordering::SeqCst) {
            self.gathered.notify_waiters();
        }
    }

    /// Waits a little for `crowd` changes, unless that is few or most are here, and returns how many there are.
    async fn gather(&self, crowd: usize) -> usize {
        if crowd >= MIN_CROWD && self.changes.load(Ordering::SeqCst) < crowd * 3 / 4 {
            let gathered = self.gathered.notified();
            self.awaited.store(crowd, Ordering::SeqCst);
            if self.changes.load(Ordering::SeqCst) < crowd {
                let _ = timeout(MAX_LINGER, gathered).await;
            }
            self.awaited.store(0, Ordering::SeqCst);
        }
        self.changes.swap(0, Ordering::SeqCst)
    }

    fn push(&self, cell: Arc<Cell>, staged: Option<Box<Append>>) {
        let mut queue = self.queue.lock();
        queue.push_back((cell, staged));
        if queue.len() == 1 {
            self.work.notify_one();
        }
    }

    pub fn clear(&self) {
        self.queue.lock().clear();
    }

    fn fill(&self, batch: &mut Batch) {
        while batch.cells.len() < MAX_COMMIT_GAMES && batch.bytes < MAX_COMMIT_BYTES {
            let Some((cell, staged)) = self.queue.lock().pop_front() else { return };
            let Some(append) = staged.map(|append| *append).or_else(|| next_append(&cell)) else { continue };
            batch.bytes += append.effects.inline_bytes();
            batch.cells.push(cell);
            batch.appends.push(append);
        }
    }
}

fn next_append(cell: &Arc<Cell>) -> Option<Append> {
    let row = cell.outbox.lock().take()?;
    if row.effects.len() > MAX_ROW_BYTES {
        cell.shared.platform.spawn(stage(cell.clone(), row));
        return None;
    }
    Some(Append { claim: cell.claim, seq: row.seq, effects: Effects::Inline(row.effects), summary: row.summary })
}

/// Stores a large row piece by piece, between other games' commits, and then queues the small row that names it.
async fn stage(cell: Arc<Cell>, row: Row) {
    let shared = cell.shared.clone();
    let mut blob = Blob { id: BlobId { seq: row.seq, attempt: shared.platform.random_id() }, pieces: 0, bytes: 0 };
    for piece in row.effects.chunks(MAX_ROW_BYTES) {
        if cell.outbox.lock().check_open().is_err() {
            return;
        }
        if let Err(error) = shared.add_piece(cell.claim.game, &mut blob, piece.to_vec()).await {
            return cell.close(&shared.write_failed(error));
        }
    }
    shared.metrics.journal_bytes.inc_by(blob.bytes);
    let append = Append { claim: cell.claim, seq: row.seq, effects: Effects::Pieces(blob), summary: row.summary };
    shared.writer.push(cell, Some(Box::new(append)));
}

impl Shared {
    pub(super) async fn add_piece(&self, game: uuid::Uuid, blob: &mut Blob, data: Vec<u8>) -> Result<(), StoreError> {
        blob.bytes += data.len() as u64;
        blob.pieces += 1;
        self.store.put_piece(game, blob.id, blob.pieces - 1, data).await
    }

    pub(super) async fn write(self: Arc<Self>) {
        let (writer, mut batch, mut crowd) = (&self.writer, Batch::default(), 0);
        loop {
            while writer.queue.lock().is_empty() {
                writer.work.notified().await;
            }
            let changes = writer.gather(crowd).await;
            writer.fill(&mut batch);
            if !batch.cells.is_empty() {
                self.commit(&mut batch).await;
            }
            crowd = MAX_CROWD.min(changes + writer.changes.load(Ordering::SeqCst));
        }
    }

    /// After a failure nobody knows what was stored, so those games are dropped, and read again when next wanted.
    async fn commit(&self, batch: &mut Batch) {
        let started = Instant::now();
        let outcome = self.store.commit(&batch.appends).await;
        self.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
        self.metrics.commit_games.observe(batch.cells.len() as f64);
        match outcome {
            Ok(refused) => {
                self.metrics.journal_bytes.inc_by(batch.bytes as u64);
                for cell in &batch.cells {
                    if refused.contains(&cell.claim.game) {
                        tracing::warn!(game = %cell.claim.game, "a commit was fenced off; dropping the game");
                        cell.close(&unavailable("the game has moved or is being reloaded"));
                    } else {
                        cell.stored();
                    }
                }
            }
            Err(error) => {
                self.metrics.commit_failures.inc();
                let problem = self.write_failed(error);
                batch.cells.iter().for_each(|cell| cell.close(&problem));
            }
        }
        if batch.appends.iter().any(|append| append.summary.is_some()) {
            self.listings_changed.notify_waiters();
        }
        batch.cells.clear();
        batch.appends.clear();
        batch.bytes = 0;
    }
}
