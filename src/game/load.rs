//! From stored records back to a game.

use std::fmt::Display;
use std::sync::Arc;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use uuid::Uuid;

use super::create::bounds;
use super::effects::Published;
use super::history::History;
use super::record::{Record, Start};
use super::{Env, Frame, Game, Millis, Stream};
use crate::orders::{Player, PlayerSet};
use crate::schedule::{Capacity, Schedule, Window};
use crate::sim::{Index, Input, Rules, World};
use crate::view::Stamps;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LoadError {
    #[error("a stored record is damaged: {0}")]
    Damaged(String),
    #[error("its rules are not available: {0}")]
    Rules(String),
}

impl LoadError {
    pub(super) fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// Takes a snapshot's chunks and then the journal's rows, in order.
pub(crate) struct Loader {
    env: Arc<Env>,
    id: Uuid,
    entropy: [u8; 32],
    game: Option<Game>,
}

impl Loader {
    pub fn new(env: Arc<Env>, id: Uuid, entropy: [u8; 32]) -> Self {
        Self { env, id, entropy, game: None }
    }

    pub fn feed(&mut self, mut bytes: &[u8]) -> Result<(), LoadError> {
        while !bytes.is_empty() {
            let record;
            (record, bytes) = postcard::take_from_bytes(bytes).map_err(LoadError::damaged)?;
            match (&mut self.game, record) {
                (Some(game), record) => game.restore(record)?,
                (None, Record::Start(start)) => self.game = Some(self.start(*start)?),
                (None, _) => return Err(LoadError::damaged("the snapshot has no beginning")),
            }
        }
        Ok(())
    }

    /// The game, ready to go on at `now`. No server was taking orders just before `up_since`.
    pub fn finish(self, now: Millis, up_since: Millis) -> Result<Game, LoadError> {
        let mut game = self.game.ok_or_else(|| LoadError::damaged("there is no snapshot"))?;
        game.state.world.reindex(&game.state.rules);
        game.state.stamps.tag_all(&game.state.world);
        game.published = Published::new(&game.state, game.names.drawn);
        game.schedules.iter_mut().for_each(|schedule| schedule.set_capacity(capacity(&self.env)));
        if game.generation != self.env.generation {
            game.start_generation(now);
        }
        if game.takes_edits() {
            game.state.clock.resume(now, up_since, self.env.limits.grace_seconds);
        }
        if game.state.world.meta.bounds != bounds(&self.env.limits) && game.state.world.meta.ending.is_none() {
            game.input(Input::Bounds(bounds(&self.env.limits))).map_err(LoadError::damaged)?;
        }
        game.publish();
        Ok(game)
    }

    fn start(&self, start: Start) -> Result<Game, LoadError> {
        let (identity, players) = (&start.identity, start.meta.players);
        if players > PlayerSet::CAPACITY {
            return Err(LoadError::damaged("too many players"));
        }
        let rules =
            self.env.rulesets.rules(&identity.ruleset, Some(identity.version), identity.options.to_map(), players);
        let rules = rules.map_err(|error| LoadError::Rules(error.to_string()))?;
        Ok(Game::start(self.env.clone(), self.id, start, rules, StdRng::from_seed(self.entropy)))
    }
}

fn capacity(env: &Env) -> Capacity {
    Capacity { inputs: env.limits.max_pending_inputs, bytes: env.limits.max_pending_bytes }
}

fn seat<T>(by_player: &mut [T], player: Player) -> Result<&mut T, LoadError> {
    by_player.get_mut(player as usize).ok_or_else(|| LoadError::damaged("it names a player who has no seat"))
}

impl Game {
    /// A game with an empty world.
    pub(super) fn start(env: Arc<Env>, id: Uuid, start: Start, rules: Rules, rng: StdRng) -> Self {
        let Start { identity, meta, roster, keyring, clock, names, generation, tick, edition } = start;
        let players = meta.players;
        let mut world = World::new(Arc::unwrap_or_clone(meta));
        (world.tick, world.edition) = (tick, edition);
        let cursor_key = *blake3::keyed_hash(&identity.secret, &env.generation.to_le_bytes()).as_bytes();
        let schedules = vec![Schedule::new(capacity(&env)); players];
        let (stamps, history, floors) = (Stamps::new(players), History::new(players), Default::default());
        let rules = Arc::new(rules);
        let state =
            Frame { env, id, identity, cursor_key, rules, roster, keyring, clock, world, stamps, history, floors };
        Self {
            published: Published::new(&state, names.drawn),
            state,
            shared: None,
            names,
            generation,
            schedules,
            quotas: vec![Default::default(); players],
            guesses: vec![Default::default(); players + 1],
            ran: Default::default(),
            keys: Default::default(),
            rng,
            journal: Vec::new(),
            report: Default::default(),
        }
    }

    /// Carries out one record.
    pub(super) fn restore(&mut self, record: Record) -> Result<(), LoadError> {
        let Frame { world, stamps, history, .. } = &mut self.state;
        match record {
            Record::Start(_) => return Err(LoadError::damaged("the snapshot begins twice")),
            Record::Meta(meta) if meta.players != world.meta.players => {
                return Err(LoadError::damaged("seats changed"));
            }
            Record::Meta(meta) => world.meta = meta,
            Record::Roster(roster) => {
                for (schedule, seat) in self.schedules.iter_mut().zip(&roster.seats) {
                    let _ = schedule.seal(seat.sealed_through, seat.sealed_through, Window::default());
                }
                self.state.roster = roster;
            }
            Record::Keyring(keyring) => self.state.keyring = keyring,
            Record::Clock(clock) => self.state.clock = clock,
            Record::NamesDrawn(drawn) => self.names.drawn = drawn,
            Record::Generation(generation) => self.generation = generation,

            Record::Order { id, order, by } => world.orders.insert(id, order, by),
            Record::Object(object) => world.put_object(object, &Index::default()),
            Record::Queue(splice) => {
                let queue = world.slot(splice.object).and_then(|slot| splice.apply(&slot.queue));
                let queue = queue.ok_or_else(|| LoadError::damaged("a change does not fit its queue"))?;
                world.put_queue(splice.object, queue, splice.start);
            }
            Record::Removed(id) => world.remove(id),
            Record::Ticked(tick) => {
                world.tick = tick.saturating_add(1);
                self.schedules.iter_mut().for_each(|schedule| drop(schedule.take_events(tick)));
            }

            Record::Touch(touch) => stamps.touch(touch, world.edition, world.tick),
            Record::Publish(audience) => {
                stamps.publish(audience, world.edition);
                world.edition = world.edition.saturating_add(1);
            }
            Record::Viewers(viewers) => stamps.viewers.iter_mut().zip(viewers).for_each(|(old, new)| *old = new),
            Record::Mark(mark) => stamps.mark(mark),
            Record::Removal(removal) => stamps.removals.push_back(removal),

            Record::Accepted { slot, bytes, input } => {
                seat(&mut self.schedules, input.batch.player)?.accept(slot, input, bytes)
            }
            Record::Counted { player, slot } => seat(&mut self.schedules, player)?.count(slot),
            Record::Schedule { player, schedule } => *seat(&mut self.schedules, player)? = *schedule,
            Record::Ran { target, rank } => drop(self.ran.insert(target, rank)),
            Record::Floor { object, tick } => drop(self.state.floors.insert(object, tick)),
            Record::Quota { player, bucket } => *seat(&mut self.quotas, player)? = bucket,
            Record::Key(key) => self.keys.remember(key, &self.state.env.limits),

            Record::Archived(counts) => history.archived(&counts),
            Record::Line(item) => history.push(Stream::Replay, item.0),
            Record::Hash(item) => history.push(Stream::Hashes, item.0),
            Record::Reply(item) => history.push(Stream::Replies, item.0),
            Record::Event { audience, item } => {
                audience.iter().for_each(|viewer| history.push(Stream::Events(viewer), item.0.clone()));
            }
        }
        Ok(())
    }

    /// A restored backup has forgotten the Version#s and `seq`s that were given out after it was made. Both jump clear.
    fn start_generation(&mut self, now: Millis) {
        const MANY: u64 = 1 << 32;
        self.names.drawn = self.names.drawn.wrapping_add(MANY + self.rng.next_u64() % (15 * MANY));
        let mut viewers = self.state.stamps.viewers.clone();
        viewers.iter_mut().for_each(|viewer| viewer.seq = viewer.seq.max(now.unsigned_abs().saturating_mul(16)));
        self.effect(Record::Viewers(viewers));
        self.effect(Record::Generation(self.state.env.generation));
        self.touch_game();
    }
}
