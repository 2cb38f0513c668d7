//! Clearing a queue of a faulted game.
//!
//! In real time the offending order may not be in its queue yet: it came with the tick that was rolled back, and is still
//! pending. So there, `clear_queues` also supersedes the edits to those objects that are due.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Game;
use super::record::Record;
use crate::orders::ObjectId;
use crate::sim::{Batch, Change, Op, Refusal};
use crate::wire::GameStatus;

/// The objects whose due edits lose.
#[derive(Default)]
pub(super) struct Cleared {
    all: bool,
    objects: BTreeSet<ObjectId>,
}

impl Cleared {
    /// Says whether that changed the batch.
    pub fn void(&self, batch: &mut Arc<Batch>) -> bool {
        let is_cleared = |object| self.all || self.objects.contains(&object);
        if !batch.edits.iter().any(|edit| is_cleared(edit.object)) {
            return false;
        }
        for edit in Arc::make_mut(batch).edits.iter_mut().filter(|edit| is_cleared(edit.object)) {
            edit.op = Op::Refused(Box::new(Refusal::Superseded));
        }
        true
    }
}

impl Game {
    /// Nothing, unless the game is faulted.
    pub(super) fn cleared_by(&self, changes: &[Change]) -> Cleared {
        let mut cleared = Cleared::default();
        for change in changes.iter().filter(|_| self.state.status() == GameStatus::Faulted) {
            match change {
                Change::ClearQueues { objects: None } => cleared.all = true,
                Change::ClearQueues { objects: Some(objects) } => cleared.objects.extend(objects),
                _ => {}
            }
        }
        cleared
    }

    pub(super) fn void_due_edits(&mut self, cleared: &Cleared) {
        let tick = self.tick();
        let mut records = Vec::new();
        for (player, schedule) in (0..).zip(&mut self.schedules) {
            let voided = schedule.due_mut(tick).map(|input| usize::from(cleared.void(&mut input.batch)));
            if voided.sum::<usize>() > 0 {
                records.push(Record::Schedule { player, schedule: Box::new(schedule.clone()) });
            }
        }
        records.iter().for_each(|record| self.write(record));
    }
}
