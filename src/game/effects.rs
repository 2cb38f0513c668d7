//! From what happened to the journal: records, stamps and events.

use std::sync::Arc;

use super::clock::Clock;
use super::history::{Item, StoredEvent};
use super::record::{QueueSplice, Record, encode};
use super::roster::Roster;
use super::{Frame, Game, Keyring, Line};
use crate::orders::Tick;
use crate::sim::{self, ChangeError, Changed, Event, Input, Meta, Outcome};
use crate::view::{Audience, Touch};

/// The small parts of the state as the journal last had them. They are changed in place and compared afterwards, so no
/// command can forget to store one.
pub(super) struct Published {
    meta: Arc<Meta>,
    roster: Arc<Roster>,
    keyring: Arc<Keyring>,
    clock: Clock,
    names_drawn: u64,
    /// Whose views have changed in the open edition.
    touched: Audience,
}

impl Published {
    pub fn new(state: &Frame, names_drawn: u64) -> Self {
        let (meta, roster, keyring) = (state.world.meta.clone(), state.roster.clone(), state.keyring.clone());
        Self { meta, roster, keyring, clock: state.clock.lasting(), names_drawn, touched: Audience::NONE }
    }
}

/// Brings `published` up to date, and gives back its old value if that differed.
fn catch_up<T: PartialEq>(published: &mut Arc<T>, current: &Arc<T>) -> Option<Arc<T>> {
    if Arc::ptr_eq(published, current) {
        return None;
    }
    Some(std::mem::replace(published, current.clone())).filter(|old| old != current)
}

impl Game {
    /// Journals a record of something that has already been done to the state.
    pub(super) fn write(&mut self, record: &Record) {
        encode(record, &mut self.journal);
    }

    /// Journals a record and carries it out, by the same code that loading uses.
    pub(super) fn effect(&mut self, record: Record) {
        self.write(&record);
        let applied = self.restore(record);
        debug_assert!(applied.is_ok(), "{applied:?}");
    }

    /// Changes the world between ticks.
    pub(super) fn input(&mut self, input: Input) -> Result<Outcome, ChangeError> {
        let mut outcome = sim::apply(&mut self.state.world, &self.state.rules, &input)?;
        self.log_input(input, &mut outcome);
        Ok(outcome)
    }

    /// Takes in what [`sim::apply`] did with `input`. One that did nothing stays out of the replay.
    pub(super) fn log_input(&mut self, input: Input, outcome: &mut Outcome) {
        let meta_changed = !Arc::ptr_eq(&self.published.meta, &self.state.world.meta);
        if meta_changed || !outcome.changed.is_empty() || !outcome.events.is_empty() {
            self.effect(Record::Line(Item::of(&Line::Input(input))));
            self.absorb(outcome, self.tick());
        }
    }

    /// Journals and stamps the changes and events of `outcome`, which happened in `tick`.
    pub(super) fn absorb(&mut self, outcome: &mut Outcome, tick: Tick) {
        for changed in std::mem::take(&mut outcome.changed) {
            self.write_changed(&changed);
            self.keep_floor(&changed);
            self.state.stamps.retag(&changed);
            if let Some(touch) = Touch::of(&changed, self.state.players()) {
                self.published.touched |= touch.audience();
                self.effect(Record::Touch(touch));
            }
        }
        if !Arc::ptr_eq(&self.published.meta, &self.state.world.meta) {
            self.refuse_orphaned_inputs(tick);
        }
        for event in std::mem::take(&mut outcome.events) {
            self.emit(tick, event, None);
        }
    }

    pub(super) fn emit(&mut self, tick: Tick, event: Event, input: Option<(u64, String)>) {
        let audience = Audience::with_observer(event.players) & Audience::everyone(self.state.players());
        self.published.touched |= audience;
        self.effect(Record::Event { audience, item: Item::of(&StoredEvent { tick, event, input }) });
    }

    /// Marks the `game` record as changed, which every viewer has.
    pub(super) fn touch_game(&mut self) {
        self.published.touched = Audience::everyone(self.state.players());
    }

    /// Ends a command or a wake: journals what is left, and closes the edition if anyone can see a change.
    pub(super) fn publish(&mut self) {
        if let Some(old) = catch_up(&mut self.published.meta, &self.state.world.meta) {
            let new = self.state.world.meta.clone();
            if (old.active, &old.phase, &old.ending) != (new.active, &new.phase, &new.ending) {
                self.touch_game();
            }
            self.write(&Record::Meta(new));
        }
        if catch_up(&mut self.published.roster, &self.state.roster).is_some() {
            self.touch_game();
            self.write(&Record::Roster(self.state.roster.clone()));
        }
        if catch_up(&mut self.published.keyring, &self.state.keyring).is_some() {
            // No view changes, but streams must wake to find that their token has ended.
            self.report.changed = Audience::everyone(self.state.players());
            self.write(&Record::Keyring(self.state.keyring.clone()));
        }
        if std::mem::replace(&mut self.published.clock, self.state.clock.lasting()) != self.published.clock {
            self.touch_game();
            self.write(&Record::Clock(self.published.clock));
        }
        if std::mem::replace(&mut self.published.names_drawn, self.names.drawn) != self.names.drawn {
            self.write(&Record::NamesDrawn(self.names.drawn));
        }
        let touched = std::mem::take(&mut self.published.touched);
        if !touched.is_empty() {
            self.report.changed |= touched;
            self.effect(Record::Publish(touched));
        }
    }

    fn write_changed(&mut self, changed: &Changed) {
        let Some(after) = &changed.after else { return self.write(&Record::Removed(changed.id)) };
        if changed.object_differs() {
            self.write(&Record::Object(after.object.clone()));
        }
        let same_queue = match &changed.before {
            Some(before) => Arc::ptr_eq(&before.queue, &after.queue),
            None => after.queue.revision == 0,
        };
        if !same_queue {
            self.write(&Record::Queue(QueueSplice::new(changed.id, &after.queue, &changed.splice)));
        }
    }
}
