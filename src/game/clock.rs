//! When the open tick is due, on either clock. It holds no tick counter: that is the world's.

use serde::{Deserialize, Serialize};

use super::Millis;
use crate::schedule::Window;
use crate::wire::{self, Code, Problem};

const MAX_SECONDS: u64 = 10 * 366 * 86_400;
const MAX_TICK_MS: u64 = 86_400_000;
/// The most that `max_late` can be, and so how far back a player's past must be remembered.
pub(super) const MAX_LATE: u64 = 1000;
const MAX_EARLY: u64 = 100_000;
const DEFAULT_WINDOW: Window = Window { max_late: 4, max_early: 30 };
const DEFAULT_PLAYOUT: u64 = 2;
const HALF_A_QUORUM: &str = "`clock.quorum_percent` and `clock.quorum_seconds` go together";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Clock {
    pub paused: bool,
    /// Time stands still from here while the game is paused or in its lobby, and all else shifts when it resumes.
    stopped_at: Option<Millis>,
    mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Mode {
    Turns(Turns),
    Realtime(Realtime),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Turns {
    turn_seconds: Option<u64>,
    quorum_percent: Option<u64>,
    quorum_seconds: Option<u64>,
    fixed_schedule: bool,
    deadline: Option<Millis>,
    /// The deadline before a quorum or a grace period moved it: what a fixed schedule counts from.
    scheduled: Option<Millis>,
    /// A quorum shortens a turn once, so that it does not undo a later extension by the host or a grace period.
    quorum_met: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Realtime {
    tick_ms: u64,
    playout_ticks: u64,
    window: Window,
    overruns: u64,
    opened_at: Millis,
}

fn bad(detail: impl Into<String>) -> Problem {
    Problem::new(Code::BadRequest, detail)
}

fn within(field: &str, value: Option<u64>, min: u64, max: u64) -> Result<(), Problem> {
    match value.filter(|value| !(min..=max).contains(value)) {
        Some(value) => Err(bad(format!("`clock.{field}` must be from {min} to {max}, not {value}"))),
        None => Ok(()),
    }
}

fn after(time: Millis, seconds: u64) -> Millis {
    time.saturating_add_unsigned(seconds.saturating_mul(1000))
}

impl Clock {
    /// A stopped clock with its whole first turn left.
    pub fn new(request: &wire::NewClock, min_tick_ms: u64, now: Millis) -> Result<Self, Problem> {
        let (paused, mode) = match *request {
            wire::NewClock::Turns(wire::TurnClock {
                turn_seconds,
                quorum_percent,
                quorum_seconds,
                fixed_schedule,
                paused,
            }) => {
                if quorum_percent.is_some() != quorum_seconds.is_some() {
                    return Err(bad(HALF_A_QUORUM));
                }
                let (deadline, fixed_schedule) =
                    (turn_seconds.map(|length| after(now, length)), fixed_schedule == Some(true));
                let turns = Turns {
                    turn_seconds,
                    quorum_percent,
                    quorum_seconds,
                    fixed_schedule,
                    deadline,
                    scheduled: deadline,
                    quorum_met: false,
                };
                (paused, Mode::Turns(turns.checked()?))
            }
            wire::NewClock::Realtime(wire::RealtimeClock { tick_ms, playout_ticks, max_late, max_early, paused }) => {
                let max_late = max_late.unwrap_or(DEFAULT_WINDOW.max_late);
                let window = Window { max_late, max_early: max_early.unwrap_or(DEFAULT_WINDOW.max_early) };
                let playout_ticks = playout_ticks.unwrap_or(DEFAULT_PLAYOUT.min(window.max_early));
                let realtime = Realtime { tick_ms, playout_ticks, window, overruns: 0, opened_at: now };
                (paused, Mode::Realtime(realtime.checked(min_tick_ms)?))
            }
        };
        Ok(Self { paused: paused == Some(true), stopped_at: Some(now), mode })
    }

    /// The clock after a patch. `seated` is false in the lobby, where time stands still whatever `paused` says.
    pub fn patched(
        mut self,
        patch: &wire::ClockPatch,
        seated: bool,
        min_tick_ms: u64,
        now: Millis,
    ) -> Result<Self, Problem> {
        self.paused = patch.paused.map_or(self.paused, |paused| paused == Some(true));
        self.set_running(seated && !self.paused, now);
        self.mode = match self.mode {
            Mode::Turns(turns) => Mode::Turns(turns.patched(patch, self.time(now), now)?),
            Mode::Realtime(realtime) => Mode::Realtime(realtime.patched(patch, min_tick_ms, self.time(now))?),
        };
        Ok(self)
    }

    pub fn is_realtime(&self) -> bool {
        matches!(self.mode, Mode::Realtime(_))
    }

    pub fn is_running(&self) -> bool {
        self.stopped_at.is_none()
    }

    pub fn window(&self) -> Window {
        match self.mode {
            Mode::Turns(_) => Window::default(),
            Mode::Realtime(realtime) => realtime.window,
        }
    }

    pub fn set_running(&mut self, running: bool, now: Millis) {
        match (running, self.stopped_at) {
            (false, None) => self.stopped_at = Some(now),
            (true, Some(stopped_at)) => {
                let shifted = |time: Millis| time.saturating_add(now.saturating_sub(stopped_at));
                match &mut self.mode {
                    Mode::Turns(turns) => {
                        (turns.deadline, turns.scheduled) = (turns.deadline.map(shifted), turns.scheduled.map(shifted));
                    }
                    Mode::Realtime(realtime) => realtime.opened_at = shifted(realtime.opened_at),
                }
                self.stopped_at = None;
            }
            _ => {}
        }
    }

    /// When time alone ends the open tick.
    pub fn due(&self) -> Option<Millis> {
        match self.mode {
            _ if !self.is_running() => None,
            Mode::Turns(turns) => turns.deadline,
            Mode::Realtime(realtime) => Some(realtime.opened_at.saturating_add_unsigned(realtime.tick_ms)),
        }
    }

    /// Shortens the deadline if `ready` of the `awaited` players make a quorum. Taking a ready back does not restore it.
    pub fn count_ready(&mut self, ready: usize, awaited: usize, now: Millis) {
        let time = self.time(now);
        if let Mode::Turns(turns) = &mut self.mode
            && let Some((percent, seconds)) = turns.quorum_percent.zip(turns.quorum_seconds)
            && !turns.quorum_met
            && ready > 0
            && ready as u64 * 100 >= percent.saturating_mul(awaited as u64)
        {
            turns.quorum_met = true;
            turns.deadline = Some(after(time, seconds).min(turns.deadline.unwrap_or(Millis::MAX)));
        }
    }

    /// Starts the next tick's time, and says whether the game had to slow down.
    ///
    /// A real-time tick opens when the last was due, so the rate does not drift. A game that is a whole tick behind
    /// starts afresh from now instead: it never skips a tick, and never runs a burst to catch up.
    pub fn open_next(&mut self, now: Millis) -> bool {
        let (time, due) = (self.time(now), self.due());
        match &mut self.mode {
            Mode::Turns(turns) => {
                turns.scheduled = turns.turn_seconds.map(|length| turns.next_deadline(length, time));
                (turns.deadline, turns.quorum_met) = (turns.scheduled, false);
                false
            }
            Mode::Realtime(realtime) => {
                let due = due.filter(|due| *due <= now);
                let overrun = due.is_some_and(|due| now.abs_diff(due) >= realtime.tick_ms);
                realtime.opened_at = due.filter(|_| !overrun).unwrap_or(time);
                realtime.overruns = realtime.overruns.saturating_add(overrun.into());
                overrun
            }
        }
    }

    /// Anchors the clock to the present, after a load or a fault. A deadline that passed before `up_since`, while no
    /// server took orders, is put off.
    pub fn resume(&mut self, now: Millis, up_since: Millis, grace_seconds: u64) {
        match &mut self.mode {
            _ if self.stopped_at.is_some() => {}
            Mode::Realtime(realtime) => realtime.opened_at = now,
            Mode::Turns(turns) if turns.deadline.is_some_and(|deadline| deadline < up_since) => {
                turns.deadline = Some(after(now, grace_seconds.min(turns.turn_seconds.unwrap_or(u64::MAX))));
            }
            Mode::Turns(_) => {}
        }
    }

    /// The clock without its anchor, which moves with every real-time tick and is set again on loading.
    pub fn lasting(mut self) -> Self {
        if let (Mode::Realtime(realtime), None) = (&mut self.mode, self.stopped_at) {
            realtime.opened_at = 0;
        }
        self
    }

    pub fn form(&self, now: Millis) -> wire::Clock {
        let time = self.time(now);
        match self.mode {
            Mode::Turns(Turns { turn_seconds, quorum_percent, quorum_seconds, fixed_schedule, deadline, .. }) => {
                wire::Clock {
                    paused: self.paused,
                    turn_seconds,
                    quorum_percent,
                    quorum_seconds,
                    fixed_schedule: Some(fixed_schedule),
                    remaining_ms: deadline
                        .filter(|_| !self.is_running())
                        .map(|deadline| deadline.max(time).abs_diff(time)),
                    ..wire::Clock::new(wire::ClockMode::Turns)
                }
            }
            Mode::Realtime(realtime) => wire::Clock {
                paused: self.paused,
                tick_ms: Some(realtime.tick_ms),
                playout_ticks: Some(realtime.playout_ticks),
                max_late: Some(realtime.window.max_late),
                max_early: Some(realtime.window.max_early),
                elapsed_ms: Some(realtime.elapsed_ms(time)),
                overruns: Some(realtime.overruns),
                ..wire::Clock::new(wire::ClockMode::Realtime)
            },
        }
    }

    /// The present, as far as this clock has got.
    fn time(&self, now: Millis) -> Millis {
        self.stopped_at.unwrap_or(now)
    }
}

impl Turns {
    fn checked(self) -> Result<Self, Problem> {
        within("turn_seconds", self.turn_seconds, 1, MAX_SECONDS)?;
        within("quorum_percent", self.quorum_percent, 1, 100)?;
        within("quorum_seconds", self.quorum_seconds, 0, MAX_SECONDS)?;
        Ok(self)
    }

    fn patched(mut self, patch: &wire::ClockPatch, time: Millis, now: Millis) -> Result<Self, Problem> {
        let foreign = [
            ("tick_ms", patch.tick_ms),
            ("playout_ticks", patch.playout_ticks),
            ("max_late", patch.max_late),
            ("max_early", patch.max_early),
        ];
        refuse_foreign(foreign.map(|(field, value)| (field, value.flatten().is_some())), "turn")?;
        if let Some(length) = patch.turn_seconds.filter(|length| *length != self.turn_seconds) {
            self.turn_seconds = length;
            self.scheduled = length.map(|length| after(time, length));
            self.deadline = self.scheduled;
        }
        if let Some(deadline) = patch.deadline {
            self.scheduled = deadline.map(|deadline| time.saturating_add(deadline.as_millisecond().max(now) - now));
            self.deadline = self.scheduled;
        }
        let quorum = (self.quorum_percent, self.quorum_seconds);
        self.quorum_percent = patch.quorum_percent.unwrap_or(self.quorum_percent);
        self.quorum_seconds = patch.quorum_seconds.unwrap_or(self.quorum_seconds);
        if self.quorum_percent.is_some() != self.quorum_seconds.is_some() {
            if patch.quorum_percent.flatten().or(patch.quorum_seconds.flatten()).is_some() {
                return Err(bad(HALF_A_QUORUM));
            }
            (self.quorum_percent, self.quorum_seconds) = (None, None);
        }
        self.quorum_met &= quorum == (self.quorum_percent, self.quorum_seconds);
        self.fixed_schedule = patch.fixed_schedule.map_or(self.fixed_schedule, |fixed| fixed == Some(true));
        self.checked()
    }

    fn next_deadline(&self, length: u64, time: Millis) -> Millis {
        match self.scheduled.filter(|_| self.fixed_schedule) {
            // Deadlines that have gone by are skipped, not run in a burst.
            Some(last) => {
                let missed = time.max(last).abs_diff(last) / length.saturating_mul(1000).max(1);
                after(last, length.saturating_mul(missed + 1))
            }
            None => after(time, length),
        }
    }
}

impl Realtime {
    fn checked(self, min_tick_ms: u64) -> Result<Self, Problem> {
        within("tick_ms", Some(self.tick_ms), min_tick_ms.max(1), MAX_TICK_MS)?;
        within("max_late", Some(self.window.max_late), 0, MAX_LATE)?;
        within("max_early", Some(self.window.max_early), 0, MAX_EARLY)?;
        within("playout_ticks", Some(self.playout_ticks), 0, self.window.max_early)?;
        Ok(self)
    }

    fn patched(self, patch: &wire::ClockPatch, min_tick_ms: u64, time: Millis) -> Result<Self, Problem> {
        let foreign = [
            ("deadline", patch.deadline.flatten().is_some()),
            ("turn_seconds", patch.turn_seconds.flatten().is_some()),
            ("quorum_percent", patch.quorum_percent.flatten().is_some()),
            ("quorum_seconds", patch.quorum_seconds.flatten().is_some()),
            ("fixed_schedule", patch.fixed_schedule.flatten().is_some()),
        ];
        refuse_foreign(foreign, "real-time")?;
        let or = |patch: Option<Option<u64>>, old, default| patch.map_or(old, |value| value.unwrap_or(default));
        let max_late = or(patch.max_late, self.window.max_late, DEFAULT_WINDOW.max_late);
        let max_early = or(patch.max_early, self.window.max_early, DEFAULT_WINDOW.max_early);
        let playout_ticks = or(patch.playout_ticks, self.playout_ticks.min(max_early), DEFAULT_PLAYOUT.min(max_early));
        let tick_ms =
            patch.tick_ms.unwrap_or(Some(self.tick_ms)).ok_or_else(|| bad("`clock.tick_ms` can't be cleared"))?;
        let window = Window { max_late, max_early };
        let mut patched = Self { tick_ms, playout_ticks, window, ..self }.checked(min_tick_ms.min(self.tick_ms))?;
        if tick_ms != self.tick_ms {
            within("tick_ms", Some(tick_ms), min_tick_ms, MAX_TICK_MS)?;
            // The same share of the open tick has passed at the new rate.
            patched.opened_at =
                time.saturating_sub_unsigned(self.elapsed_ms(time).saturating_mul(tick_ms) / self.tick_ms.max(1));
        }
        Ok(patched)
    }

    fn elapsed_ms(&self, time: Millis) -> u64 {
        time.max(self.opened_at).abs_diff(self.opened_at).min(self.tick_ms)
    }
}

fn refuse_foreign<const N: usize>(fields: [(&str, bool); N], mode: &str) -> Result<(), Problem> {
    match fields.into_iter().find(|(_, given)| *given) {
        Some((field, _)) => Err(bad(format!("`{field}` does not apply to a {mode} clock"))),
        None => Ok(()),
    }
}
