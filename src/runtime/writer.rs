//! The one writer. Whatever came in during a commit makes up the next, so there is no timer, and batches grow with load.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::cell::Cell;
use super::outbox::{MAX_ROW_BYTES, Row};
use super::{Shared, unavailable};
use crate::store::{Append, Blob, BlobId, Effects, StoreError};

const MAX_COMMIT_GAMES: usize = 512;
const MAX_COMMIT_BYTES: usize = 1 << 20;

/// The games that have a row to write, in the order that they asked. None is here twice.
#[derive(Default)]
pub(super) struct Writer {
    queue: Mutex<VecDeque<Waiting>>,
    work: Notify,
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
            if let Effects::Inline(effects) = &append.effects {
                batch.bytes += effects.len();
            }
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
        let mut batch = Batch::default();
        loop {
            self.writer.fill(&mut batch);
            if batch.cells.is_empty() {
                self.writer.work.notified().await;
            } else {
                self.commit(&mut batch).await;
            }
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
