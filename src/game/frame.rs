//! A game at one moment, and the reads that need nothing else.

use std::ops::Bound;
use std::sync::Arc;

use imbl::OrdMap;
use uuid::Uuid;

use super::clock::Clock;
use super::history::{Hex, History};
use super::record::Identity;
use super::roster::{Roster, Seat, Stage};
use super::{Credential, Env, Keyring, Line, Log, Millis, Role, Stream};
use crate::orders::{ObjectId, Player, PlayerSet, QueueError, Tick};
use crate::sim::{PlacedEntry, Refusal, Rules, World};
use crate::view::{self, PAGE_BYTES, Stamps, Viewer, form};
use crate::wire::{self, Code, GameStatus, Problem};

/// Cloning one copies none of the world.
#[derive(Clone)]
pub(crate) struct Frame {
    pub(super) env: Arc<Env>,
    pub(super) id: Uuid,
    pub(super) identity: Arc<Identity>,
    pub(super) cursor_key: [u8; 32],
    pub(super) rules: Arc<Rules>,
    pub(super) roster: Arc<Roster>,
    pub(super) keyring: Arc<Keyring>,
    pub(super) clock: Clock,
    pub(super) world: World,
    pub(super) stamps: Stamps,
    pub(super) history: History,
    /// How far each object's inputs were confirmed when its controllers last changed.
    pub(super) floors: OrdMap<ObjectId, Tick>,
}

impl Frame {
    pub fn role(&self, credential: &Credential) -> Result<Role, Problem> {
        self.keyring
            .role(credential)
            .ok_or_else(|| Problem::new(Code::Unauthorized, "the token is not one of this game"))
    }

    pub fn tick(&self) -> Tick {
        self.world.tick
    }

    pub fn object_count(&self) -> usize {
        self.world.slots().len()
    }

    pub fn status(&self) -> GameStatus {
        match self.roster.stage {
            _ if self.world.meta.ending.is_some() => GameStatus::Finished,
            Stage::Lobby => GameStatus::Lobby,
            Stage::Running => GameStatus::Running,
            Stage::Resolving => GameStatus::Resolving,
            Stage::Faulted(_) => GameStatus::Faulted,
        }
    }

    pub fn game(&self, role: Role, now: Millis) -> wire::Game {
        let (meta, status) = (&self.world.meta, self.status());
        let deadline = self.clock.due().filter(|_| status == GameStatus::Running && !self.clock.is_realtime());
        wire::Game {
            id: self.id,
            name: self.identity.name.clone(),
            ruleset: self.identity.ruleset.clone(),
            status,
            phase: meta.phase.as_ref().map(|phase| phase.name.clone()),
            tick: self.tick(),
            confirmed_tick: self.tick().saturating_sub(1),
            clock: self.clock.form(now),
            deadline: deadline.and_then(|deadline| jiff::Timestamp::from_millisecond(deadline).ok()),
            players: self.seats().map(|(player, seat)| self.player(player, seat)).collect(),
            result: meta.ending.as_ref().map(|ending| wire::GameResult {
                winners: ending.winners.iter().collect(),
                reason: ending.reason.clone(),
                scores: ending.scores.clone(),
                seed: hex::encode(meta.seed),
            }),
            fault: match &self.roster.stage {
                // The rules' own words may hold anything that they know.
                Stage::Faulted(why) if status == GameStatus::Faulted && role.viewer() == Viewer::Observer => {
                    Some(why.clone())
                }
                _ => None,
            },
            you: match role {
                Role::Admin => wire::You { role: wire::Role::Admin, player: None },
                Role::Host => wire::You { role: wire::Role::Host, player: None },
                Role::Spectator => wire::You { role: wire::Role::Spectator, player: None },
                Role::Player(player) => wire::You { role: wire::Role::Player, player: Some(player) },
            },
        }
    }

    pub fn order_types(&self) -> wire::OrderTypes {
        wire::OrderTypes { order_types: self.rules.order_types.iter().map(form::order_type).collect() }
    }

    pub fn rules(&self) -> wire::GameRules {
        wire::GameRules {
            ruleset: self.identity.ruleset.clone(),
            version: self.identity.version,
            options: self.identity.options.clone(),
            controls: self.rules.controls.iter().map(form::param).collect(),
            phase_order_types: self.world.meta.phase.as_ref().and_then(|phase| phase.order_types.clone()),
        }
    }

    pub fn objects(&self, role: Role, after: Option<Uuid>, limit: usize) -> wire::ObjectPage {
        let after = after.map_or(Bound::Unbounded, |id| Bound::Excluded(id.as_u128()));
        let rest = self.world.slots().range((after, Bound::Unbounded));
        let mut seen = rest.map(|(_, slot)| &slot.object).filter(|object| role.viewer().sees(object)).peekable();
        let (mut objects, mut bytes) = (Vec::new(), 0);
        while let Some(object) = seen.next_if(|_| objects.len() < limit.max(1) && bytes < PAGE_BYTES) {
            let object = form::object(object, role.viewer());
            bytes += form::size(&object);
            objects.push(object);
        }
        let next = seen.peek().and(objects.last()).map(|last| last.id);
        wire::ObjectPage { objects, next }
    }

    pub fn object(&self, role: Role, id: Uuid) -> Result<wire::Object, Problem> {
        let slot = form::seen(&self.world, role.viewer(), id).map_err(self.refused(id))?;
        Ok(form::object(&slot.object, role.viewer()))
    }

    pub fn queue(&self, role: Role, id: Uuid) -> Result<wire::Queue, Problem> {
        let slot = form::seen_inside(&self.world, role.viewer(), id).map_err(self.refused(id))?;
        Ok(form::queue(&self.world, slot))
    }

    pub fn entry(&self, role: Role, id: Uuid, name: wire::EntryName) -> Result<wire::Entry, Problem> {
        let slot = form::seen_inside(&self.world, role.viewer(), id).map_err(self.refused(id))?;
        let index = slot.queue.position(name.into()).ok_or(Refusal::Queue(QueueError::UnknownEntry));
        Ok(form::entry(&self.world, id, PlacedEntry::at(slot, index.map_err(self.refused(id))?)))
    }

    pub fn log(&self, stream: Stream) -> &Log {
        self.history.log(stream)
    }

    /// Hashes and replays depend on everything, the seed included.
    pub fn may_read_replay(&self, role: Role) -> Result<(), Problem> {
        if role.is_host() || self.status() == GameStatus::Finished {
            return Ok(());
        }
        Err(Problem::new(Code::Forbidden, "until the game is finished, only its host may read hashes and the replay"))
    }

    pub fn replay_end(&self) -> String {
        let end = Line::End { tick: self.tick(), hash: Hex(self.world.clone().hash()) };
        serde_json::to_string(&end).unwrap_or_default()
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(super) fn players(&self) -> usize {
        self.world.meta.players
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = (Player, &Seat)> {
        (0..).zip(&self.roster.seats)
    }

    /// The active players that the turn waits for.
    pub(super) fn awaited(&self) -> PlayerSet {
        let meta = &self.world.meta;
        meta.phase.as_ref().and_then(|phase| phase.players).map_or(meta.active, |players| players & meta.active)
    }

    pub(super) fn refused(&self, object: ObjectId) -> impl Fn(Refusal) -> Problem {
        move |refusal| view::problem(&self.world, object, &refusal)
    }

    fn player(&self, player: Player, seat: &Seat) -> wire::Player {
        let Seat { name, bot, open, ready, sealed_through, .. } = seat.clone();
        let (active, awaited) = (self.world.meta.active.contains(player), self.awaited().contains(player));
        wire::Player { player, name, active, ready, sealed_through, open, bot, awaited }
    }
}
