//! The client's own batches, from when they are sent until the view shows what they did.

use std::collections::BTreeMap;

use super::View;
use crate::game::Foreseen;
use crate::wire::{Batch, ClockMode, Edit, EditResult, Game, Receipt, ReceiptStatus};

/// As many as a server keeps pending by default. Beyond it the oldest is no longer predicted.
const CAPACITY: usize = 4096;

/// Names a batch that a [`Mirror`](super::Mirror) has been told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InputKey(u64);

#[derive(Clone, Debug)]
pub(super) struct Input {
    batch: Batch,
    /// The tick that was open, as far as the mirror knew, when it was sent.
    sent_in: u64,
    receipt: Option<Receipt>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Inputs {
    unseen: BTreeMap<InputKey, Input>,
    count: u64,
}

impl Inputs {
    pub fn add(&mut self, batch: Batch, sent_in: u64) -> InputKey {
        if self.unseen.len() >= CAPACITY {
            self.unseen.pop_first();
        }
        self.count += 1;
        self.unseen.insert(InputKey(self.count), Input { batch, sent_in, receipt: None });
        InputKey(self.count)
    }

    pub fn accept(&mut self, key: InputKey, receipt: &Receipt) {
        if let Some(input) = self.unseen.get_mut(&key) {
            input.receipt = Some(receipt.clone());
        }
    }

    pub fn remove(&mut self, key: InputKey) {
        self.unseen.remove(&key);
    }

    pub fn clear(&mut self) {
        self.unseen.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = &Input> {
        self.unseen.values()
    }

    /// Takes out those whose time has passed in this view.
    pub fn retire(&mut self, game: &Game, view: &View) -> Vec<Input> {
        // Batches that apply at once reach the view in order, so one that shows vouches for those before it, whose
        // controls it may have overwritten.
        let applied = self.unseen.iter().filter_map(|(key, input)| Some((*key, input.applied_in(game.tick)?)));
        let reached = applied.take_while(|(_, edits)| edits.iter().all(|edit| has_revision(view, edit)));
        let shown = reached.filter(|(_, edits)| raises_revision(edits) || shows_controls(view, edits));
        let last_shown = shown.last().map(|(key, _)| key);
        let is_past = |key: &InputKey, input: &mut Input| {
            input.last_tick(game) < game.tick || Some(*key) <= last_shown && input.applied_in(game.tick).is_some()
        };
        self.unseen.extract_if(.., is_past).map(|(_, input)| input).collect()
    }
}

impl Input {
    pub fn order_ids(&self) -> impl Iterator<Item = u64> {
        crate::game::order_ids(&self.batch.edits)
    }

    /// The last tick in which it can run.
    fn last_tick(&self, game: &Game) -> u64 {
        let latest = || self.batch.tick.unwrap_or(self.sent_in).saturating_add(game.clock.max_late.unwrap_or(0));
        self.receipt.as_ref().map_or_else(latest, |receipt| receipt.tick)
    }

    /// The edits that took effect, if it was applied at once in `tick`.
    fn applied_in(&self, tick: u64) -> Option<Vec<(&Edit, &EditResult)>> {
        let receipt = self.receipt.as_ref().filter(|it| it.status == ReceiptStatus::Applied && it.tick == tick)?;
        Some(self.batch.edits.iter().zip(&receipt.results).filter(|(_, result)| result.ok).collect())
    }
}

fn has_revision(view: &View, (edit, result): &(&Edit, &EditResult)) -> bool {
    view.queue(edit.object()).is_none_or(|queue| Some(queue.revision) >= result.revision)
}

fn raises_revision(edits: &[(&Edit, &EditResult)]) -> bool {
    edits.iter().any(|(edit, _)| matches!(edit, Edit::Insert(_) | Edit::Delete(_) | Edit::Replace(_)))
}

/// Controls have no revision to go by. One that someone else has set since is predicted until the turn ends.
fn shows_controls(view: &View, edits: &[(&Edit, &EditResult)]) -> bool {
    let set = edits.iter().filter_map(|(edit, _)| match edit {
        Edit::Control(edit) => Some(((edit.object, &edit.name), &edit.value)),
        _ => None,
    });
    set.collect::<BTreeMap<_, _>>().into_iter().all(|((object, name), value)| {
        let controls = view.object(object).and_then(|object| object.controls.as_ref());
        controls.is_none_or(|controls| controls.to_map().get(name) == Some(value))
    })
}

/// The inputs as the server will run them, in its order.
pub(super) fn foresee<'a>(inputs: impl Iterator<Item = &'a Input>, game: &Game) -> Vec<Foreseen<'a>> {
    let is_realtime = game.clock.mode == ClockMode::Realtime;
    let mut last = (game.tick, 0);
    let mut ranked: Vec<_> = inputs
        .map(|Input { batch, receipt, .. }| {
            let (runs_on, seq) = (receipt.as_ref().map(|receipt| receipt.tick), batch.seq.unwrap_or(0));
            // A batch that names no tick runs behind those sent before it.
            let rank = batch.tick.map_or(last.max((runs_on.unwrap_or(0), seq)), |tick| (tick, seq));
            last = last.max(rank);
            let results = receipt.as_ref().map_or(&[][..], |receipt| &receipt.results);
            (rank, Foreseen { runs_on: is_realtime.then(|| runs_on.unwrap_or(rank.0)), batch, results })
        })
        .collect();
    if is_realtime {
        ranked.sort_by_key(|(rank, _)| *rank);
    }
    ranked.into_iter().map(|(_, input)| input).collect()
}
