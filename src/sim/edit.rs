//! Players' edits. Immediate, scheduled, replayed and predicted ones all go through [`Txn::edit`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::txn::Txn;
use super::{Object, Rules, Sight, Slot, World, guarded};
use crate::orders::{
    Draft, Entry, EntryName, ObjectId, OrderId, OrderType, ParamError, Place, Player, PlayerSet, QueueError, Tick,
    Value,
};

/// Well-formed edits, with every OrderID and Version# chosen, so that applying them draws nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Batch {
    pub player: Player,
    pub atomic: bool,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub object: ObjectId,
    pub if_revision: Option<u64>,
    pub op: Op,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Op {
    Insert {
        entry: EntryName,
        repeat: bool,
        place: Place,
    },
    Delete {
        entry: EntryName,
    },
    Reorder {
        entries: Vec<EntryName>,
    },
    Move {
        entry: EntryName,
        place: Place,
    },
    Replace {
        entry: EntryName,
        with: EntryName,
        repeat: Option<bool>,
    },
    /// Each item is a name to use if no entry is kept for it, and whether it repeats.
    Set {
        items: Vec<(EntryName, bool)>,
    },
    Control {
        name: String,
        value: Value,
    },
    /// Refused before it could run. It holds its place, so that results keep their indexes.
    Refused(Box<Refusal>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refusal {
    UnknownObject,
    NotController,
    UnknownOrder,
    BadParameters(ParamError),
    NotAllowed(String),
    RevisionMismatch,
    Queue(QueueError),
    /// A newer value won. It does not fail an atomic batch.
    Superseded,
    /// Another edit of its atomic batch failed.
    BatchFailed,
    Sealed,
    QuotaSpent,
    OrderTooLarge {
        limit: usize,
    },
    PlayerLeft,
    GameOver,
}

/// An entry as it stands in its queue.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedEntry {
    pub entry: Entry,
    pub working_since: Option<Tick>,
}

impl PlacedEntry {
    /// One that is not in a queue: not yet, or no longer.
    pub fn unplaced(name: EntryName, repeat: bool) -> Self {
        Self { entry: Entry { name, repeat, worked: 0, final_tick: None, added: 0 }, working_since: None }
    }

    pub fn at(slot: &Slot, index: usize) -> Self {
        Self { entry: slot.queue.entries[index], working_since: (index == 0).then_some(slot.queue.working_since) }
    }
}

/// What an edit left behind, as of the end of its batch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Applied {
    pub entry: Option<PlacedEntry>,
    pub entries: Option<Vec<PlacedEntry>>,
    /// `None` until the batch has run.
    pub revision: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BatchOutcome {
    pub results: Vec<Result<Applied, Refusal>>,
    /// If the batch failed whole, the edit that it failed at.
    pub failed: Option<usize>,
}

impl BatchOutcome {
    pub fn refused(batch: &Batch, refusal: &Refusal) -> Self {
        Self { results: vec![Err(refusal.clone()); batch.edits.len()], failed: Some(0) }
    }
}

/// The object, if `player` may read and edit its queue. A hidden object and a missing one are refused alike.
pub(crate) fn controlled(world: &World, player: Player, id: ObjectId) -> Result<&Slot, Refusal> {
    let slot = world.slot(id).filter(|slot| slot.object.is_seen_by(player)).ok_or(Refusal::UnknownObject)?;
    if slot.object.controllers().contains(player) { Ok(slot) } else { Err(Refusal::NotController) }
}

/// Whether `object` takes this type now.
pub(crate) fn takes(sight: &Sight, rules: &Rules, object: &Object, order_type: &OrderType) -> Result<(), Refusal> {
    let name = order_type.name();
    let excluding = sight.phase().filter(|phase| phase.order_types.iter().any(|only| !only.iter().any(|n| n == name)));
    let reason = if !order_type.fits(&object.kind) {
        format!("a `{}` does not take `{name}` orders", object.kind)
    } else if let Some(phase) = excluding {
        format!("`{name}` orders are not allowed in the phase `{}`", phase.name)
    } else if guarded(|| rules.ruleset.takes(sight, object, name)) != Ok(true) {
        format!("this object does not take `{name}` orders now")
    } else {
        return Ok(());
    };
    Err(Refusal::NotAllowed(reason))
}

/// Checks an order against the view of the player whose `sight` it is.
pub(crate) fn check_order(sight: &Sight, rules: &Rules, object: &Object, id: OrderId) -> Result<(), Refusal> {
    let order = sight.world.orders.order(id).ok_or(Refusal::UnknownOrder)?;
    takes(sight, rules, object, rules.order_type(order.name()).ok_or(Refusal::UnknownOrder)?)?;
    if let Some(parameter) = sight.unseen_parameter(order) {
        return Err(unseen(parameter));
    }
    let allowed = guarded(|| rules.ruleset.allows(sight, object, order));
    allowed.unwrap_or_else(|_| Err("the rules failed on this order".to_owned())).map_err(Refusal::NotAllowed)
}

fn unseen(parameter: &str) -> Refusal {
    Refusal::BadParameters(ParamError::new(parameter, "names no object that you can see"))
}

/// A batch's work so far. Nothing reaches the world until all of it has been tried.
struct Staged<'a> {
    sight: Sight<'a>,
    rules: &'a Rules,
    player: Player,
    drafts: BTreeMap<u128, Draft>,
}

impl Staged<'_> {
    fn stage(&mut self, edit: &Edit) -> Result<Applied, Refusal> {
        if let Op::Refused(refusal) = &edit.op {
            return Err(Refusal::clone(refusal));
        }
        let (sight, rules, world) = (self.sight, self.rules, self.sight.world);
        let slot = controlled(world, self.player, edit.object)?;
        if edit.if_revision.is_some_and(|revision| revision != slot.queue.revision) {
            return Err(Refusal::RevisionMismatch);
        }
        if let Op::Control { name, value } = &edit.op {
            let hidden = value.object().is_some_and(|id| !sight.sees(id));
            return if hidden { Err(unseen(name)) } else { Ok(Applied::default()) };
        }
        let draft = self.drafts.entry(edit.object.as_u128());
        let draft = draft.or_insert_with(|| Draft::new(&slot.queue, sight.tick(), world.edition));
        let check = |name: EntryName| check_order(&sight, rules, &slot.object, name.order_id);
        stage_op(draft, &edit.op, world.meta.bounds.queue_entries, check)
    }
}

fn stage_op(
    draft: &mut Draft,
    op: &Op,
    limit: usize,
    check: impl Fn(EntryName) -> Result<(), Refusal>,
) -> Result<Applied, Refusal> {
    let made = |name, repeat| Applied { entry: Some(PlacedEntry::unplaced(name, repeat)), ..Applied::default() };
    let applied = match *op {
        Op::Insert { entry, repeat, place } => {
            check(entry)?;
            draft.insert(entry, repeat, place, limit).map(|()| made(entry, repeat))
        }
        Op::Replace { entry, with, repeat } => {
            check(with)?;
            draft.replace(entry, with, repeat).map(|()| made(with, repeat.unwrap_or_default()))
        }
        Op::Delete { entry } => draft.delete(entry).map(|_| Applied::default()),
        Op::Move { entry, place } => draft.move_to(entry, place).map(|()| Applied::default()),
        Op::Reorder { ref entries } => draft.reorder(entries).map(|()| Applied::default()),
        Op::Set { ref items } if items.len() > limit => Err(QueueError::Full { limit }),
        Op::Set { ref items } => {
            let entries = draft.claim(items);
            let fresh = entries.iter().zip(items).filter(|(entry, (name, _))| entry.name == *name);
            fresh.map(|(entry, _)| entry.name).try_for_each(check)?;
            let listed = entries.iter().map(|entry| PlacedEntry::unplaced(entry.name, entry.repeat)).collect();
            draft.set(entries);
            Ok(Applied { entries: Some(listed), ..Applied::default() })
        }
        Op::Control { .. } | Op::Refused(_) => Ok(Applied::default()),
    };
    applied.map_err(Refusal::Queue)
}

impl Txn<'_> {
    /// Applies batches that are due together. Of the values that they give one control, the last wins.
    pub fn edit<'b>(&mut self, batches: impl Iterator<Item = &'b Batch>) {
        let mut winners: BTreeMap<(ObjectId, &str), (usize, usize)> = BTreeMap::new();
        for batch in batches {
            let at = self.outcome.batches.len();
            let outcome = self.edit_batch(batch);
            self.outcome.batches.push(outcome);
            for (index, edit) in batch.edits.iter().enumerate() {
                if let Op::Control { name, .. } = &edit.op
                    && self.outcome.batches[at].results[index].is_ok()
                    && let Some((batch, loser)) = winners.insert((edit.object, name), (at, index))
                {
                    self.outcome.batches[batch].results[loser] = Err(Refusal::Superseded);
                }
            }
        }
    }

    fn edit_batch(&mut self, batch: &Batch) -> BatchOutcome {
        if self.world.meta.ending.is_some() {
            return BatchOutcome::refused(batch, &Refusal::GameOver);
        }
        let sight = Sight::new(self.world, PlayerSet::only(batch.player), self.next);
        let mut staged = Staged { sight, rules: self.rules, player: batch.player, drafts: BTreeMap::new() };
        let mut results = Vec::with_capacity(batch.edits.len());
        for (index, edit) in batch.edits.iter().enumerate() {
            let result = staged.stage(edit);
            if batch.atomic && result.as_ref().is_err_and(|refusal| *refusal != Refusal::Superseded) {
                let mut results = BatchOutcome::refused(batch, &Refusal::BatchFailed).results;
                results[index] = result;
                return BatchOutcome { results, failed: Some(index) };
            }
            results.push(result.map_err(without_lists));
        }
        let drafts = staged.drafts;
        self.reserve(drafts.len());
        for (id, draft) in drafts {
            self.put_draft(ObjectId::from_u128(id), draft);
        }
        for (edit, _) in batch.edits.iter().zip(&results).filter(|(_, result)| result.is_ok()) {
            if let Op::Control { name, value } = &edit.op {
                // Staging found the object, and a control adds nothing that `update` checks.
                let _ = self.update(edit.object, |object| object.set_control(name, value.clone()));
            }
        }
        self.settle();
        for (edit, result) in batch.edits.iter().zip(&mut results) {
            if let (Ok(applied), Some(slot)) = (result, self.world.slot(edit.object)) {
                describe(applied, slot);
            }
        }
        BatchOutcome { results, failed: None }
    }
}

/// A result shows only its code, and a batch of mismatches must not hold a copy of the queue for each.
fn without_lists(mut refusal: Refusal) -> Refusal {
    if let Refusal::Queue(QueueError::ReorderMismatch { missing, extra, duplicate }) = &mut refusal {
        [*missing, *extra, *duplicate] = Default::default();
    }
    refusal
}

/// Fills in the revision, progress and estimates that the whole batch led to.
fn describe(applied: &mut Applied, slot: &Slot) {
    applied.revision = Some(slot.queue.revision);
    let entries = &slot.queue.entries;
    // An insert is usually near the end, and a `set` is usually left in its order.
    let find = |name: EntryName| entries.iter().rposition(|entry| entry.name == name);
    let listed = applied.entries.iter_mut().flatten().enumerate();
    for (likely, placed) in applied.entry.iter_mut().enumerate().chain(listed) {
        let name = placed.entry.name;
        let index = entries.get(likely).filter(|entry| entry.name == name).map(|_| likely).or_else(|| find(name));
        if let Some(index) = index {
            *placed = PlacedEntry::at(slot, index);
        }
    }
}
