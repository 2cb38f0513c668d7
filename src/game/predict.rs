//! What would happen: the real step, on a copy of one view, with throw-away dice and names.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::RngExt;

use super::edits::failure;
use super::prepare::{Names, Preparer, check_shapes, order_ids};
use super::{Frame, Game, Millis, Role};
use crate::Limits;
use crate::orders::{NameSource, ObjectId, Order, OrderId, Player, PlayerSet, Tick};
use crate::sim::{self, Batch, Changed, Op, Outcome, Reason, Refusal, Rules, TickInput, World};
use crate::view::{Viewer, form};
use crate::wire::{self, Code, Problem};

/// The most changes that one prediction may work through. Changing a long queue counts as several.
const MAX_WORK: usize = 1_000_000;
const ENTRIES_PER_CHANGE: usize = 16;
const MAX_EVENTS: usize = 100_000;

/// A prediction that has all it needs, and can run without holding up its game.
pub(crate) struct PredictJob {
    frame: Frame,
    player: Option<Player>,
    pending: Vec<(Tick, Arc<Batch>)>,
    request: wire::Predict,
    seed: [u8; 32],
}

impl Game {
    pub(super) fn predict(&mut self, role: Role, request: wire::Predict, now: Millis) -> Result<PredictJob, Problem> {
        let edits = request.edits.as_deref().unwrap_or_default();
        if !edits.is_empty() {
            role.player()?;
        }
        check_ticks(request.ticks, self.limits())?;
        check_shapes(edits, self.limits())?;
        self.check_unfinished()?;
        self.count_guesses(role, order_ids(edits), now)?;
        let player = role.player().ok();
        // The host and spectators see everything, and player by player is the order in which a tick runs them.
        let seen = (0..).zip(&self.schedules).filter(|(seat, _)| player.is_none_or(|player| player == *seat));
        let pending = seen.flat_map(|(_, schedule)| schedule.pending());
        let pending = pending.map(|pending| (pending.runs_on, self.without_stale_edits(pending))).collect();
        Ok(PredictJob { frame: self.state.clone(), player, pending, request, seed: self.rng.random() })
    }
}

impl PredictJob {
    pub fn run(self) -> Result<wire::Prediction, Problem> {
        let Self { frame, player, pending, request, seed } = self;
        let world = frame.world.known_to(player.into(), &frame.rules, seed);
        let mut future = Future::new(world, &frame.rules, player, &frame.env.limits);
        if let Some(edits) = &request.edits {
            future.edit_now(edits)?;
        }
        future.run(request.ticks, &pending)
    }
}

/// A client's own batch, which its view does not show yet.
pub(crate) struct Foreseen<'a> {
    /// `None` if it applies at once. If the tick has passed, it runs on the first.
    pub runs_on: Option<Tick>,
    pub batch: &'a wire::Batch,
    /// From its receipt; empty until that comes.
    pub results: &'a [wire::EditResult],
}

/// A client's prediction, on the world that it has [adopted](crate::view::adopt). The inputs are in canonical order.
pub(crate) fn predict_on(
    world: World,
    rules: &Rules,
    player: Option<Player>,
    inputs: &[Foreseen],
    ticks: u64,
    limits: &Limits,
) -> Result<wire::Prediction, Problem> {
    check_ticks(ticks, limits)?;
    let mut future = Future::new(world, rules, player, limits);
    let mut pending = Vec::new();
    for input in inputs {
        let mut batch = future.prepare(&input.batch.edits, input.batch.atomic != Some(false));
        future.take_names(&mut batch, input.results);
        match input.runs_on {
            Some(tick) => pending.push((tick, Arc::new(batch))),
            None => {
                let (outcome, _) = sim::apply_batch(&mut future.world, rules, &batch);
                future.note(future.world.tick, outcome)?;
            }
        }
    }
    future.run(ticks, &pending)
}

fn check_ticks(ticks: u64, limits: &Limits) -> Result<(), Problem> {
    let most = limits.max_predict_ticks;
    if ticks > most { Err(Problem::new(Code::TooLarge, format!("`ticks` is at most {most}"))) } else { Ok(()) }
}

struct Future<'a> {
    present: World,
    world: World,
    rules: &'a Rules,
    limits: &'a Limits,
    player: Option<Player>,
    names: NameSource,
    touched: BTreeSet<ObjectId>,
    events: Vec<wire::Event>,
    work: usize,
}

impl<'a> Future<'a> {
    fn new(world: World, rules: &'a Rules, player: Option<Player>, limits: &'a Limits) -> Self {
        let names = NameSource::new(world.meta.seed.first_chunk().copied().unwrap_or_default());
        let (touched, events) = Default::default();
        Self { present: world.clone(), world, rules, limits, player, names, touched, events, work: 0 }
    }

    fn prepare(&mut self, edits: &[wire::Edit], atomic: bool) -> Batch {
        let player = self.player.unwrap_or(Player::MAX);
        let names = ThrowAway { world: &mut self.world, names: &mut self.names, player };
        Preparer { rules: self.rules, limits: self.limits, names }.batch(player, atomic, edits)
    }

    /// Gives new entries the names in their receipt, which later inputs may use.
    fn take_names(&mut self, batch: &mut Batch, results: &[wire::EditResult]) {
        for (edit, result) in batch.edits.iter_mut().zip(results) {
            if !result.ok {
                // Whatever the reason was, it did not fail the batch.
                edit.op = Op::Refused(Box::new(Refusal::Superseded));
            }
            let queue = self.world.slot(edit.object).map(|slot| slot.queue.clone()).unwrap_or_default();
            let names = match &mut edit.op {
                Op::Insert { entry: name, .. } | Op::Replace { with: name, .. } => vec![name],
                Op::Set { items } => items.iter_mut().map(|(name, _)| name).collect(),
                _ => continue,
            };
            for (name, real) in names.into_iter().zip(result.entry.iter().chain(result.entries.iter().flatten())) {
                // A `set` finds the entries that it keeps by itself.
                let is_new = queue.position(real.name().into()).is_none();
                if let Some(order) = self.world.orders.order(name.order_id).filter(|_| is_new).cloned() {
                    *name = real.name().into();
                    self.world.orders.insert(name.order_id, order, self.player.into());
                }
            }
        }
    }

    fn edit_now(&mut self, edits: &[wire::Edit]) -> Result<(), Problem> {
        let batch = self.prepare(edits, true);
        let (outcome, applied) = sim::apply_batch(&mut self.world, self.rules, &batch);
        failure(&self.world, &batch, &applied)?;
        self.note(self.world.tick, outcome)
    }

    fn run(mut self, ticks: u64, pending: &[(Tick, Arc<Batch>)]) -> Result<wire::Prediction, Problem> {
        let first = self.world.tick;
        for tick in first..first.saturating_add(ticks) {
            if self.world.meta.ending.is_some() {
                break;
            }
            let due = pending.iter().filter(|(runs_on, _)| first.max(*runs_on) == tick);
            let input = TickInput { changes: Vec::new(), batches: due.map(|(_, batch)| batch.clone()).collect() };
            let failed =
                |_| Problem::new(Code::GameNotRunning, format!("the rules fail in the prediction of tick {tick}"));
            let outcome = sim::step(&mut self.world, self.rules, &input, Reason::Prediction).map_err(failed)?;
            self.note(tick, outcome)?;
        }
        Ok(self.into_difference())
    }

    fn note(&mut self, tick: Tick, outcome: Outcome) -> Result<(), Problem> {
        let entries = |changed: &Changed| changed.after.as_ref().map_or(0, |slot| slot.queue.entries.len());
        self.work += outcome.changed.iter().map(|changed| 1 + entries(changed) / ENTRIES_PER_CHANGE).sum::<usize>();
        if self.work > MAX_WORK || self.events.len() + outcome.events.len() > MAX_EVENTS {
            let detail =
                format!("a prediction makes at most {MAX_WORK} changes and {MAX_EVENTS} events; ask for fewer `ticks`");
            return Err(Problem::new(Code::TooLarge, detail));
        }
        self.touched.extend(outcome.changed.iter().map(|changed| changed.id));
        let told = outcome.events.into_iter().filter(|event| event.players.includes(self.player.into()));
        self.events.extend(told.map(|event| form::event(0, tick, event)));
        Ok(())
    }

    fn into_difference(self) -> wire::Prediction {
        let (viewer, (mut objects, mut queues, mut removed_objects)) =
            (Viewer::from(self.player), <(Vec<_>, Vec<_>, Vec<_>)>::default());
        for id in self.touched {
            let object = |world| form::seen(world, viewer, id).ok().map(|slot| form::object(&slot.object, viewer));
            match (object(&self.present), object(&self.world)) {
                (Some(_), None) => removed_objects.push(id),
                (old, new) => objects.extend(new.filter(|new| Some(new) != old.as_ref())),
            }
            let queue = |world| form::seen_inside(world, viewer, id).ok().map(|slot| form::queue(world, slot));
            queues.extend(queue(&self.world).filter(|new| Some(new) != queue(&self.present).as_ref()));
        }
        wire::Prediction { tick: self.world.tick, objects, queues, removed_objects, events: self.events }
    }
}

struct ThrowAway<'a> {
    world: &'a mut World,
    names: &'a mut NameSource,
    player: Player,
}

impl Names for ThrowAway<'_> {
    fn may_edit(&self, _object: ObjectId) -> Result<(), Refusal> {
        // Applying the edit checks control.
        Ok(())
    }

    fn is_registered(&self, id: OrderId) -> bool {
        self.world.orders.get(id).is_some()
    }

    /// The real ID of an order that only others have registered would tell the player that they had.
    fn register(&mut self, order: Order) -> Result<OrderId, Refusal> {
        let own = self.world.orders.find(&order).filter(|(_, by)| by.contains(self.player));
        let id = own.map_or_else(|| OrderId(self.names.draw()), |(id, _)| id);
        self.world.orders.insert(id, Arc::new(order), PlayerSet::only(self.player));
        Ok(id)
    }

    fn version(&mut self) -> u64 {
        self.names.draw()
    }
}
