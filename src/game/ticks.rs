//! When the open tick runs, and running it. A command or a wake runs at most one.

use std::sync::Arc;

use super::clock::MAX_LATE;
use super::history::{Hex, Item};
use super::record::Record;
use super::roster::Stage;
use super::{Game, Line, Millis};
use crate::orders::{PlayerSet, Tick};
use crate::sim::{self, Change, Input, Reason, StepError, TickInput};
use crate::wire::{self, GameStatus, Problem};

/// How often what only the recent past needs is thrown away.
const SWEEP_TICKS: Tick = 256;

impl Game {
    /// When [`wake`](Self::wake) next has something to do.
    pub fn next_wake(&self) -> Option<Millis> {
        match self.state.status() {
            GameStatus::Running if self.all_are_ready() => Some(0),
            GameStatus::Running => self.state.clock.due(),
            _ => None,
        }
    }

    pub fn wake(&mut self, now: Millis) {
        let Some(due) = self.next_wake().filter(|due| *due <= now) else { return };
        self.shared = None;
        self.report.lateness_ms = (due > 0).then(|| now.abs_diff(due));
        self.end_turn(now);
        self.publish();
    }

    pub(super) fn is_ticking(&self) -> bool {
        self.next_wake().is_some() && (self.state.clock.is_realtime() || self.all_are_ready())
    }

    /// Follows up a command: the game may start, bots may move, and the turn may be complete.
    pub(super) fn proceed(&mut self, now: Millis) {
        self.prepare_tick(now);
        if self.state.status() == GameStatus::Running && self.all_are_ready() {
            self.end_turn(now);
        }
    }

    /// All of [`proceed`](Self::proceed) but running the turn.
    pub(super) fn prepare_tick(&mut self, now: Millis) {
        let active = self.state.world.meta.active;
        if self.state.roster.stage == Stage::Lobby
            && !self.state.seats().any(|(it, seat)| seat.open && active.contains(it))
        {
            self.set_stage(Stage::Running);
            self.state.clock.set_running(!self.state.clock.paused, now);
        }
        if self.takes_edits() {
            self.play_bots(now);
            self.state.clock.count_ready(self.ready().len(), self.state.awaited().len(), now);
        } else if self.state.clock.is_realtime() {
            // Only a stopped clock's reading is stored, and a finished game must always read the same.
            self.state.clock.set_running(false, now);
        }
    }

    pub(super) fn patch_clock(&mut self, patch: &wire::ClockPatch, now: Millis) -> Result<(), Problem> {
        self.check_unfinished()?;
        let seated = self.state.roster.stage != Stage::Lobby;
        self.state.clock = self.state.clock.patched(patch, seated, self.limits().min_tick_ms, now)?;
        Ok(())
    }

    pub(super) fn advance(
        &mut self,
        wire::Advance { tick, changes }: wire::Advance,
        now: Millis,
    ) -> Result<(), Problem> {
        self.check_unfinished()?;
        self.check_open(tick)?;
        if !self.takes_edits() {
            return Err(self.not_running());
        }
        let changes = self.checked_changes(changes.unwrap_or_default())?;
        if !self.state.rules.refereed {
            return self.run_tick(changes, now);
        }
        self.change_now(changes)?;
        self.set_stage(Stage::Resolving);
        Ok(())
    }

    pub(super) fn resolve(
        &mut self,
        wire::Resolve { tick, changes }: wire::Resolve,
        now: Millis,
    ) -> Result<(), Problem> {
        self.check_unfinished()?;
        self.check_open(tick)?;
        if self.state.status() != GameStatus::Resolving {
            return Err(self.not_running());
        }
        self.run_tick(self.checked_changes(changes)?, now)
    }

    /// Asks the rules whether those who have left have ended the game. Their sealed inputs run first.
    pub(super) fn conclude(&mut self) {
        let active = self.state.world.meta.active;
        if (0..).zip(&self.schedules).all(|(player, schedule)| active.contains(player) || schedule.pending().len() == 0)
        {
            // Only the host's changes can be refused.
            let _ = self.input(Input::Conclude);
        }
    }

    /// The awaited players who are ready.
    fn ready(&self) -> PlayerSet {
        self.state.awaited() & self.state.seats().filter(|(_, seat)| seat.ready).map(|(player, _)| player).collect()
    }

    /// A phase that waits for nobody is ended by its deadline or the host.
    fn all_are_ready(&self) -> bool {
        let (clock, awaited) = (&self.state.clock, self.state.awaited());
        clock.is_running() && !clock.is_realtime() && !awaited.is_empty() && self.ready() == awaited
    }

    fn end_turn(&mut self, now: Millis) {
        if self.state.rules.refereed {
            self.set_stage(Stage::Resolving);
        } else {
            // Only the host's changes can be refused.
            let _ = self.run_tick(Vec::new(), now);
        }
    }

    /// If the rules fail, nothing has happened but that the game is faulted: its inputs are still pending.
    fn run_tick(&mut self, changes: Vec<Change>, now: Millis) -> Result<(), Problem> {
        let (tick, active) = (self.tick(), self.state.world.meta.active);
        let due: Vec<_> = self.schedules.iter().flat_map(|schedule| schedule.due(tick)).cloned().collect();
        let mut batches: Vec<_> = due.iter().map(|pending| self.without_stale_edits(pending)).collect();
        let cleared = self.cleared_by(&changes);
        for batch in &mut batches {
            cleared.void(batch);
        }
        let input = TickInput { changes, batches };
        let mut outcome = match sim::step(&mut self.state.world, &self.state.rules, &input, Reason::Authority) {
            Ok(outcome) => outcome,
            Err(StepError::Change(error)) => return Err(error.into()),
            Err(StepError::Fault(error)) => {
                self.report.fault = Some(error.to_string());
                self.set_stage(Stage::Faulted(error.to_string()));
                return Ok(());
            }
        };
        self.effect(Record::Ticked(tick));
        for (pending, applied) in due.iter().zip(&outcome.batches) {
            self.answer_input(tick, pending, applied);
        }
        self.absorb(&mut outcome, tick);
        let hash = Hex(self.state.world.hash());
        self.effect(Record::Hash(Item::of(&hash)));
        self.effect(Record::Line(Item::of(&Line::Tick { tick, input, hash })));
        if self.state.world.meta.active != active || due.iter().any(|it| !active.contains(it.input.batch.player)) {
            self.conclude();
        }
        self.open_tick(now);
        Ok(())
    }

    fn open_tick(&mut self, now: Millis) {
        if matches!(self.state.roster.stage, Stage::Faulted(_)) {
            self.state.clock.resume(now, Millis::MIN, 0);
        }
        self.set_stage(Stage::Running);
        if self.state.seats().any(|(_, seat)| seat.ready) {
            Arc::make_mut(&mut self.state.roster).seats.iter_mut().for_each(|seat| seat.ready = false);
        }
        self.report.ticks += 1;
        self.report.overruns += u64::from(self.state.clock.open_next(now));
        self.touch_game();
        self.sweep();
        self.prepare_tick(now);
    }

    /// None of this is journaled: after a restart it is simply done again.
    fn sweep(&mut self) {
        let tick = self.tick();
        self.state.stamps.forget_removals(&self.state.world, tick.saturating_sub(self.state.env.limits.cursor_ticks));
        if tick.is_multiple_of(SWEEP_TICKS) {
            self.ran =
                self.ran.iter().filter(|(_, rank)| rank.tick.saturating_add(MAX_LATE) >= tick).map(owned).collect();
            self.state.floors = self.state.floors.iter().filter(|(_, floor)| **floor >= tick).map(owned).collect();
        }
    }

    fn set_stage(&mut self, stage: Stage) {
        if self.state.roster.stage != stage {
            Arc::make_mut(&mut self.state.roster).stage = stage;
        }
    }
}

fn owned<K: Clone, V: Clone>((key, value): (&K, &V)) -> (K, V) {
    (key.clone(), value.clone())
}
