//! Players' edits: applied at once, or scheduled for a tick, and each answered exactly once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dispatch::forbidden;
use super::orders::Registrar;
use super::prepare::{Preparer, check_shape, check_shapes, order_ids};
use super::record::Record;
use super::{Game, Guards, Millis, Role};
use crate::orders::{ObjectId, Player, PlayerSet, Tick};
use crate::schedule::{Aim, Pending, Rank, Rejection, Slot, Verdict, Window};
use crate::sim::{self, Applied, Batch, BatchOutcome, Edit, Event, Input, Op, PlacedEntry, Refusal, World};
use crate::view::{self, form};
use crate::wire::{self, Code, Problem, ReceiptStatus};

/// A batch that waits for its tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Scheduled {
    pub id: u64,
    pub batch: Arc<Batch>,
}

/// One player's dealings with a queue, or with one of an object's controls.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Target(Player, ObjectId, Option<String>);

impl Target {
    fn of(batch: &Batch, edit: &Edit) -> Self {
        let control = if let Op::Control { name, .. } = &edit.op { Some(name.clone()) } else { None };
        Self(batch.player, edit.object, control)
    }
}

/// The newest input that has run on each target, while a late one could still be older.
pub(super) type Ran = imbl::OrdMap<Target, Rank>;

/// The problem of the edit that failed an atomic batch.
pub(super) fn failure(world: &World, batch: &Batch, outcome: &BatchOutcome) -> Result<(), Problem> {
    let failed = outcome.failed.and_then(|index| Some((index, outcome.results.get(index)?.as_ref().err()?)));
    failed.map_or(Ok(()), |(index, refusal)| {
        Err(view::problem(world, batch.edits[index].object, refusal).with_edit(index))
    })
}

impl Game {
    /// One of the three writes that apply at once on both clocks. An insert gives its entry.
    pub(super) fn edit_now(
        &mut self,
        player: Player,
        edit: wire::Edit,
        guards: Guards,
        now: Millis,
    ) -> Result<Option<wire::Entry>, Problem> {
        check_shape(&edit).map_err(|fault| Problem::new(Code::BadRequest, fault))?;
        self.check_playing(player)?;
        guards.if_tick.map_or(Ok(()), |tick| self.check_open(tick))?;
        let (object, open) = (edit.object(), self.tick());
        if self.state.seal(player) >= open {
            return Err(self.state.refused(object)(Refusal::Sealed));
        }
        let edit = if let Some(revision) = guards.if_revision { edit.if_revision(revision) } else { edit };
        let batch = self.prepare(player, true, &[edit], open, now)?;
        let entry = self.apply_now(batch, |world, _, outcome| {
            outcome.results.first()?.as_ref().ok()?.entry.map(|placed| form::entry(world, object, placed))
        });
        entry.map_err(|mut problem| {
            problem.edit = None;
            problem
        })
    }

    pub(super) fn submit(
        &mut self,
        player: Player,
        request: wire::Batch,
        now: Millis,
    ) -> Result<wire::Receipt, Problem> {
        check_shapes(&request.edits, self.limits())?;
        self.check_playing(player)?;
        let aim = Aim { tick: request.tick, seq: request.seq.unwrap_or(0) };
        let slot = self.judge(player, aim, 0)?;
        let batch = self.prepare(player, request.atomic != Some(false), &request.edits, slot.runs_on, now)?;
        let input_id = self.names.draw();
        let (status, results) = if self.state.clock.is_realtime() {
            let status = if slot.verdict == Verdict::Late { ReceiptStatus::Late } else { ReceiptStatus::Scheduled };
            (status, self.schedule(aim, Scheduled { id: input_id, batch: Arc::new(batch) })?)
        } else {
            let results = self.apply_now(batch, view::edit_results)?;
            self.effect(Record::Counted { player, slot });
            (ReceiptStatus::Applied, results)
        };
        self.report.verdicts[usize::from(slot.verdict == Verdict::Late)] += 1;
        if request.seal == Some(true) {
            self.seal_within(player, slot.runs_on, Window { max_late: 0, max_early: Tick::MAX })?;
        }
        if request.ready == Some(true) && slot.runs_on == self.tick() {
            self.seat(player)?.ready = true;
        }
        Ok(wire::Receipt { input_id, status, tick: slot.runs_on, results })
    }

    pub(super) fn schedule_counters(&self, role: Role, named: Option<Player>) -> Result<wire::Schedule, Problem> {
        let player = match (named.or(role.player().ok()), role) {
            (_, Role::Spectator) => return Err(forbidden("only a player or the host may read a schedule")),
            (Some(player), _) => role.host_or(player).map(|()| player)?,
            (None, _) => return Err(Problem::new(Code::BadRequest, "the host must name a `player`")),
        };
        let schedule = self.schedules.get(player as usize);
        let schedule =
            schedule.ok_or_else(|| Problem::new(Code::BadRequest, format!("`player`: there is no {player}")))?;
        let counters = schedule.counters();
        Ok(wire::Schedule {
            accepted: counters.accepted,
            late: counters.late,
            rejected_closed: counters.rejected_closed,
            rejected_early: counters.rejected_early,
            last_reject_margin: counters.last_reject_margin,
            pending: schedule.pending().len() as u64,
            last_seq: counters.last_seq,
        })
    }

    /// A pending batch as it will run: a late `control` or `set` loses to anything newer that has run on its target.
    pub(super) fn without_stale_edits(&self, pending: &Pending<Scheduled>) -> Arc<Batch> {
        let mut batch = pending.input.batch.clone();
        let is_late = pending.rank.tick < pending.runs_on;
        for (index, edit) in pending.input.batch.edits.iter().enumerate().filter(|_| is_late) {
            let is_level = matches!(edit.op, Op::Control { .. } | Op::Set { .. });
            if is_level && self.ran.get(&Target::of(&batch, edit)).is_some_and(|newest| pending.rank < *newest) {
                Arc::make_mut(&mut batch).edits[index].op = Op::Refused(Box::new(Refusal::Superseded));
            }
        }
        batch
    }

    /// Gives a scheduled input its one event.
    pub(super) fn answer_input(&mut self, tick: Tick, pending: &Pending<Scheduled>, outcome: &BatchOutcome) {
        let Scheduled { id, batch } = &pending.input;
        self.note_ran(batch, outcome, pending.rank);
        let lost = |result: &Result<Applied, Refusal>| matches!(result, Err(Refusal::Superseded));
        let (kind, text) = match &outcome.results {
            results if results.iter().any(Result::is_ok) || (results.is_empty() && outcome.failed.is_none()) => {
                ("input_applied", "The input was applied")
            }
            results if results.iter().any(lost) => ("input_superseded", "A newer input won"),
            _ => ("input_refused", "The input was refused"),
        };
        let results = serde_json::to_string(&view::edit_results(&self.state.world, batch, outcome)).unwrap_or_default();
        self.emit(tick, Event::new(PlayerSet::only(batch.player), kind, text), Some((*id, results)));
    }

    /// Refuses the unsealed inputs of players who are out, and all inputs once the game is over.
    pub(super) fn refuse_orphaned_inputs(&mut self, tick: Tick) {
        let (over, active) = (self.state.world.meta.ending.is_some(), self.state.world.meta.active);
        for player in (0..self.schedules.len() as Player).filter(|player| over || !active.contains(*player)) {
            let schedule = &mut self.schedules[player as usize];
            let dropped = if over { schedule.take_events(Tick::MAX) } else { schedule.drop_unsealed() };
            if !dropped.is_empty() {
                let record = Record::Schedule { player, schedule: Box::new(schedule.clone()) };
                self.write(&record);
            }
            for pending in dropped {
                let refusal = if over { Refusal::GameOver } else { Refusal::PlayerLeft };
                self.answer_input(tick, &pending, &BatchOutcome::refused(&pending.input.batch, &refusal));
            }
        }
    }

    fn prepare(
        &mut self,
        player: Player,
        atomic: bool,
        edits: &[wire::Edit],
        runs_on: Tick,
        now: Millis,
    ) -> Result<Batch, Problem> {
        self.count_guesses(Role::Player(player), order_ids(edits), now)?;
        let (rules, env) = (self.state.rules.clone(), self.state.env.clone());
        let names = Registrar { game: self, player, now, runs_on };
        Ok(Preparer { rules: &rules, limits: &env.limits, names }.batch(player, atomic, edits))
    }

    /// `reply` is made while the world is as the batch left it.
    fn apply_now<T>(
        &mut self,
        batch: Batch,
        reply: impl FnOnce(&World, &Batch, &BatchOutcome) -> T,
    ) -> Result<T, Problem> {
        let (mut outcome, applied) = sim::apply_batch(&mut self.state.world, &self.state.rules, &batch);
        failure(&self.state.world, &batch, &applied)?;
        let reply = reply(&self.state.world, &batch, &applied);
        self.note_ran(&batch, &applied, Rank { tick: self.tick(), seq: 0 });
        self.log_input(Input::Edits(batch), &mut outcome);
        Ok(reply)
    }

    fn schedule(&mut self, aim: Aim, input: Scheduled) -> Result<Vec<wire::EditResult>, Problem> {
        let foreseen = foresee(&input.batch);
        failure(&self.state.world, &input.batch, &foreseen)?;
        let results = view::edit_results(&self.state.world, &input.batch, &foreseen);
        let bytes = postcard::to_stdvec(&input).map_or(0, |bytes| bytes.len());
        let slot = self.judge(input.batch.player, aim, bytes)?;
        self.effect(Record::Accepted { slot, bytes, input });
        Ok(results)
    }

    fn judge(&mut self, player: Player, aim: Aim, bytes: usize) -> Result<Slot, Problem> {
        let (open, window) = (self.tick(), self.state.clock.window());
        let schedule = self.schedules.get_mut(player as usize).ok_or_else(|| forbidden("you have no seat"))?;
        let rejection = match schedule.judge(aim, bytes, open, window) {
            Ok(slot) => return Ok(slot),
            Err(rejection) => rejection,
        };
        let (first, last) = (open.saturating_sub(window.max_late).max(1), open.saturating_add(window.max_early));
        let outside = |code| Problem::new(code, format!("{rejection}: a batch may now name ticks {first} to {last}"));
        Err(match rejection {
            Rejection::TickClosed => {
                self.report.verdicts[2] += 1;
                outside(Code::TickClosed).with_tick(open)
            }
            Rejection::TooFarAhead => {
                self.report.verdicts[3] += 1;
                outside(Code::TooFarAhead).with_tick(open)
            }
            Rejection::Sealed => self.state.refused(ObjectId::nil())(Refusal::Sealed),
            Rejection::Full => {
                let (inputs, bytes) = (self.limits().max_pending_inputs, self.limits().max_pending_bytes);
                Problem::new(
                    Code::LackOfResources,
                    format!("a player has at most {inputs} pending inputs, of {bytes} bytes in all"),
                )
            }
        })
    }

    fn note_ran(&mut self, batch: &Batch, outcome: &BatchOutcome, rank: Rank) {
        // Nothing is ever late in a turn game.
        if !self.state.clock.is_realtime() {
            return;
        }
        for (edit, result) in batch.edits.iter().zip(&outcome.results) {
            let target = Target::of(batch, edit);
            let has_run = matches!(result, Ok(_) | Err(Refusal::Superseded));
            if has_run && self.ran.get(&target).is_none_or(|newest| *newest < rank) {
                self.effect(Record::Ran { target, rank });
            }
        }
    }
}

/// What is known of a batch before it runs: its refusals so far, and the names of the entries that it will make.
fn foresee(batch: &Batch) -> BatchOutcome {
    let made = |name, repeat| Ok(Applied { entry: Some(PlacedEntry::unplaced(name, repeat)), ..Applied::default() });
    let result = |edit: &Edit| match &edit.op {
        Op::Refused(refusal) => Err(Refusal::clone(refusal)),
        Op::Insert { entry, repeat, .. } => made(*entry, *repeat),
        Op::Replace { with, repeat, .. } => made(*with, *repeat == Some(true)),
        _ => Ok(Applied::default()),
    };
    let results: Vec<_> = batch.edits.iter().map(result).collect();
    BatchOutcome { failed: results.iter().position(Result::is_err).filter(|_| batch.atomic), results }
}
