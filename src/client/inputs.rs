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
        self.unseen.extract_if(.., |_, input| input.is_past(game, view)).map(|(_, input)| input).collect()
    }
}

impl Input {
    pub fn order_ids(&self) -> impl Iterator<Item = u64> {
        crate::game::order_ids(&self.batch.edits)
    }

    fn is_past(&self, game: &Game, view: &View) -> bool {
        match &self.receipt {
            Some(receipt) if receipt.status == ReceiptStatus::Applied && receipt.tick == game.tick => {
                is_shown(&self.batch.edits, &receipt.results, view)
            }
            Some(receipt) => receipt.tick < game.tick,
            // It may yet run late, but no later than this.
            None => {
                self.batch.tick.unwrap_or(self.sent_in).saturating_add(game.clock.max_late.unwrap_or(0)) < game.tick
            }
        }
    }
}

/// A batch reaches a view whole, so any one of its effects shows that it has. Controls have no revision to go by.
fn is_shown(edits: &[Edit], results: &[EditResult], view: &View) -> bool {
    let applied = || edits.iter().zip(results).filter(|(_, result)| result.ok);
    let reached = |(edit, result): (&Edit, &EditResult)| {
        view.queue(edit.object()).is_none_or(|queue| Some(queue.revision) >= result.revision)
    };
    let held = |(edit, _): (&Edit, _)| match (edit, view.object(edit.object()).and_then(|it| it.controls.as_ref())) {
        (Edit::Control(edit), Some(controls)) => controls.to_map().get(&edit.name) == Some(&edit.value),
        _ => true,
    };
    applied().all(reached) && applied().any(held) || applied().next().is_none()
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
