//! Who sent a request, and whom each route is for.

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;

use super::App;
use crate::game::{Credential, Role, TokenHash};
use crate::wire::{Code, Problem};

impl App {
    /// Tokens are compared by hash, so the time taken tells nothing about them.
    pub(super) fn credential(&self, token: Option<&str>) -> Credential {
        match token.map(TokenHash::of) {
            None => Credential::None,
            Some(hash) if hash == self.admin_token => Credential::Admin,
            Some(hash) => Credential::Token(hash),
        }
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub(super) fn no_token() -> Problem {
    Problem::new(Code::Unauthorized, "send a token in the header `Authorization: Bearer TOKEN`")
}

/// The same for a wrong token and a game that does not exist, so that nobody can probe for games.
pub(super) fn stranger() -> Problem {
    Problem::new(Code::Unauthorized, "the token is not one of this game")
}

pub(super) fn not_admin(credential: Credential) -> Problem {
    match credential {
        Credential::None => no_token(),
        _ => Problem::new(Code::Unauthorized, "this route takes the server's admin token"),
    }
}

/// The roles that a route is for. The game checks again; this check spares it, and the parser, everyone else.
pub(super) trait Audience: Send + 'static {
    const WHO: &'static str;
    /// Whether `?access_token=` will do, for browsers' event streams, which can set no header.
    const TOKEN_IN_QUERY: bool = false;

    fn admits(role: Role) -> bool;
}

macro_rules! audiences {
    ($($name:ident: $roles:pat => $who:literal $(, $token_in_query:literal)?;)*) => {$(
        pub(super) enum $name {}

        impl Audience for $name {
            const WHO: &'static str = $who;
            $(const TOKEN_IN_QUERY: bool = $token_in_query;)?

            fn admits(role: Role) -> bool {
                matches!(role, $roles)
            }
        }
    )*};
}

audiences! {
    Anyone: _ => "a member of the game";
    Listener: _ => "a member of the game", true;
    Host: Role::Admin | Role::Host => "the host";
    Player: Role::Player(_) => "a player";
    HostOrPlayer: Role::Admin | Role::Host | Role::Player(_) => "the host or a player";
}
