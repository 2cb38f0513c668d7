//! The state of a game's world. Records are shared and immutable, so a copy costs nothing until one of the two changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use imbl::{OrdMap, OrdSet};
use serde::{Deserialize, Serialize};

use super::hash::HashSum;
use super::{Ending, Index, Object, Phase, Rules};
use crate::json::Doc;
use crate::orders::{Entry, ObjectId, Player, PlayerSet, Queue, Registry, Splice, Tick};

/// The limits that decide what an input does. They are part of the world, so that a replay meets the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub queue_entries: usize,
    pub objects: usize,
    pub object_bytes: usize,
}

impl Bounds {
    pub const NONE: Self = Self { queue_entries: usize::MAX, objects: usize::MAX, object_bytes: usize::MAX };
}

/// All of the world that is not an object, a queue or an order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Meta {
    pub players: usize,
    pub active: PlayerSet,
    pub phase: Option<Phase>,
    pub globals: Doc,
    pub ending: Option<Ending>,
    pub seed: [u8; 32],
    /// How many IDs each owner's stream has given.
    pub created: BTreeMap<Option<Player>, u64>,
    pub bounds: Bounds,
}

impl Meta {
    pub fn new(players: usize, seed: [u8; 32], bounds: Bounds) -> Self {
        let (active, globals, created) = (PlayerSet::first(players), Doc::default(), BTreeMap::new());
        Self { players, active, phase: None, globals, ending: None, seed, created, bounds }
    }
}

/// An object and its queue, with what is derived from them.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub object: Arc<Object>,
    pub queue: Arc<Queue>,
    /// A hash of the entries as clients see them, kept up by each splice.
    pub entries_sum: u64,
    keys: Option<Arc<[u128]>>,
    /// Its part of the world's hash; `None` if it has changed since that was last asked for.
    pub(super) hashed: Option<u128>,
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    /// The open tick: the one counter that everything else is told.
    pub tick: Tick,
    /// Numbers the change being made. Whoever publishes changes raises it.
    pub edition: u64,
    pub meta: Arc<Meta>,
    pub orders: Registry,
    /// By ID as a number, which is in the same order and quicker to compare.
    pub(super) slots: OrdMap<u128, Slot>,
    pub(super) hash_sum: HashSum,
    /// Every queue with entries, by the tick from which its head is due.
    waking: OrdSet<(Tick, ObjectId)>,
    /// For each (object, queue), how many times the queue's orders name the object.
    named_by: OrdMap<(ObjectId, ObjectId), usize>,
    filed: OrdSet<(u128, ObjectId)>,
    empty_queue: Arc<Queue>,
}

impl World {
    pub fn new(meta: Meta) -> Self {
        Self {
            tick: 1,
            edition: 1,
            meta: Arc::new(meta),
            orders: Registry::default(),
            slots: OrdMap::new(),
            hash_sum: HashSum::default(),
            waking: OrdSet::new(),
            named_by: OrdMap::new(),
            filed: OrdSet::new(),
            empty_queue: Arc::default(),
        }
    }

    pub fn slot(&self, id: ObjectId) -> Option<&Slot> {
        self.slots.get(&id.as_u128())
    }

    pub fn slots(&self) -> &OrdMap<u128, Slot> {
        &self.slots
    }

    /// The objects whose heads are due on or before `tick`, in the order of their IDs.
    pub fn due(&self, tick: Tick) -> Vec<ObjectId> {
        let mut due: Vec<_> = self.waking.range(..=(tick, ObjectId::max())).map(|(_, id)| *id).collect();
        due.sort_unstable();
        due
    }

    /// The objects whose queues hold an order that names `target`.
    pub fn naming(&self, target: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.named_by.range((target, ObjectId::nil())..=(target, ObjectId::max())).map(|((_, queue), _)| *queue)
    }

    pub fn filed_under(&self, key: u128) -> impl Iterator<Item = &Slot> {
        self.filed.range((key, ObjectId::nil())..=(key, ObjectId::max())).filter_map(|(_, id)| self.slot(*id))
    }

    /// Adds an object with an empty queue, or replaces one and keeps its queue.
    pub fn put_object(&mut self, object: Arc<Object>, index: &Index) {
        let id = object.id;
        let Some(slot) = self.slots.get_mut(&id.as_u128()) else {
            let mut slot = Slot { object, queue: self.empty_queue.clone(), entries_sum: 0, keys: None, hashed: None };
            refile(&mut self.filed, &mut slot, index);
            self.hash_sum.add(id);
            self.slots.insert(id.as_u128(), slot);
            return;
        };
        slot.object = object;
        refile(&mut self.filed, slot, index);
        self.hash_sum.change(slot);
    }

    /// `same_prefix` entries are known to be unchanged. Their orders must all be registered.
    pub fn put_queue(&mut self, id: ObjectId, queue: Queue, same_prefix: usize) {
        let Some(slot) = self.slots.get_mut(&id.as_u128()) else { return };
        let old = std::mem::replace(&mut slot.queue, Arc::new(queue));
        let new = slot.queue.clone();
        let Splice { removed, inserted } = Splice::between(&old.entries, &new.entries, same_prefix);
        let (less, more) = (link_sum(&old.entries, &removed), link_sum(&new.entries, &inserted));
        slot.entries_sum = slot.entries_sum.wrapping_sub(less).wrapping_add(more);
        self.hash_sum.change(slot);

        let waking = |queue: &Queue| (!queue.entries.is_empty()).then(|| (queue.wake.unwrap_or(Tick::MAX), id));
        if waking(&old) != waking(&new) {
            waking(&old).map(|key| self.waking.remove(&key));
            self.waking.extend(waking(&new));
        }
        self.count_names(id, &new.entries[inserted], 1);
        self.count_names(id, &old.entries[removed], -1);
    }

    pub fn remove(&mut self, id: ObjectId) {
        self.put_queue(id, Queue::default(), 0);
        if let Some(mut slot) = self.slots.remove(&id.as_u128()) {
            refile(&mut self.filed, &mut slot, &Index::default());
        }
    }

    /// Files every object as the rules say. The index is derived, so it is never stored or sent.
    pub fn reindex(&mut self, rules: &Rules) {
        for (id, slot) in self.slots.clone() {
            let index = rules.index(&slot.object).unwrap_or_default();
            if index.0 != slot.keys.as_deref().unwrap_or_default()
                && let Some(slot) = self.slots.get_mut(&id)
            {
                refile(&mut self.filed, slot, &index);
            }
        }
    }

    /// A world of only what `players` all know (everything, for nobody), with dice of its own. It shares its records
    /// with this one, and steps like it.
    pub fn known_to(&self, players: PlayerSet, rules: &Rules, seed: [u8; 32]) -> Self {
        let globals = if players.is_empty() { self.meta.globals.clone() } else { Doc::default() };
        let meta = Meta { seed, globals, created: BTreeMap::new(), ..Meta::clone(&self.meta) };
        let mut known = Self { tick: self.tick, edition: self.edition, orders: self.orders.clone(), ..Self::new(meta) };
        for slot in self.slots.values() {
            let Some(object) = slot.object.known_to(players) else { continue };
            let index = rules.index(&object).unwrap_or_default();
            known.put_object(object, &index);
            if slot.object.controllers().includes(players) && slot.queue.revision > 0 {
                known.put_queue(slot.object.id, Queue::clone(&slot.queue), 0);
            }
        }
        known
    }

    fn count_names(&mut self, queue: ObjectId, entries: &[Entry], step: isize) {
        let orders = entries.iter().filter_map(|entry| self.orders.order(entry.name.order_id));
        for (_, target) in orders.flat_map(|order| order.named_objects()) {
            match self.named_by.get(&(target, queue)).unwrap_or(&0).saturating_add_signed(step) {
                0 => self.named_by.remove(&(target, queue)),
                count => self.named_by.insert((target, queue), count),
            };
        }
    }
}

fn refile(filed: &mut OrdSet<(u128, ObjectId)>, slot: &mut Slot, index: &Index) {
    let (id, old, new) = (slot.object.id, slot.keys.as_deref().unwrap_or_default(), index.0.as_slice());
    if old == new {
        return;
    }
    for key in old.iter().filter(|key| !new.contains(key)) {
        filed.remove(&(*key, id));
    }
    filed.extend(new.iter().filter(|key| !old.contains(key)).map(|key| (*key, id)));
    slot.keys = (!new.is_empty()).then(|| new.into());
}

/// Each entry is hashed with the Version# before it, so the sum depends on their order, yet a splice changes only its
/// own terms and the next.
fn link_sum(entries: &[Entry], spliced: &Range<usize>) -> u64 {
    let link = |index: usize| {
        let Entry { name, repeat, worked, final_tick, .. } = entries[index];
        let before = index.checked_sub(1).map_or(0, |before| entries[before].name.version);
        let words = [name.order_id.0, name.version << 1 | u64::from(repeat), worked, final_tick.map_or(0, u64::from)];
        xxhash_rust::xxh3::xxh3_64_with_seed(words.map(u64::to_le_bytes).as_flattened(), before)
    };
    (spliced.start..entries.len().min(spliced.end + 1)).map(link).fold(0, u64::wrapping_add)
}
