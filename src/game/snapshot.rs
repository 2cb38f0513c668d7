//! A whole game as records. Taking a snapshot shares the state; the work is in reading it, which stalls nobody.

use super::bucket::Bucket;
use super::edits::{Ran, Scheduled};
use super::keys::UsedKey;
use super::record::{CHUNK_BYTES, QueueSplice, Record, Start, encode};
use super::{ArchiveChunk, Frame, Game};
use crate::orders::{NameSource, Splice};
use crate::schedule::Schedule;
use crate::sim::Slot;

#[derive(Clone)]
pub(crate) struct Snapshot {
    state: Frame,
    names: NameSource,
    generation: u64,
    schedules: Vec<Schedule<Scheduled>>,
    quotas: Vec<Bucket>,
    ran: Ran,
    keys: Vec<imbl::Vector<UsedKey>>,
}

impl Game {
    /// It stands for everything journaled so far.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            state: self.state.clone(),
            names: self.names.clone(),
            generation: self.generation,
            schedules: self.schedules.clone(),
            quotas: self.quotas.clone(),
            ran: self.ran.clone(),
            keys: self.keys.all(),
        }
    }

    /// Says that a snapshot and its archive chunks are stored, so that their history can leave memory.
    pub fn archived(&mut self, snapshot: &Snapshot) {
        self.shared = None;
        self.state.history.archived(&snapshot.state.history.counts());
    }
}

impl Snapshot {
    pub fn chunks(&self) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
        let mut records = self.clone().into_records().peekable();
        std::iter::from_fn(move || {
            records.peek()?;
            let mut chunk = Vec::new();
            while let Some(record) = records.next_if(|_| chunk.len() < CHUNK_BYTES) {
                encode(&record, &mut chunk);
            }
            Some(chunk)
        })
    }

    /// The history since the last snapshot, which the chunks leave out.
    pub fn archive(&self) -> impl Iterator<Item = ArchiveChunk> + Send + use<> {
        self.state.history.clone().into_chunks(self.state.players(), self.state.tick())
    }

    fn into_records(self) -> impl Iterator<Item = Record> + Send {
        let Self { state, names, generation, schedules, quotas, ran, keys } = self;
        let Frame { identity, roster, keyring, clock, world, stamps, history, floors, .. } = state;
        let (meta, tick, edition, clock) = (world.meta.clone(), world.tick, world.edition, clock.lasting());
        let start = Start { identity, meta, roster, keyring, clock, names, generation, tick, edition };
        let slots = world.slots().clone().into_iter().flat_map(slot_records);
        [Record::Start(Box::new(start)), Record::Viewers(stamps.viewers.clone()), Record::Archived(history.counts())]
            .into_iter()
            .chain((0..).zip(schedules).map(|(player, it)| Record::Schedule { player, schedule: Box::new(it) }))
            .chain((0..).zip(quotas).map(|(player, bucket)| Record::Quota { player, bucket }))
            .chain(world.orders.into_orders().map(|(id, it)| Record::Order { id, order: it.order, by: it.by }))
            .chain(slots)
            .chain(stamps.removals.clone().into_iter().map(Record::Removal))
            .chain(stamps.into_marks().map(Record::Mark))
            .chain(floors.into_iter().map(|(object, tick)| Record::Floor { object, tick }))
            .chain(ran.into_iter().map(|(target, rank)| Record::Ran { target, rank }))
            .chain(keys.into_iter().flatten().map(Record::Key))
    }
}

fn slot_records((_, slot): (u128, Slot)) -> impl Iterator<Item = Record> {
    let whole = Splice { removed: 0..0, inserted: 0..slot.queue.entries.len() };
    let queue = (slot.queue.revision > 0).then(|| Record::Queue(QueueSplice::new(slot.object.id, &slot.queue, &whole)));
    std::iter::once(Record::Object(slot.object)).chain(queue)
}
