//! A game in memory: a fair lock around it, and the rule that nothing leaves before it is durable.
//!
//! A change is applied and queued in one synchronous step under the lock, so a request that is dropped has either
//! done both or neither.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};
use tokio::sync::{Notify, Semaphore};
use tokio_util::sync::CancellationToken;

use super::admission::Admission;
use super::load::Loaded;
use super::membership::Lease;
use super::outbox::{self, Outbox, Signal};
use super::platform::{Work, contain};
use super::snapshot::Backlog;
use super::summary::{Described, Reach};
use super::{Shared, snapshot, unavailable};
use crate::game::{Answer, Call, Command, Frame, Game, Keyring, Millis, Report};
use crate::store::Claim;
use crate::view::Viewer;
use crate::wire::Problem;

/// Work beyond these may take a millisecond, and so leaves the async workers.
const LARGE_WORLD_OBJECTS: usize = 1000;
const SLOW_TICK: Duration = Duration::from_millis(1);

const LONG_READS_PER_GAME: usize = 2;

pub(super) struct Cell {
    pub shared: Arc<Shared>,
    pub claim: Claim,
    pub lease: Arc<Lease>,
    /// `None` once the game is closed and freed.
    pub state: Arc<tokio::sync::Mutex<Option<State>>>,
    pub outbox: Mutex<Outbox>,
    /// The tokens as of the last durable row.
    pub keyring: RwLock<Arc<Keyring>>,
    pub admission: Admission,
    /// When the game must next be woken; `Millis::MAX` is never.
    pub next_wake: AtomicI64,
    pub last_used: AtomicI64,
    /// Tells the timer that the game wakes sooner, or is closed.
    pub retime: Notify,
    /// A child of the runtime's, so that the readers of different games share no lock.
    pub draining: CancellationToken,
    long_reads: Arc<Semaphore>,
}

pub(super) struct State {
    pub game: Game,
    pub backlog: Backlog,
    pub described: Described,
    keyring: Arc<Keyring>,
    effects: Vec<u8>,
    /// Whether the last tick was slow, or none has been timed yet.
    slow_ticks: bool,
}

/// A game as it stood at one moment, which may be shown once `durable` has passed [`Cell::confirm`].
pub(super) struct Look {
    pub frame: Arc<Frame>,
    pub durable: Option<Signal>,
    pub changed: Option<Signal>,
}

impl State {
    fn has_long_ticks(&self) -> bool {
        self.slow_ticks || self.game.object_count() > LARGE_WORLD_OBJECTS
    }

    fn is_long(&self, command: &Command) -> bool {
        let may_touch_all = matches!(command, Command::ChangeWorld(_) | Command::Resign { .. });
        command.is_large() || ((command.may_run_tick() || may_touch_all) && self.has_long_ticks())
    }
}

impl Cell {
    pub fn new(shared: Arc<Shared>, claim: Claim, lease: Arc<Lease>, loaded: Loaded) -> Arc<Self> {
        let Loaded { game, last_seq, backlog, summary } = loaded;
        let keyring = game.keyring();
        let described = Described::new(summary);
        let state = State { game, backlog, described, keyring: keyring.clone(), effects: Vec::new(), slow_ticks: true };
        Arc::new(Self {
            claim,
            lease,
            state: Arc::new(tokio::sync::Mutex::new(Some(state))),
            outbox: Mutex::new(Outbox::new(last_seq)),
            keyring: RwLock::new(keyring),
            admission: Admission::default(),
            next_wake: AtomicI64::new(Millis::MAX),
            last_used: AtomicI64::new(shared.platform.now()),
            retime: Notify::new(),
            draining: shared.draining.child_token(),
            long_reads: Arc::new(Semaphore::new(LONG_READS_PER_GAME)),
            shared,
        })
    }

    pub async fn apply(self: &Arc<Self>, call: Call) -> Result<Answer, Problem> {
        let guard = self.state.clone().lock_owned().await;
        if self.outbox.lock().unstored_bytes() > self.shared.settings.max_unstored_bytes {
            return Err(unavailable("this game is changing faster than it can be stored"));
        }
        let long = guard.as_ref().is_some_and(|state| state.is_long(&call.command));
        self.change(guard, long, Reach::of(&call.command), |game, now| game.apply(call, now)).await?
    }

    /// Runs what the clock has made due, and waits for it to be stored: a slow disk slows a game down.
    pub async fn wake(self: &Arc<Self>) -> Result<(), Problem> {
        let guard = self.state.clone().lock_owned().await;
        let long = guard.as_ref().is_some_and(State::has_long_ticks);
        self.change(guard, long, Reach::Progress, |game, now| game.wake(now)).await
    }

    /// Stores whatever loading changed, such as a deadline put off.
    pub async fn settle(self: &Arc<Self>) -> Result<(), Problem> {
        self.change(self.state.clone().lock_owned().await, false, Reach::Queues, |_, _| ()).await
    }

    /// Runs `work` on the game, on a thread if it is `long`, and waits until its effects are durable.
    pub async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        mut guard: tokio::sync::OwnedMutexGuard<Option<State>>,
        long: bool,
        reach: Reach,
        work: impl FnOnce(&mut Game, Millis) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let (value, durable) = if long {
            let cell = self.clone();
            Box::pin(self.shared.platform.offload(Work::Apply, move || cell.step(&mut guard, reach, work))).await??
        } else {
            let stepped = self.step(&mut guard, reach, work);
            drop(guard);
            stepped?
        };
        self.confirm(durable).await.map(|()| value)
    }

    /// After a panic the game's memory is not to be trusted, so it is dropped, and read again when next wanted.
    fn step<T>(
        self: &Arc<Self>,
        state: &mut Option<State>,
        reach: Reach,
        work: impl FnOnce(&mut Game, Millis) -> T,
    ) -> Result<(T, Option<Signal>), Problem> {
        self.outbox.lock().check_open()?;
        let state = state.as_mut().ok_or_else(|| self.why_closed())?;
        let stepped = contain(|| {
            let (now, started) = (self.shared.platform.now(), Instant::now());
            let value = work(&mut state.game, now);
            let report = state.game.take_report();
            if report.ticks > 0 {
                state.slow_ticks = started.elapsed() > SLOW_TICK;
            }
            self.count(&report);
            Ok((value, self.enqueue(state, &report, reach, now)?))
        });
        stepped.inspect_err(|_| {
            tracing::error!(game = %self.claim.game, "dropping a game from memory after a panic");
            self.close(&unavailable("the game is being reloaded after a failure"));
        })?
    }

    fn enqueue(
        self: &Arc<Self>,
        state: &mut State,
        report: &Report,
        reach: Reach,
        now: Millis,
    ) -> Result<Option<Signal>, Problem> {
        state.game.take_journal(&mut state.effects);
        let bytes = state.effects.len();
        let reach = match reach {
            _ if bytes == 0 => Reach::Queues,
            Reach::Queues if report.ticks > 0 => Reach::Progress,
            reach => reach,
        };
        let summary = state.described.update(&mut state.game, reach, now);
        let keyring = Some(state.game.keyring()).filter(|keyring| !Arc::ptr_eq(keyring, &state.keyring));
        let new_tokens = keyring.inspect(|keyring| state.keyring = keyring.clone());

        let mut outbox = self.outbox.lock();
        outbox.check_open()?;
        let (was_settled, wake_all) = (outbox.is_settled(), new_tokens.is_some());
        if bytes > 0 || summary.is_some() || wake_all {
            let new_row = outbox.push(&mut state.effects, summary, new_tokens);
            state.backlog.add(bytes, new_row);
            if was_settled {
                self.shared.writer.enlist(self.clone());
            }
            self.shared.writer.count_change();
        }
        outbox.touch(|viewer| wake_all || report.changed.contains(viewer));
        let durable = outbox.barrier();
        drop(outbox);

        let next_wake = state.game.next_wake().unwrap_or(Millis::MAX);
        if next_wake < self.next_wake.swap(next_wake, Ordering::AcqRel) {
            self.retime.notify_one();
        }
        if state.backlog.start_if_over(self.shared.settings.snapshot_bytes) {
            self.shared.platform.spawn(snapshot::take(self.clone()));
        }
        Ok(durable)
    }

    fn count(&self, report: &Report) {
        let metrics = &self.shared.metrics;
        let counts = [(&metrics.ticks, report.ticks), (&metrics.tick_overruns, report.overruns)];
        for (counter, count) in counts.into_iter().chain(metrics.verdicts.iter().zip(report.verdicts)) {
            if count > 0 {
                counter.inc_by(count);
            }
        }
        if let Some(lateness_ms) = report.lateness_ms {
            metrics.tick_lateness_seconds.observe(lateness_ms as f64 / 1000.0);
        }
        if let Some(fault) = &report.fault {
            metrics.faults.inc();
            tracing::warn!(game = %self.claim.game, ?fault, "a game's rules failed");
        }
    }

    /// Takes the game's present state and, for `watcher`, a signal of the next change to its view.
    pub async fn look(&self, watcher: Option<Viewer>) -> Result<Look, Problem> {
        let mut guard = self.state.lock().await;
        let frame = guard.as_mut().ok_or_else(|| self.why_closed())?.game.frame();
        let mut outbox = self.outbox.lock();
        outbox.check_open()?;
        Ok(Look { frame, durable: outbox.barrier(), changed: watcher.map(|viewer| outbox.watch(viewer)) })
    }

    /// The present state, once it is durable.
    pub async fn frame(&self) -> Result<Arc<Frame>, Problem> {
        let look = self.look(None).await?;
        self.confirm(look.durable).await.map(|()| look.frame)
    }

    /// Waits until what was seen is durable, and makes sure that no other node can have moved on from it.
    pub async fn confirm(&self, durable: Option<Signal>) -> Result<(), Problem> {
        match durable {
            // The lease held when the request found the game, and the commit passed the fence.
            Some(signal) => signal.await.map_err(|_| self.why_closed()),
            None => self.lease.check(&self.shared),
        }
    }

    /// Runs a long read on a thread. A game gets few at a time, which leaves room for the others'.
    pub async fn read_aside<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
        let permit = self.long_reads.clone().acquire_owned().await;
        let work = move || {
            let _permit = permit;
            work()
        };
        self.shared.platform.offload(Work::Read, work).await
    }

    /// The writer has stored the row that it took.
    pub fn stored(self: &Arc<Self>) {
        let mut outbox = self.outbox.lock();
        let (waiters, keyring) = outbox.stored();
        if let Some(keyring) = keyring {
            *self.keyring.write() = keyring;
        }
        if !outbox.is_settled() {
            self.shared.writer.enlist(self.clone());
        }
        drop(outbox);
        outbox::wake(waiters);
    }

    /// Stops the game here. Whatever was not durable is forgotten, and those who wait for it get `reason`.
    pub fn close(&self, reason: &Problem) {
        self.outbox.lock().close(reason);
        self.shared.directory.forget(self);
        self.retime.notify_one();
    }

    pub fn why_closed(&self) -> Problem {
        self.outbox.lock().check_open().err().unwrap_or_else(super::stopping)
    }
}
