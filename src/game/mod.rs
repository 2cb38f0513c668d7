//! One game as a state machine: seats, clock, scheduler, world and history. It is pure. Time comes in as an argument,
//! and every effect goes out as journal records, which the caller must store before it shows anyone the result.

mod bots;
mod bucket;
mod call;
mod changes;
mod clock;
mod confirm;
mod create;
mod dispatch;
mod edits;
mod effects;
mod frame;
pub(crate) mod history;
mod keys;
mod load;
mod orders;
mod predict;
mod prepare;
mod record;
mod repair;
mod roster;
mod seats;
mod snapshot;
mod sync;
#[cfg(test)]
mod tests;
mod ticks;

use std::sync::Arc;

pub(crate) use call::{Answer, Call, Command, Credential, Guards, Idempotency, Millis, Reply, Role, Stream, TokenHash};
pub(crate) use create::created;
pub(crate) use frame::Frame;
pub(crate) use history::{ArchiveChunk, Line, Log, unpack};
pub(crate) use load::{LoadError, Loader};
pub(crate) use predict::{Foreseen, predict_on};
pub(crate) use prepare::order_ids;
use rand::rngs::StdRng;
pub(crate) use record::{CHUNK_BYTES, FORMAT_VERSION};
pub(crate) use roster::Keyring;
pub(crate) use snapshot::Snapshot;
pub(crate) use sync::{SyncPage, SyncSize};

use self::bucket::Bucket;
use self::edits::{Ran, Scheduled};
use self::effects::Published;
use self::keys::Keys;
use crate::orders::{NameSource, Tick};
use crate::schedule::Schedule;
use crate::sim::Rulesets;
use crate::view::Audience;
use crate::{Limits, wire};

/// What all the games of a server share.
#[derive(Debug)]
pub(crate) struct Env {
    pub rulesets: Rulesets,
    pub limits: Limits,
    /// The server's own, kept in its database.
    pub secret: [u8; 32],
    /// Changes when the database is restored from a backup.
    pub generation: u64,
}

/// What the owner of a game must know of it while it is not loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub status: wire::GameStatus,
    pub wake_at: Option<Millis>,
    /// Whether it runs ticks back to back by itself, and so never leaves memory.
    pub ticking: bool,
}

/// What has happened since the last report, for waking readers and for metrics.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub changed: Audience,
    pub ticks: u64,
    /// How long after its time a timed tick began.
    pub lateness_ms: Option<u64>,
    pub overruns: u64,
    /// Batches that were scheduled, late, closed and too far ahead.
    pub verdicts: [u64; 4],
    pub fault: Option<String>,
}

pub(crate) struct Game {
    /// All that readers need.
    state: Frame,
    shared: Option<Arc<Frame>>,
    names: NameSource,
    generation: u64,
    /// By player.
    schedules: Vec<Schedule<Scheduled>>,
    quotas: Vec<Bucket>,
    /// Unknown OrderIDs tried, by viewer. A restart forgives them.
    guesses: Vec<Bucket>,
    ran: Ran,
    keys: Keys,
    rng: StdRng,
    journal: Vec<u8>,
    published: Published,
    report: Report,
}

impl Game {
    /// The state as it is now. It may be shown once everything journaled so far is stored.
    pub fn frame(&mut self) -> Arc<Frame> {
        self.shared.get_or_insert_with(|| Arc::new(self.state.clone())).clone()
    }

    /// The same as [`frame`](Self::frame), for a caller that owns the game.
    pub fn state(&self) -> &Frame {
        &self.state
    }

    /// Moves out the effects since the last call. Journals concatenate.
    pub fn take_journal(&mut self, out: &mut Vec<u8>) {
        if out.is_empty() && self.journal.len() > 1 << 16 {
            *out = std::mem::take(&mut self.journal);
        } else {
            out.append(&mut self.journal);
            self.journal.shrink_to(1 << 16);
        }
    }

    pub fn take_report(&mut self) -> Report {
        std::mem::take(&mut self.report)
    }

    pub fn keyring(&self) -> Arc<Keyring> {
        self.state.keyring.clone()
    }

    pub fn summary(&self) -> Summary {
        let ticking = self.is_ticking();
        let wake_at = if ticking { Some(0) } else { self.next_wake() };
        Summary { status: self.state.status(), wake_at, ticking }
    }

    pub fn object_count(&self) -> usize {
        self.state.object_count()
    }

    pub fn tick(&self) -> Tick {
        self.state.tick()
    }

    fn limits(&self) -> &Limits {
        &self.state.env.limits
    }
}
