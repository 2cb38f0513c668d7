//! Who plays, and the tokens that they hold.

use serde::{Deserialize, Serialize};

use super::{Credential, Role, TokenHash};
use crate::orders::{Player, Tick};
use crate::wire::{Code, Problem};

const MAX_NAME_CHARS: usize = 200;

/// The state of a game that everyone sees, apart from its clock and world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Roster {
    pub stage: Stage,
    pub seats: Vec<Seat>,
}

/// Whether the game is finished is for the world to say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    Lobby,
    Running,
    Resolving,
    Faulted(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Seat {
    pub name: String,
    pub bot: Option<String>,
    pub open: bool,
    pub ready: bool,
    pub sealed_through: Tick,
    /// How often it has been handed on. A newcomer must not be answered from the idempotency keys of the last.
    pub tenant: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Keyring {
    pub(super) host: Option<TokenHash>,
    pub(super) spectator: Option<TokenHash>,
    pub(super) join_code: Option<TokenHash>,
    pub(super) players: Vec<Option<TokenHash>>,
}

impl Keyring {
    pub fn role(&self, credential: &Credential) -> Option<Role> {
        let token = match *credential {
            Credential::Admin => return Some(Role::Admin),
            Credential::None => return None,
            Credential::Token(token) => Some(token),
        };
        let player = self.players.iter().position(|held| *held == token).map(|seat| Role::Player(seat as Player));
        player.or((token == self.host).then_some(Role::Host)).or((token == self.spectator).then_some(Role::Spectator))
    }

    /// Replaces all but the players' tokens with those that `seed` gives.
    pub(super) fn issue(&mut self, seed: &[u8; 32]) {
        let tokens = game_tokens(seed);
        [self.host, self.spectator, self.join_code] =
            [&tokens.host_token, &tokens.spectator_token, &tokens.join_code].map(|token| Some(TokenHash::of(token)));
    }
}

pub(super) fn game_tokens(seed: &[u8; 32]) -> crate::wire::GameTokens {
    crate::wire::GameTokens {
        host_token: format!("oth_{}", secret(seed, "host", 20)),
        spectator_token: format!("ots_{}", secret(seed, "spectator", 20)),
        join_code: secret(seed, "join", 12),
    }
}

pub(super) fn player_token(seed: &[u8; 32], player: Player) -> String {
    format!("otp_{}", secret(seed, &format!("player {player}"), 20))
}

fn secret(seed: &[u8; 32], purpose: &str, bytes: usize) -> String {
    hex::encode(&blake3::keyed_hash(seed, purpose.as_bytes()).as_bytes()[..bytes])
}

/// Checks the name of a game, a player, a phase or a kind of thing.
pub(super) fn check_name(field: &str, name: &str) -> Result<(), Problem> {
    let problem = match name.chars().count() {
        _ if name.trim().is_empty() => "is empty".to_owned(),
        count if count > MAX_NAME_CHARS => format!("is longer than {MAX_NAME_CHARS} characters"),
        _ => return Ok(()),
    };
    Err(Problem::new(Code::BadRequest, format!("`{field}` {problem}")))
}
