//! Joining, tokens, handing a seat on, resigning, sharing, and saying ready.

use std::sync::Arc;

use rand::RngExt;

use super::changes::player_set;
use super::dispatch::forbidden;
use super::keys::{Scope, UsedKey};
use super::record::Record;
use super::roster::{Seat, check_name, game_tokens, player_token};
use super::{Game, Idempotency, Millis, TokenHash};
use crate::orders::{ObjectId, Player, Tick};
use crate::schedule::Window;
use crate::sim::{Input, Refusal, controlled};
use crate::wire::{self, Code, Problem};

impl Game {
    pub(super) fn join(
        &mut self,
        join: &wire::Join,
        key: Option<Idempotency>,
        now: Millis,
    ) -> Result<wire::Seat, Problem> {
        let code = TokenHash::of(&join.code.trim().to_ascii_lowercase());
        if Some(code) != self.state.keyring.join_code {
            return Err(Problem::new(Code::Unauthorized, "this is not the game's join code"));
        }
        let key = key.map(|key| {
            // The seed needs the key itself, which is never stored; what is stored is a hash of it.
            let seed = *blake3::keyed_hash(&self.state.env.secret, &[code.0, key.key].concat()).as_bytes();
            let scoped = Idempotency { key: *blake3::hash(&seed).as_bytes(), ..key };
            (UsedKey::new(Scope::JOIN, 0, scoped, now), seed)
        });
        let seed = key.map_or_else(|| self.rng.random(), |(_, seed)| seed);
        let reply = |player| wire::Seat { player, name: join.name.clone(), token: Some(player_token(&seed, player)) };
        if let Some((key, _)) = &key
            && let Some(player) = self.keys.recall(key, self.limits())?
        {
            return Ok(reply(player as Player));
        }
        check_name("name", &join.name)?;
        self.check_unfinished()?;
        let open =
            self.state.seats().find(|(player, seat)| seat.open && self.state.world.meta.active.contains(*player));
        let (player, _) = open.ok_or_else(|| Problem::new(Code::LackOfResources, "no seat is open"))?;
        let seat = self.seat(player)?;
        (seat.name, seat.open) = (join.name.clone(), false);
        self.set_token(player, Some(&player_token(&seed, player)));
        if let Some((mut key, _)) = key {
            key.answer = player.into();
            self.effect(Record::Key(key));
        }
        self.proceed(now);
        Ok(reply(player))
    }

    /// Whoever gets the token has the seat, so an open one is filled.
    pub(super) fn replace_token(&mut self, player: Player, now: Millis) -> Result<wire::Seat, Problem> {
        let seat = self.seat(player)?;
        seat.open = false;
        let (name, token) = (seat.name.clone(), player_token(&self.rng.random(), player));
        self.set_token(player, Some(&token));
        self.proceed(now);
        Ok(wire::Seat { player, name, token: Some(token) })
    }

    pub(super) fn replace_tokens(&mut self) -> wire::GameTokens {
        let seed = self.rng.random();
        Arc::make_mut(&mut self.state.keyring).issue(&seed);
        game_tokens(&seed)
    }

    pub(super) fn patch_player(&mut self, player: Player, patch: wire::PlayerPatch) -> Result<(), Problem> {
        self.seat(player)?;
        patch.name.as_deref().map_or(Ok(()), |name| check_name("name", name))?;
        if patch.open == Some(true) {
            self.check_unfinished()?;
            if !self.state.world.meta.active.contains(player) {
                return Err(Problem::new(
                    Code::BadRequest,
                    "`open`: a seat that is out of the game can't be handed on",
                ));
            }
            self.set_token(player, None);
            let seat = self.seat(player)?;
            (seat.bot, seat.tenant) = (None, seat.tenant + 1);
        }
        let seat = self.seat(player)?;
        seat.open = patch.open.unwrap_or(seat.open);
        seat.name = patch.name.unwrap_or(std::mem::take(&mut seat.name));
        Ok(())
    }

    pub(super) fn resign(&mut self, player: Player) -> Result<(), Problem> {
        self.seat(player)?;
        self.check_unfinished()?;
        self.seat(player)?.open = false;
        self.input(Input::Resign { player })?;
        self.conclude();
        Ok(())
    }

    pub(super) fn share(&mut self, player: Player, object: ObjectId, with: &[Player]) -> Result<(), Problem> {
        let slot = controlled(&self.state.world, player, object).map_err(self.state.refused(object))?;
        if slot.object.owner != Some(player) {
            return Err(forbidden("only the owner may share an object"));
        }
        let players = player_set("players", with, self.state.players())?;
        self.check_playing(player)?;
        self.input(Input::Share { object, players })?;
        Ok(())
    }

    pub(super) fn set_ready(&mut self, player: Player, body: &wire::Ready) -> Result<(), Problem> {
        self.check_playing(player)?;
        self.check_open(body.tick)?;
        if !body.ready && self.state.seal(player) >= body.tick {
            return Err(self.state.refused(ObjectId::nil())(Refusal::Sealed));
        }
        self.seat(player)?.ready = body.ready;
        Ok(())
    }

    pub(super) fn set_seal(&mut self, player: Player, tick: Tick) -> Result<(), Problem> {
        self.check_playing(player)?;
        self.seal_within(player, tick, self.state.clock.window())
    }

    pub(super) fn seal_within(&mut self, player: Player, tick: Tick, window: Window) -> Result<(), Problem> {
        let (open, in_turns) = (self.tick(), !self.state.clock.is_realtime());
        let Some(schedule) = self.schedules.get_mut(player as usize) else { return Ok(()) };
        if schedule.seal(tick, open, window).is_err() {
            let detail = format!("a seal reaches at most tick {}", open.saturating_add(window.max_early));
            return Err(Problem::new(Code::TooFarAhead, detail).with_tick(open));
        }
        let sealed_through = schedule.sealed_through();
        let seat = self.seat(player)?;
        seat.sealed_through = sealed_through;
        seat.ready |= in_turns && sealed_through >= open;
        Ok(())
    }

    pub(super) fn seat(&mut self, player: Player) -> Result<&mut Seat, Problem> {
        let seat = Arc::make_mut(&mut self.state.roster).seats.get_mut(player as usize);
        seat.ok_or_else(|| Problem::new(Code::NotFound, format!("the game has no player {player}")))
    }

    fn set_token(&mut self, player: Player, token: Option<&str>) {
        if let Some(held) = Arc::make_mut(&mut self.state.keyring).players.get_mut(player as usize) {
            *held = token.map(TokenHash::of);
        }
    }
}
