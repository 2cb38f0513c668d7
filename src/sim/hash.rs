//! The world's hash: objects, queued orders by content, progress and dice. It leaves out OrderIDs, Version#s,
//! revisions and estimates. Replay files hold it, so it can never change.

use xxhash_rust::xxh3::xxh3_128;

use super::{Slot, World};
use crate::orders::{ObjectId, Registry};

/// The sum of every slot's hash, so that a tick pays only for the slots that changed.
#[derive(Clone, Debug, Default)]
pub(super) struct HashSum {
    sum: u128,
    unhashed: imbl::Vector<ObjectId>,
}

impl HashSum {
    pub fn add(&mut self, id: ObjectId) {
        self.unhashed.push_back(id);
    }

    pub fn change(&mut self, slot: &mut Slot) {
        if let Some(old) = slot.hashed.take() {
            self.sum = self.sum.wrapping_sub(old);
            self.add(slot.object.id);
        }
    }
}

impl World {
    pub fn hash(&mut self) -> [u8; 32] {
        let mut buffer = Vec::new();
        for id in std::mem::take(&mut self.hash_sum.unhashed) {
            if let Some(slot) = self.slots.get_mut(&id.as_u128()).filter(|slot| slot.hashed.is_none()) {
                let hash = slot_hash(slot, &self.orders, &mut buffer);
                slot.hashed = Some(hash);
                self.hash_sum.sum = self.hash_sum.sum.wrapping_add(hash);
            }
        }
        self.hash_with(self.hash_sum.sum)
    }

    /// The same value as [`hash`](Self::hash), trusting nothing that was kept.
    pub fn hash_from_scratch(&self) -> [u8; 32] {
        let mut buffer = Vec::new();
        let hashes = self.slots.values().map(|slot| slot_hash(slot, &self.orders, &mut buffer));
        self.hash_with(hashes.fold(0, u128::wrapping_add))
    }

    fn hash_with(&self, sum: u128) -> [u8; 32] {
        let meta = &*self.meta;
        let covered = (self.tick, sum, meta.seed, &meta.created, meta.active, &meta.phase, &meta.globals, &meta.ending);
        *blake3::hash(&postcard::to_stdvec(&covered).unwrap_or_default()).as_bytes()
    }
}

fn slot_hash(slot: &Slot, orders: &Registry, buffer: &mut Vec<u8>) -> u128 {
    buffer.clear();
    // Writing to memory does not fail.
    let _ = postcard::to_io(&*slot.object, &mut *buffer);
    for (index, entry) in slot.queue.entries.iter().enumerate() {
        // The head's progress less the tick: the same however much of it has been banked.
        let progress = entry.worked.wrapping_sub(if index == 0 { slot.queue.working_since } else { 0 });
        buffer.extend(orders.get(entry.name.order_id).map_or(0, |order| order.content_hash).to_le_bytes());
        buffer.extend(progress.to_le_bytes());
        buffer.push(entry.repeat.into());
    }
    xxh3_128(buffer)
}
