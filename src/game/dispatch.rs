//! Who may send which command, and what a repeat gets.

use super::history::{Item, reply_item};
use super::keys::{Scope, UsedKey};
use super::record::Record;
use super::{Answer, Call, Command, Game, Millis, Reply, Role, Stream};
use crate::orders::Player;
use crate::wire::{self, Code, GameStatus, Problem};

const LARGE_COMMAND_SIZE: usize = 256;

impl Command {
    /// Whether it can end a turn, and so take as long as one.
    pub fn may_run_tick(&self) -> bool {
        match self {
            Self::Edits(batch) => batch.ready == Some(true) || batch.seal == Some(true),
            Self::Ready(_) | Self::Seal(_) | Self::Advance(_) | Self::Resolve(_) | Self::ChangeWorld(_) => true,
            Self::Join(_) | Self::ReplaceToken { .. } | Self::Resign { .. } | Self::PatchPlayer { .. } => true,
            Self::PatchClock(_) => true,
            _ => false,
        }
    }

    /// Whether it asks for so many things that it may take a millisecond.
    pub fn is_large(&self) -> bool {
        self.size() > LARGE_COMMAND_SIZE
    }

    fn size(&self) -> usize {
        let weight = |edit: &wire::Edit| match edit {
            wire::Edit::Set(set) => 1 + set.orders.len(),
            wire::Edit::Reorder(reorder) => 1 + reorder.entries.len() / 16,
            _ => 1,
        };
        match self {
            Self::Edits(batch) => batch.edits.iter().map(weight).sum(),
            Self::ChangeWorld(wire::WorldChanges { changes }) | Self::Resolve(wire::Resolve { changes, .. }) => {
                changes.len()
            }
            Self::Advance(advance) => advance.changes.as_ref().map_or(0, Vec::len),
            Self::Lookup(body) | Self::Allowed { body, .. } => body.order_ids.len(),
            _ => 1,
        }
    }

    /// Reads need no key, and a reply that holds a new token must not be kept.
    fn takes_key(&self) -> bool {
        let reads =
            matches!(self, Self::GetOrder { .. } | Self::Lookup(_) | Self::Allowed { .. } | Self::Schedule { .. });
        !reads && !matches!(self, Self::Predict(_) | Self::ReplaceToken { .. } | Self::ReplaceTokens)
    }
}

pub(super) fn forbidden(detail: &str) -> Problem {
    Problem::new(Code::Forbidden, detail)
}

impl Role {
    fn host(self) -> Result<(), Problem> {
        if self.is_host() { Ok(()) } else { Err(forbidden("only the host may do this")) }
    }

    pub(super) fn player(self) -> Result<Player, Problem> {
        if let Self::Player(player) = self { Ok(player) } else { Err(forbidden("only a player may do this")) }
    }

    pub(super) fn host_or(self, player: Player) -> Result<(), Problem> {
        if self == Self::Player(player) {
            Ok(())
        } else {
            self.host().or(Err(forbidden("only that player or the host may do this")))
        }
    }
}

impl Game {
    /// A refusal may leave records too: an order that its batch registered, say.
    pub fn apply(&mut self, call: Call, now: Millis) -> Result<Answer, Problem> {
        self.shared = None;
        let answer = self.answer(call, now);
        self.publish();
        answer
    }

    fn answer(&mut self, Call { credential, idempotency, command }: Call, now: Millis) -> Result<Answer, Problem> {
        if let Command::Join(join) = &command {
            return self.join(join, idempotency, now).map(|seat| Answer::Reply(Reply::json(200, &seat)));
        }
        let role = self.state.role(&credential)?;
        let tenant = role.player().ok().and_then(|player| self.state.roster.seats.get(player as usize));
        let (tenant, idempotency) = (tenant.map_or(0, |seat| seat.tenant), idempotency.filter(|_| command.takes_key()));
        let key = idempotency.map(|idempotency| UsedKey::new(Scope::of(role), tenant, idempotency, now));
        if let Some(key) = &key
            && let Some(first) = self.keys.recall(key, self.limits())?
        {
            return Ok(Answer::Repeat(first));
        }
        // A key keeps its reply, and the caller has moved a large command to a thread where it may take long.
        let encode_here = key.is_some() || command.is_large();
        let answer = match self.execute(role, command, now)? {
            Answer::Receipt(receipt) if encode_here => Answer::Reply(Reply::receipt(&receipt)),
            answer => answer,
        };
        if let (Some(mut key), Answer::Reply(reply)) = (key, &answer) {
            key.answer = self.state.log(Stream::Replies).end();
            self.effect(Record::Reply(Item(reply_item(reply).into())));
            self.effect(Record::Key(key));
        }
        Ok(answer)
    }

    fn execute(&mut self, role: Role, command: Command, now: Millis) -> Result<Answer, Problem> {
        let reply = match command {
            Command::Predict(request) => return Ok(Answer::Predict(Box::new(self.predict(role, request, now)?))),
            Command::Register(order) => Reply::json(200, &self.register(role.player()?, &order, now)?),
            Command::GetOrder { order_id } => Reply::json(200, &self.order(role, order_id, now)?),
            Command::Lookup(body) => Reply::json(200, &self.lookup(role, &body.order_ids, now)?),
            Command::Allowed { object, body } => {
                Reply::json(200, &self.allowed(role.player()?, object, &body.order_ids, now)?)
            }
            Command::Insert { object, body, guards } => {
                let applied = self.edit_now(role.player()?, wire::Edit::insert(object, body), guards, now)?;
                Reply::json(201, &applied)
            }
            Command::Delete { object, entry, guards } => {
                self.edit_now(role.player()?, wire::Edit::delete(object, entry), guards, now)?;
                Reply::no_content()
            }
            Command::Reorder { object, body, guards } => {
                self.edit_now(role.player()?, wire::Edit::reorder(object, body.entries), guards, now)?;
                Reply::json(200, &self.state.queue(role, object)?)
            }
            Command::Edits(batch) => {
                let finishing = batch.ready == Some(true) || batch.seal == Some(true);
                let receipt = self.submit(role.player()?, batch, now)?;
                if finishing {
                    self.proceed(now);
                }
                return Ok(Answer::Receipt(receipt));
            }
            Command::Schedule { player } => Reply::json(200, &self.schedule_counters(role, player)?),
            Command::SetControllers { object, body } => {
                self.share(role.player()?, object, &body.players)?;
                Reply::json(200, &self.state.object(role, object)?)
            }
            Command::ChangeWorld(body) => {
                Reply::json(200, &role.host().and_then(|()| self.change_world(body.changes, now))?)
            }
            Command::ReplaceToken { player } => {
                Reply::json(200, &role.host_or(player).and_then(|()| self.replace_token(player, now))?)
            }
            Command::ReplaceTokens => Reply::json(200, &role.host().map(|()| self.replace_tokens())?),
            command => {
                self.steer(role, command, now)?;
                Reply::json(200, &self.state.game(role, now))
            }
        };
        Ok(Answer::Reply(reply))
    }

    /// The commands that are answered with the game.
    fn steer(&mut self, role: Role, command: Command, now: Millis) -> Result<(), Problem> {
        match command {
            Command::Advance(body) => return role.host().and_then(|()| self.advance(body, now)),
            Command::Resolve(body) => return role.host().and_then(|()| self.resolve(body, now)),
            Command::Ready(body) => self.set_ready(role.player()?, &body)?,
            Command::Seal(body) => self.set_seal(role.player()?, body.tick)?,
            Command::Resign { player } => role.host_or(player).and_then(|()| self.resign(player))?,
            Command::PatchPlayer { player, patch } => role.host().and_then(|()| self.patch_player(player, patch))?,
            Command::PatchClock(patch) => role.host().and_then(|()| self.patch_clock(&patch, now))?,
            _ => return Err(Problem::new(Code::Internal, "the command has no handler")),
        }
        self.proceed(now);
        Ok(())
    }

    pub(super) fn takes_edits(&self) -> bool {
        matches!(self.state.status(), GameStatus::Running | GameStatus::Faulted)
    }

    pub(super) fn not_running(&self) -> Problem {
        let detail = match self.state.status() {
            GameStatus::Lobby => "the game waits in its lobby for the open seats to be filled",
            GameStatus::Resolving => "the turn has ended, and waits for the referee",
            GameStatus::Finished => "the game is finished",
            _ => "the turn is not waiting for a referee",
        };
        Problem::new(Code::GameNotRunning, detail)
    }

    pub(super) fn check_unfinished(&self) -> Result<(), Problem> {
        if self.state.status() == GameStatus::Finished { Err(self.not_running()) } else { Ok(()) }
    }

    /// Whether this player can act at all.
    pub(super) fn check_playing(&self, player: Player) -> Result<(), Problem> {
        match self.state.world.meta.active.contains(player) {
            _ if !self.takes_edits() => Err(self.not_running()),
            false => Err(forbidden("you are out of the game")),
            true => Ok(()),
        }
    }

    pub(super) fn check_open(&self, named: u64) -> Result<(), Problem> {
        let open = self.tick();
        let (code, relation) = match named.cmp(&open) {
            std::cmp::Ordering::Equal => return Ok(()),
            std::cmp::Ordering::Less => (Code::TickClosed, "has run"),
            std::cmp::Ordering::Greater => (Code::TooFarAhead, "is not open yet"),
        };
        Err(Problem::new(code, format!("tick {named} {relation}; the open tick is {open}")).with_tick(open))
    }
}
