//! Feeding a mirror, from the stream or by long polls, through lost connections and restarts.

use std::time::{Duration, Instant};

use super::play::{LONG_POLL, MIN_IDLE};
use super::transport::{Backoff, Failure};
use super::{Adoption, Error, GameClient, Lines, Mirror, Update};
use crate::sim::Rulesets;
use crate::wire::{self, Batch, Game, GameStatus, Receipt};

/// How many syncs in a row may fail their digest before the server is taken to be at fault.
const MAX_DIVERGENCES: u32 = 3;

/// Keeps a [`Mirror`] up to date, for as long as [`next`](Self::next) is called.
///
/// When the connection is lost it resumes from its cursor, trying for the client's [`patience`](super::Client::patience).
#[derive(Debug)]
#[must_use]
pub struct Follower {
    game: GameClient,
    pub(super) mirror: Mirror,
    rulesets: Option<Rulesets>,
    /// The phase in which the mirror was last given the rules.
    rules_phase: Option<Option<String>>,
    polls: bool,
    stream: Option<Stream>,
    /// Whether the next poll need not wait for a change.
    is_behind: bool,
    backoff: Backoff,
    resume_at: Option<tokio::time::Instant>,
    divergences: u32,
    /// Held here while the rules are fetched, so that a dropped future does not lose it.
    unreported: Option<Update>,
}

#[derive(Debug)]
struct Stream {
    lines: Lines,
    opened: Instant,
    kind: String,
    data: String,
}

impl Stream {
    /// The data of the next `sync` event, or `None` at the end.
    async fn next(&mut self) -> Result<Option<String>, Failure> {
        while let Some(line) = self.lines.read().await? {
            match line.split_once(':') {
                Some(("event", kind)) => kind.trim().clone_into(&mut self.kind),
                Some(("data", data)) => self.data.push_str(data),
                None if line.is_empty() => {
                    let (kind, data) = (std::mem::take(&mut self.kind), std::mem::take(&mut self.data));
                    if kind == "sync" {
                        return Ok(Some(data));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Follower {
    pub(super) fn new(game: GameClient) -> Self {
        let (mirror, backoff, rulesets, rules_phase, stream, resume_at, unreported) = Default::default();
        let (polls, is_behind, divergences) = (false, true, 0);
        Self {
            game,
            mirror,
            rulesets,
            rules_phase,
            polls,
            stream,
            is_behind,
            backoff,
            resume_at,
            divergences,
            unreported,
        }
    }

    /// Gives the mirror the game's rules, which must be among `rulesets`, so that it can predict.
    pub fn predicting(self, rulesets: Rulesets) -> Self {
        Self { rulesets: Some(rulesets), rules_phase: None, ..self }
    }

    /// Uses long polls instead of the stream. Each update then reaches the present, which suits a reader that stops to
    /// think: a stream first gives it what waited in the network's buffers.
    pub fn polling(self) -> Self {
        Self { polls: true, stream: None, ..self }
    }

    /// The mirror, as of the last update.
    pub fn mirror(&self) -> &Mirror {
        &self.mirror
    }

    /// The mirror, to tell it of batches that are sent some other way than by [`send`](Self::send).
    pub fn mirror_mut(&mut self) -> &mut Mirror {
        &mut self.mirror
    }

    /// Waits for the next update; the first is the whole view. `None` follows the one that shows the game finished.
    ///
    /// Dropping the future loses nothing, so it can stand in a `select!`. After an error it may be called again.
    pub async fn next(&mut self) -> Result<Option<Update>, Error> {
        while self.unreported.is_none() {
            if self.mirror.game().is_some_and(|game| game.status == GameStatus::Finished) {
                return Ok(None);
            }
            if let Some(time) = self.resume_at {
                tokio::time::sleep_until(time).await;
            }
            self.resume_at = None;
            let reply = if self.polls { self.poll().await } else { self.listen().await };
            match reply {
                Ok(reply) => self.adopt(reply)?,
                Err(failure) => {
                    (self.stream, self.is_behind) = (None, true);
                    self.pause(self.game.transport.patience, failure)?;
                }
            }
        }
        self.refresh_rules().await?;
        Ok(self.unreported.take())
    }

    /// Sends a batch as [`GameClient::send`] does. The mirror predicts with it until the view shows what it did.
    pub async fn send(&mut self, mut batch: Batch) -> Result<Receipt, Error> {
        if self.rulesets.is_some() {
            let ids = crate::game::order_ids(&batch.edits);
            let unknown: Vec<_> = ids.filter(|id| self.mirror.order(*id).is_none()).collect();
            self.game.lookup(&unknown).await?.orders.into_iter().for_each(|order| self.mirror.learn(order));
        }
        let receipt = self.game.send_in_place(&mut batch).await?;
        let input = self.mirror.sent(batch);
        self.mirror.accepted(input, &receipt);
        Ok(receipt)
    }

    fn pause(&mut self, patience: Duration, failure: Failure) -> Result<(), Error> {
        self.resume_at = Some(tokio::time::Instant::now() + self.backoff.pause(failure, patience)?);
        Ok(())
    }

    async fn poll(&mut self) -> Result<wire::Sync, Failure> {
        let wait = if self.is_behind { Duration::ZERO } else { LONG_POLL };
        let sent = Instant::now();
        let body = self.game.get("/sync").query("cursor", self.mirror.cursor()).wait(wait).fetch_once().await?;
        if self.is_behind {
            self.game.shared.clock.lock().observe_round_trip(sent.elapsed());
        }
        Ok(self.read(&body, sent)?)
    }

    async fn listen(&mut self) -> Result<wire::Sync, Failure> {
        let stream = match &mut self.stream {
            Some(stream) => stream,
            None => {
                let opened = Instant::now();
                let response = self.game.get("/stream").query("cursor", self.mirror.cursor()).open_once().await?;
                self.game.shared.clock.lock().observe_round_trip(opened.elapsed());
                let lines = Lines::new(self.game.transport.clone(), response);
                self.stream.insert(Stream { lines, opened, kind: String::new(), data: String::new() })
            }
        };
        let (data, opened) = (stream.next().await?, stream.opened);
        let data = data.ok_or_else(|| Failure::passing(self.game.transport.unreachable("the stream ended")))?;
        Ok(self.read(data.as_bytes(), opened)?)
    }

    fn read(&self, body: &[u8], sent: Instant) -> Result<wire::Sync, Error> {
        let received = Instant::now();
        let reply: wire::Sync = self.game.transport.parse(body)?;
        self.game.shared.clock.lock().observe(&reply.game, sent, received);
        Ok(reply)
    }

    fn adopt(&mut self, reply: wire::Sync) -> Result<(), Error> {
        (self.backoff, self.is_behind) = (Backoff::default(), reply.more);
        // These replies come in order, so the server has forgotten the cursor, and may have gone back to a backup.
        if reply.full && (self.mirror.cursor().is_some() || reply.seq < self.mirror.seq()) {
            self.mirror.rewind();
        }
        match self.mirror.adopt(reply) {
            Adoption::Updated(update) => (self.unreported, self.divergences) = (Some(update), 0),
            Adoption::Partial => {}
            Adoption::Stale => self.resume_at = self.polls.then(|| tokio::time::Instant::now() + MIN_IDLE),
            Adoption::Diverged => {
                (self.stream, self.is_behind, self.divergences) = (None, true, self.divergences + 1);
                if self.divergences.is_multiple_of(MAX_DIVERGENCES) {
                    return Err(Error::Unexpected("the server's digest is not that of the records it sends".into()));
                }
            }
        }
        Ok(())
    }

    async fn refresh_rules(&mut self) -> Result<(), Error> {
        let phase = self.mirror.game().map(|game: &Game| game.phase.clone());
        if let Some(rulesets) = self.rulesets.as_ref().filter(|_| phase != self.rules_phase) {
            let rules = self.game.rules().await?;
            self.mirror.set_rules(rulesets, &rules)?;
            self.rules_phase = phase;
        }
        Ok(())
    }
}
