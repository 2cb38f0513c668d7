//! Reading a game back: its snapshot, then every journal row since. No rules run and nothing is validated again.

use uuid::Uuid;

use super::Shared;
use super::platform::Work;
use super::snapshot::Backlog;
use crate::game::{Game, LoadError, Loader};
use crate::store::{Blob, Effects, StoreError, Summary};
use crate::wire::Problem;

/// How much is read before it is handed to a thread to decode.
const FEED_BYTES: usize = 1 << 20;

pub(super) struct Loaded {
    pub game: Game,
    pub last_seq: u64,
    pub backlog: Backlog,
    pub summary: Option<Summary>,
}

impl From<LoadError> for StoreError {
    fn from(error: LoadError) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// A loader, and the records that it has yet to be fed.
struct Reader<'a> {
    shared: &'a Shared,
    loader: Box<Loader>,
    records: Vec<Vec<u8>>,
    bytes: usize,
}

impl Reader<'_> {
    async fn add(mut self, record: Vec<u8>) -> Result<Self, StoreError> {
        self.bytes += record.len();
        if !record.is_empty() {
            self.records.push(record);
        }
        if self.bytes < FEED_BYTES {
            return Ok(self);
        }
        let shared = self.shared;
        Ok(Self { shared, loader: self.feed(Ok).await?, records: Vec::new(), bytes: 0 })
    }

    async fn feed<T: Send + 'static>(
        self,
        then: impl FnOnce(Box<Loader>) -> Result<T, LoadError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let Self { shared, mut loader, records, .. } = self;
        let work = move || {
            records.iter().try_for_each(|record| loader.feed(record))?;
            then(loader)
        };
        let panicked = |_: Problem| StoreError::Damaged("its records could not be decoded".into());
        Ok(shared.platform.offload(Work::Storage, work).await.map_err(panicked)??)
    }
}

impl Shared {
    pub(super) async fn load(&self, id: Uuid) -> Result<Loaded, StoreError> {
        let head = self.store.head(id).await?;
        let loader = Box::new(Loader::new(self.env.clone(), id, self.platform.random_bytes()));
        let mut reader = Reader { shared: self, loader, records: Vec::new(), bytes: 0 };
        for piece in 0..head.snapshot.pieces {
            reader = reader.add(self.store.piece(id, head.snapshot.id, piece).await?).await?;
        }
        let (mut last_seq, mut backlog) = (head.snapshot.id.seq, Backlog::after(head.snapshot));
        for (seq, effects) in self.store.journal(id, last_seq).await? {
            last_seq += 1;
            if seq != last_seq {
                return Err(StoreError::Damaged(format!("journal row {last_seq} is missing")));
            }
            let effects = match effects {
                Effects::Inline(effects) => effects,
                Effects::Pieces(blob) => self.assemble(id, blob).await?,
            };
            backlog.add(effects.len(), true);
            reader = reader.add(effects).await?;
        }
        let (now, up_since) = (self.platform.now(), self.membership.up_since());
        let game = reader.feed(move |loader| loader.finish(now, up_since)).await?;
        Ok(Loaded { game, last_seq, backlog, summary: head.summary })
    }

    async fn assemble(&self, id: Uuid, blob: Blob) -> Result<Vec<u8>, StoreError> {
        let mut effects = Vec::new();
        for piece in 0..blob.pieces {
            effects.extend(self.store.piece(id, blob.id, piece).await?);
        }
        Ok(effects)
    }
}
