//! Snapshots, which bound the time to load a game and let its old effects and history go.

use std::sync::Arc;

use super::cell::Cell;
use super::outbox::MAX_ROW_BYTES;
use super::platform::Work;
use super::{Shared, unavailable};
use crate::game::{ArchiveChunk, Snapshot, Stream};
use crate::store::{Blob, BlobId, Chunk, Retention};
use crate::wire::Problem;

/// What a row costs to keep and to load, beyond its effects.
const ROW_OVERHEAD_BYTES: u64 = 64;
/// A journal shorter than this loads about as fast as any snapshot.
const WORTHWHILE_BYTES: u64 = 64 << 10;

/// How much journal a load would have to read.
pub(super) struct Backlog {
    journal_bytes: u64,
    snapshot_bytes: u64,
    /// One snapshot at a time.
    under_way: bool,
}

impl Backlog {
    pub fn after(snapshot: Blob) -> Self {
        Self { journal_bytes: 0, snapshot_bytes: snapshot.bytes, under_way: false }
    }

    pub fn add(&mut self, bytes: usize, new_row: bool) {
        self.journal_bytes += bytes as u64 + if new_row { ROW_OVERHEAD_BYTES } else { 0 };
    }

    /// Whether to [`take`] a snapshot now. Waiting for the last one's size keeps their cost in step with the journal's.
    pub fn start_if_over(&mut self, bytes: u64) -> bool {
        self.start_beyond(bytes.max(self.snapshot_bytes))
    }

    /// Whether to [`take`] a snapshot before the game leaves memory.
    pub fn start_if_worthwhile(&mut self) -> bool {
        self.start_beyond(WORTHWHILE_BYTES.max(self.snapshot_bytes / 2))
    }

    fn start_beyond(&mut self, bytes: u64) -> bool {
        let start = !self.under_way && self.journal_bytes > bytes;
        self.under_way |= start;
        start
    }
}

/// Stores a snapshot while the game goes on.
pub(super) async fn take(cell: Arc<Cell>) {
    if let Err(problem) = store(&cell).await {
        cell.close(&problem);
    }
}

async fn store(cell: &Cell) -> Result<(), Problem> {
    let shared = &cell.shared;
    let (snapshot, seq, tick) = begin(cell).await?;
    let mut head = Blob { id: BlobId { seq, attempt: shared.platform.random_id() }, pieces: 0, bytes: 0 };
    let mut pieces = Feed::new(snapshot.chunks());
    while let Some(piece) = pieces.next(shared, Iterator::next).await? {
        cell.outbox.lock().check_open()?;
        shared.add_piece(cell.claim.game, &mut head, piece).await.map_err(|error| shared.write_failed(error))?;
    }
    let mut archive = Feed::new(snapshot.archive());
    while let Some(chunks) = archive.next(shared, some_chunks).await? {
        cell.outbox.lock().check_open()?;
        let put = shared.store.put_archive(cell.claim.game, chunks, shared.platform.now());
        put.await.map_err(|error| shared.write_failed(error))?;
    }
    if !shared.store.set_head(cell.claim, head).await.map_err(|error| shared.write_failed(error))? {
        return Err(unavailable("the game has moved or is being reloaded"));
    }
    shared.metrics.snapshots.inc();
    if let Some(state) = cell.state.lock().await.as_mut() {
        state.game.archived(&snapshot);
    }
    // It may be the last to hold a whole world that has since been replaced.
    shared.platform.offload(Work::Storage, move || drop(snapshot)).await?;
    sweep(cell, head.id, tick).await?;
    if let Some(state) = cell.state.lock().await.as_mut() {
        state.backlog = Backlog { journal_bytes: state.backlog.journal_bytes, ..Backlog::after(head) };
    }
    Ok(())
}

/// Returns the game's state, the last journal row in it and its tick, once that row is durable.
async fn begin(cell: &Cell) -> Result<(Snapshot, u64, u64), Problem> {
    let (begun, durable) = {
        let mut guard = cell.state.lock().await;
        let state = guard.as_mut().ok_or_else(|| cell.why_closed())?;
        let mut outbox = cell.outbox.lock();
        outbox.check_open()?;
        state.backlog.journal_bytes = 0;
        ((state.game.snapshot(), outbox.cut(), state.game.tick()), outbox.barrier())
    };
    cell.confirm(durable).await.map(|()| begun)
}

async fn sweep(cell: &Cell, head: BlobId, tick: u64) -> Result<(), Problem> {
    let shared = &cell.shared;
    let retention = Retention {
        aged_stream: Stream::Replies.code(),
        written_since: shared.keys_since(),
        since_tick: tick.saturating_sub(shared.env.limits.history_ticks),
    };
    while shared.store.sweep(cell.claim.game, head, retention).await.map_err(|error| shared.write_failed(error))? {}
    Ok(())
}

pub(super) fn stored_chunk(ArchiveChunk { stream, first, last, tick, data }: ArchiveChunk) -> Chunk {
    Chunk { stream: stream.code(), first, last, tick, data }
}

/// Enough chunks for one write: most streams' are small.
fn some_chunks(archive: &mut impl Iterator<Item = ArchiveChunk>) -> Option<Vec<Chunk>> {
    let (mut chunks, mut bytes) = (Vec::new(), 0);
    while bytes < MAX_ROW_BYTES {
        let Some(chunk) = archive.next() else { break };
        bytes += chunk.data.len();
        chunks.push(stored_chunk(chunk));
    }
    Some(chunks).filter(|chunks| !chunks.is_empty())
}

/// An iterator that does its encoding on a thread, a step at a time, so that little is held encoded.
pub(super) struct Feed<I>(Option<I>);

impl<I: Send + 'static> Feed<I> {
    pub fn new(source: I) -> Self {
        Self(Some(source))
    }

    pub async fn next<T: Send + 'static>(
        &mut self,
        shared: &Shared,
        step: fn(&mut I) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let Some(mut source) = self.0.take() else { return Ok(None) };
        let step = move || step(&mut source).map(|item| (item, source));
        let (item, source) = shared.platform.offload(Work::Storage, step).await?.unzip();
        self.0 = source;
        Ok(item)
    }
}
