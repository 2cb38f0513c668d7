//! The stored form of a game: a sequence of records, each the effect of something and never the request for it. So
//! loading runs no rules and no validation. A snapshot is the same records, for everything at once.
//!
//! Records are positional (postcard). Add variants only at the end, and never change a type that one holds: the stored
//! fixtures fail if that happens.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::bucket::Bucket;
use super::clock::Clock;
use super::edits::{Scheduled, Target};
use super::history::Item;
use super::keys::UsedKey;
use super::roster::Roster;
use super::{Keyring, LoadError};
use crate::json::Doc;
use crate::orders::{Entry, NameSource, ObjectId, Order, OrderId, Player, PlayerSet, Queue, Splice, Tick};
use crate::schedule::{Rank, Schedule, Slot};
use crate::sim::{Meta, Object};
use crate::view::{Audience, Mark, Removal, Touch, ViewerState};

pub(crate) const FORMAT_VERSION: u8 = 1;

/// A chunk of a snapshot or of the archive ends with the record that takes it past this size.
pub(crate) const CHUNK_BYTES: usize = 120 << 10;

/// What never changes about a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Identity {
    pub name: String,
    pub ruleset: String,
    pub version: u32,
    /// Without those that only setup needed.
    pub options: Doc,
    /// Cursors are sealed with a key made from this.
    pub secret: [u8; 32],
}

/// The first record of a snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Start {
    pub identity: Arc<Identity>,
    pub meta: Arc<Meta>,
    pub roster: Arc<Roster>,
    pub keyring: Arc<Keyring>,
    pub clock: Clock,
    pub names: NameSource,
    pub generation: u64,
    pub tick: Tick,
    pub edition: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Record {
    Start(Box<Start>),
    Meta(Arc<Meta>),
    Roster(Arc<Roster>),
    Keyring(Arc<Keyring>),
    Clock(Clock),
    NamesDrawn(u64),
    Generation(u64),

    Order {
        id: OrderId,
        order: Arc<Order>,
        by: PlayerSet,
    },
    Object(Arc<Object>),
    Queue(QueueSplice),
    Removed(ObjectId),
    /// This tick ran, and its inputs left the schedules.
    Ticked(Tick),

    Touch(Touch),
    /// Closes an edition.
    Publish(Audience),
    Viewers(Vec<ViewerState>),
    Mark(Mark),
    Removal(Removal),

    Accepted {
        slot: Slot,
        bytes: usize,
        input: Scheduled,
    },
    Counted {
        player: Player,
        slot: Slot,
    },
    Schedule {
        player: Player,
        schedule: Box<Schedule<Scheduled>>,
    },
    Ran {
        target: Target,
        rank: Rank,
    },
    Floor {
        object: ObjectId,
        tick: Tick,
    },
    Quota {
        player: Player,
        bucket: Bucket,
    },
    Key(UsedKey),

    /// How many items of each stream are in the archive.
    Archived(Vec<u64>),
    Line(Item),
    Hash(Item),
    Reply(Item),
    Event {
        audience: Audience,
        item: Item,
    },
}

/// A queue, as its difference from the one before.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct QueueSplice {
    pub object: ObjectId,
    revision: u64,
    working_since: Tick,
    wake: Option<Tick>,
    pub start: usize,
    removed: usize,
    inserted: Vec<Entry>,
}

impl QueueSplice {
    pub fn new(object: ObjectId, queue: &Queue, splice: &Splice) -> Self {
        let Queue { revision, working_since, wake, .. } = *queue;
        let inserted = queue.entries[splice.inserted.clone()].to_vec();
        Self {
            object,
            revision,
            working_since,
            wake,
            start: splice.removed.start,
            removed: splice.removed.len(),
            inserted,
        }
    }

    /// `None` if it does not fit `base`.
    pub fn apply(&self, base: &Queue) -> Option<Queue> {
        let (before, after) =
            (base.entries.get(..self.start)?, base.entries.get(self.start.checked_add(self.removed)?..)?);
        let Self { revision, working_since, wake, .. } = *self;
        Some(Queue { revision, entries: [before, &self.inserted, after].concat(), working_since, wake })
    }
}

pub(super) fn encode(value: &impl Serialize, out: &mut Vec<u8>) {
    // Every stored type has a known length and writes to memory, so this does not fail.
    let _ = postcard::serialize_with_flavor(value, Appender(out));
}

/// postcard's own ways of appending take several times as long for each byte.
struct Appender<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Appender<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            // Most are small numbers, which are not worth a call to copy them.
            &[byte] => self.0.push(byte),
            bytes => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, LoadError> {
    postcard::from_bytes(bytes).map_err(LoadError::damaged)
}
