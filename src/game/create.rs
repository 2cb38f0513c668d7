//! A new game.

use std::sync::Arc;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use uuid::Uuid;

use super::clock::Clock;
use super::history::{Header, Hex, Item, REPLAY_FORMAT};
use super::record::{Identity, Record, Start};
use super::roster::{Roster, Seat, Stage, check_name, game_tokens, player_token};
use super::{Env, Game, Keyring, Line, Millis, Role, TokenHash};
use crate::Limits;
use crate::json::Doc;
use crate::orders::{NameSource, PlayerSet};
use crate::sim::{self, About, Bounds, OptionError};
use crate::wire::{self, Code, Problem};

impl From<OptionError> for Problem {
    fn from(error: OptionError) -> Self {
        Self::new(Code::BadRequest, error.to_string())
    }
}

pub(super) fn bounds(limits: &Limits) -> Bounds {
    Bounds {
        queue_entries: limits.max_queue_entries,
        objects: limits.max_objects,
        object_bytes: limits.max_object_bytes,
    }
}

/// The reply to creating a game. Its tokens come from the seed, so a repeat is answered without their being stored.
pub(crate) fn created(game: wire::Game, seats_with_tokens: &[bool], token_seed: &[u8; 32]) -> wire::CreatedGame {
    let seat = |(seat, has_token): (&wire::Player, &bool)| wire::Seat {
        player: seat.player,
        name: seat.name.clone(),
        token: has_token.then(|| player_token(token_seed, seat.player)),
    };
    let players = game.players.iter().zip(seats_with_tokens).map(seat).collect();
    let wire::GameTokens { host_token, spectator_token, join_code } = game_tokens(token_seed);
    wire::CreatedGame { game, host_token, spectator_token, join_code, players }
}

impl Game {
    /// The game exists once its first [`snapshot`](Self::snapshot) is stored, archive and all.
    pub fn create(
        env: Arc<Env>,
        id: Uuid,
        request: wire::NewGame,
        token_seed: &[u8; 32],
        entropy: [u8; 32],
        now: Millis,
    ) -> Result<(Self, wire::Game), Problem> {
        let wire::NewGame { name, ruleset, seed, clock, players, options } = request;
        check_name("name", &name)?;
        check_player_count(players.len(), &env.limits)?;
        let clock = Clock::new(&clock, env.limits.min_tick_ms, now)?;
        let options = Doc::from_members(options.unwrap_or_default());
        let setup = env.rulesets.rules(&ruleset, None, options.to_map(), players.len())?;
        setup.validate()?;
        if setup.refereed && clock.is_realtime() {
            return Err(OptionError::new("referee", "needs a turn clock; drive real time with `advance`").into());
        }
        let seats = seats(players, &setup.about)?;

        let mut rng = StdRng::from_seed(entropy);
        let (seed, bounds) = (seed.map_or_else(|| rng.random(), wire::Seed::to_bytes), bounds(&env.limits));
        let (world, mut outcome) = sim::genesis(&setup, seed, bounds).map_err(|error| {
            let code = if error.is_over_limit() { Code::TooLarge } else { Code::BadRequest };
            Problem::new(code, format!("the game can't be set up: {error}"))
        })?;
        let version = setup.about.version;
        let rules = env.rulesets.rules(&ruleset, Some(version), setup.options.to_map(), seats.len())?;
        let players = seats.iter().map(|seat| seat.name.clone()).collect();
        let identity = Identity { name, ruleset, version, options: rules.options.clone(), secret: rng.random() };
        let (name, ruleset) = (identity.name.clone(), identity.ruleset.clone());
        let header =
            Header { format: REPLAY_FORMAT, name, ruleset, version, seed: Hex(seed), players, options, bounds };
        let start = Start {
            identity: Arc::new(identity),
            meta: world.meta.clone(),
            keyring: Arc::new(keyring(&seats, token_seed)),
            roster: Arc::new(Roster { stage: Stage::Lobby, seats }),
            clock,
            names: NameSource::new(rng.random()),
            generation: env.generation,
            tick: world.tick,
            edition: world.edition,
        };

        let mut game = Self::start(env, id, start, rules, rng);
        game.state.world = world;
        game.effect(Record::Line(Item::of(&Line::Header(header))));
        game.absorb(&mut outcome, 0);
        game.touch_game();
        game.prepare_tick(now);
        game.publish();
        // The first snapshot holds all of it.
        game.journal = Vec::new();
        let form = game.state.game(Role::Host, now);
        Ok((game, form))
    }

    pub fn seats_with_tokens(&self) -> Vec<bool> {
        self.state.keyring.players.iter().map(Option::is_some).collect()
    }
}

fn check_player_count(count: usize, limits: &Limits) -> Result<(), Problem> {
    let most = limits.max_players.min(PlayerSet::CAPACITY);
    match count {
        0 => Err(Problem::new(Code::BadRequest, "`players` must list at least one player")),
        count if count > most => Err(Problem::new(Code::TooLarge, format!("`players`: a game has at most {most}"))),
        _ => Ok(()),
    }
}

fn seats(players: Vec<wire::NewPlayer>, about: &About) -> Result<Vec<Seat>, Problem> {
    let seat = |(index, wire::NewPlayer { name, bot, open })| {
        check_name(&format!("players[{index}].name"), &name)?;
        let open = open == Some(true);
        let problem = match &bot {
            Some(_) if open => "can't be given for an open seat".to_owned(),
            Some(_) if about.bots.is_empty() => format!("can't be given: `{}` has no bots", about.name),
            Some(bot) if !about.bots.contains(bot) => format!("must be one of: {}", about.bots.join(", ")),
            _ => return Ok(Seat { name, bot, open, ..Seat::default() }),
        };
        Err(Problem::new(Code::BadRequest, format!("`players[{index}].bot` {problem}")))
    };
    players.into_iter().enumerate().map(seat).collect()
}

fn keyring(seats: &[Seat], token_seed: &[u8; 32]) -> Keyring {
    let token = |(player, seat): (_, &Seat)| {
        (!seat.open && seat.bot.is_none()).then(|| TokenHash::of(&player_token(token_seed, player)))
    };
    let mut keyring = Keyring { players: (0..).zip(seats).map(token).collect(), ..Keyring::default() };
    keyring.issue(token_seed);
    keyring
}
