//! What goes into a game, and what comes out.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::predict::PredictJob;
use crate::orders::Player;
use crate::view::Viewer;
use crate::{json, wire};

/// Unix time in milliseconds.
pub(crate) type Millis = i64;

/// What is kept of a token or a join code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TokenHash(pub [u8; 32]);

impl TokenHash {
    pub fn of(token: &str) -> Self {
        Self(*blake3::hash(token.as_bytes()).as_bytes())
    }
}

/// What a request showed to say who sent it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Credential {
    /// The server's admin token, already checked.
    Admin,
    Token(TokenHash),
    /// Enough only to join.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Admin,
    Host,
    Spectator,
    Player(Player),
}

impl Role {
    pub fn is_host(self) -> bool {
        matches!(self, Self::Admin | Self::Host)
    }

    pub fn viewer(self) -> Viewer {
        match self {
            Self::Player(player) => Viewer::Player(player),
            _ => Viewer::Observer,
        }
    }
}

/// An `Idempotency-Key`, and the request that it came with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Idempotency {
    /// BLAKE3 of the unquoted key.
    pub key: [u8; 32],
    /// A hash of the method, path, query and body, the same however they are spelled. It is stored.
    pub fingerprint: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub credential: Credential,
    pub idempotency: Option<Idempotency>,
    pub command: Command,
}

/// The `?if_tick=` and `?if_revision=` of an immediate write.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Guards {
    pub if_tick: Option<u64>,
    pub if_revision: Option<u64>,
}

/// Everything that changes a game, and the reads that spend a player's allowance of unknown OrderIDs.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    Join(wire::Join),
    ReplaceToken { player: u32 },
    Resign { player: u32 },
    PatchPlayer { player: u32, patch: wire::PlayerPatch },
    ReplaceTokens,
    PatchClock(wire::ClockPatch),
    Ready(wire::Ready),
    Seal(wire::Seal),
    Advance(wire::Advance),
    Resolve(wire::Resolve),
    ChangeWorld(wire::WorldChanges),
    SetControllers { object: Uuid, body: wire::Controllers },
    Register(wire::NewOrder),
    GetOrder { order_id: u64 },
    Lookup(wire::OrderIds),
    Allowed { object: Uuid, body: wire::OrderIds },
    Insert { object: Uuid, body: wire::NewEntry, guards: Guards },
    Delete { object: Uuid, entry: wire::EntryName, guards: Guards },
    Reorder { object: Uuid, body: wire::Reorder, guards: Guards },
    Edits(wire::Batch),
    Schedule { player: Option<u32> },
    Predict(wire::Predict),
}

/// A successful reply, ready to send. The body is JSON, or empty with 204.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reply {
    pub status: u16,
    pub body: Bytes,
}

impl Reply {
    pub fn json(status: u16, body: &impl Serialize) -> Self {
        // Most replies fit, and growing a buffer to that size would cost as much as filling it.
        let mut bytes = Vec::with_capacity(1024);
        json::write(body, &mut bytes);
        Self { status, body: bytes.into() }
    }

    pub fn receipt(receipt: &wire::Receipt) -> Self {
        Self::json(if receipt.status == wire::ReceiptStatus::Applied { 200 } else { 202 }, receipt)
    }

    pub fn no_content() -> Self {
        Self { status: 204, body: Bytes::new() }
    }
}

pub(crate) enum Answer {
    Reply(Reply),
    /// A [`Reply::receipt`] that is yet to be encoded, which need not keep the game from its next call.
    Receipt(wire::Receipt),
    /// The key was used before: the first reply is this item of [`Stream::Replies`].
    Repeat(u64),
    Predict(Box<PredictJob>),
}

/// One append-only sequence of a game's history. Items are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stream {
    Replay,
    Hashes,
    Replies,
    Events(Viewer),
}

impl Stream {
    pub fn events(role: Role) -> Self {
        Self::Events(role.viewer())
    }

    /// The stream's number in storage.
    pub fn code(self) -> i64 {
        match self {
            Self::Replay => 0,
            Self::Hashes => 1,
            Self::Replies => 2,
            Self::Events(viewer) => 3 + viewer.index() as i64,
        }
    }
}
