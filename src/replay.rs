//! Running a replay file again, through the same step as the server, and checking every hash.

use serde::Serialize;

use crate::game::Line;
use crate::game::history::{Header, Hex, REPLAY_FORMAT};
use crate::orders::{Player, PlayerSet, Tick};
use crate::sim::{self, Reason, Rules, Rulesets, TickInput, World};
use crate::view::{Delta, form};
use crate::wire;

/// Why a replay does not check out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// It does not start with a replay's header.
    #[error("this is not an ordertick replay: it does not start with an `ordertick_replay` line")]
    Foreign,
    /// It needs a format or a ruleset that is not here.
    #[error("this replay can't be run here: {0}")]
    Unsupported(String),
    /// A line can't be read, or is out of place.
    #[error("line {line} is damaged: {cause}")]
    Damaged {
        /// Counted from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// It stops before its last line.
    #[error("the replay is truncated: it stops after tick {after_tick}, without its `end` line")]
    Truncated {
        /// The last tick that checked out.
        after_tick: Tick,
    },
    /// The world came out differently: an input was altered, or the rules are not deterministic.
    #[error("tick {tick} differs: {cause}")]
    Differs {
        /// The first tick that differs.
        tick: Tick,
        /// How.
        cause: String,
    },
}

/// A replay that checked out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The game's name.
    pub name: String,
    /// How many ticks ran.
    pub ticks: u64,
    /// The world's last hash, in hex.
    pub hash: String,
    /// Who won, if the game ended.
    pub winners: Option<Vec<Player>>,
}

/// One view of a replayed world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct State {
    /// The last tick that has run; 0 just after setup.
    pub tick: Tick,
    /// The objects in view.
    pub objects: Vec<wire::Object>,
    /// The queues in view.
    pub queues: Vec<wire::Queue>,
    /// The orders in those queues.
    pub orders: Vec<wire::Order>,
    /// The world's events in that tick, and since the one before. Their `seq` is 0.
    pub events: Vec<wire::Event>,
}

/// Takes a replay file line by line.
pub struct Replayer {
    rulesets: Rulesets,
    line: u64,
    run: Option<Run>,
    /// A line that stopped short. If no other follows, the file was cut there.
    cut: Option<ReplayError>,
}

struct Run {
    name: String,
    rules: Rules,
    world: World,
    /// Those of the last tick, and those since.
    events: [Vec<(Tick, sim::Event)>; 2],
    ended: bool,
}

impl Replayer {
    /// A replayer that knows these rulesets.
    pub fn new(rulesets: Rulesets) -> Self {
        Self { rulesets, line: 0, run: None, cut: None }
    }

    /// Takes the next line. If that ran a tick, gives its number: 0 for the setup.
    ///
    /// # Errors
    /// If the line is damaged or its tick differs. Nothing after it can be trusted.
    pub fn feed(&mut self, line: &str) -> Result<Option<Tick>, ReplayError> {
        self.line += 1;
        let text = line.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return Ok(None);
        }
        self.cut.clone().map_or(Ok(()), Err)?;
        let damaged = |cause: String| ReplayError::Damaged { line: self.line, cause };
        match (serde_json::from_str(text), &mut self.run) {
            (Ok(Line::Header(header)), None) => {
                self.run = Some(Run::start(header, &self.rulesets)?);
                // The server, too, goes on without the options that are for setup only.
                self.remake_rules()?;
                Ok(Some(0))
            }
            (Ok(line), Some(run)) => run.take(line, damaged),
            (Err(error), run) if error.is_eof() && (run.is_some() || text.contains("ordertick_replay")) => {
                self.cut = Some(damaged(error.to_string()));
                Ok(None)
            }
            (Err(error), Some(_)) => Err(damaged(error.to_string())),
            (Err(error), None) => Err(unreadable_header(text, || damaged(error.to_string()))),
            (Ok(_), None) => Err(ReplayError::Foreign),
        }
    }

    /// How many seats the game has; 0 before its header.
    pub fn players(&self) -> usize {
        self.run.as_ref().map_or(0, |run| run.rules.players)
    }

    /// What a player sees now, or with `None` the host. `None` before the header.
    pub fn view(&self, player: Option<Player>) -> Option<State> {
        let world = &self.run.as_ref()?.world;
        let Delta { objects, queues, orders, .. } = Delta::whole(world, player.into());
        Some(State { tick: world.tick - 1, objects, queues, orders, events: self.events(player) })
    }

    /// The events of [`view`](Self::view).
    pub(crate) fn events(&self, player: Option<Player>) -> Vec<wire::Event> {
        let events = self.run.iter().flat_map(|run| &run.events[0]);
        let told = events.filter(|(_, event)| event.players.includes(player.into()));
        told.map(|(tick, event)| form::event(0, *tick, event.clone())).collect()
    }

    /// Makes the rules again as loading a game does, so that they forget whatever they kept outside the world.
    pub(crate) fn remake_rules(&mut self) -> Result<(), ReplayError> {
        let Some(Run { rules, .. }) = &mut self.run else { return Ok(()) };
        let made =
            self.rulesets.rules(&rules.about.name, Some(rules.about.version), rules.options.to_map(), rules.players);
        *rules = made.map_err(|error| ReplayError::Unsupported(error.to_string()))?;
        Ok(())
    }

    /// Says that there are no more lines.
    ///
    /// # Errors
    /// If the file was empty or is truncated.
    pub fn finish(self) -> Result<Summary, ReplayError> {
        let Some(Run { name, mut world, ended, .. }) = self.run else {
            return Err(self.cut.map_or(ReplayError::Foreign, |_| ReplayError::Truncated { after_tick: 0 }));
        };
        let ticks = world.tick - 1;
        if !ended {
            return Err(ReplayError::Truncated { after_tick: ticks });
        }
        self.cut.map_or(Ok(()), Err)?;
        let winners = world.meta.ending.as_ref().map(|ending| ending.winners.iter().collect());
        Ok(Summary { name, ticks, hash: hex::encode(world.hash()), winners })
    }
}

impl std::fmt::Debug for Replayer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Replayer").field("line", &self.line).finish_non_exhaustive()
    }
}

fn unreadable_header(text: &str, damaged: impl FnOnce() -> ReplayError) -> ReplayError {
    let line: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    match line.get("ordertick_replay").map(|header| header["format"].as_u64()) {
        Some(Some(format)) if format > REPLAY_FORMAT.into() => newer_format(format),
        Some(_) => damaged(),
        None => ReplayError::Foreign,
    }
}

fn newer_format(format: u64) -> ReplayError {
    ReplayError::Unsupported(format!("its format is {format}, and this release reads up to {REPLAY_FORMAT}"))
}

impl Run {
    fn start(header: Header, rulesets: &Rulesets) -> Result<Self, ReplayError> {
        let Header { format, name, ruleset, version, seed, players, options, bounds } = header;
        if format > REPLAY_FORMAT {
            return Err(newer_format(format.into()));
        }
        if !(1..=PlayerSet::CAPACITY).contains(&players.len()) {
            return Err(ReplayError::Unsupported(format!("it has {} players", players.len())));
        }
        let rules = rulesets.rules(&ruleset, Some(version), options.to_map(), players.len());
        let rules = rules.map_err(|error| ReplayError::Unsupported(error.to_string()))?;
        let failed = |error| ReplayError::Differs { tick: 0, cause: format!("the setup fails: {error}") };
        let (world, outcome) = sim::genesis(&rules, seed.0, bounds).map_err(failed)?;
        let events = [outcome.events.into_iter().map(|event| (0, event)).collect(), Vec::new()];
        Ok(Self { name, rules, world, events, ended: false })
    }

    fn take(&mut self, line: Line, damaged: impl Fn(String) -> ReplayError) -> Result<Option<Tick>, ReplayError> {
        let open = self.world.tick;
        match line {
            _ if self.ended => return Err(damaged("it comes after the `end` line".to_owned())),
            Line::Header(_) => return Err(damaged("it is a second header".to_owned())),
            Line::Tick { tick, .. } | Line::End { tick, .. } if tick != open => {
                return Err(damaged(format!("it is for tick {tick}, but tick {open} comes next")));
            }
            Line::Order { order_id, order } => self.world.orders.insert(order_id, order, PlayerSet::NONE),
            Line::Input(input) => {
                let outcome = sim::apply(&mut self.world, &self.rules, &input).map_err(|error| differs(open, error))?;
                self.events[1].extend(outcome.events.into_iter().map(|event| (open, event)));
            }
            Line::Tick { input, hash, .. } => return self.tick(&input, hash).map(|()| Some(open)),
            Line::End { hash, .. } => {
                // The incremental hash is checked too, by this one that trusts nothing.
                compare(open, hash, self.world.hash_from_scratch())?;
                self.ended = true;
            }
        }
        Ok(None)
    }

    fn tick(&mut self, input: &TickInput, hash: Hex) -> Result<(), ReplayError> {
        let tick = self.world.tick;
        let outcome =
            sim::step(&mut self.world, &self.rules, input, Reason::Replay).map_err(|error| differs(tick, error))?;
        self.events[0] = std::mem::take(&mut self.events[1]);
        self.events[0].extend(outcome.events.into_iter().map(|event| (tick, event)));
        compare(tick, hash, self.world.hash())
    }
}

fn differs(tick: Tick, cause: impl std::fmt::Display) -> ReplayError {
    ReplayError::Differs { tick, cause: cause.to_string() }
}

fn compare(tick: Tick, Hex(recorded): Hex, got: [u8; 32]) -> Result<(), ReplayError> {
    if recorded == got {
        return Ok(());
    }
    Err(differs(tick, format!("its hash is {}, but {} was recorded", hex::encode(got), hex::encode(recorded))))
}
