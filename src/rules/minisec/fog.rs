//! Who sees which fleet. A player sees into each sector that holds a planet or fleet of theirs, and those around it.
//!
//! Sectors, unlike a radius, need no comparing of fleet with fleet, and change only when something crosses a border.

use std::collections::{BTreeMap, BTreeSet};

use super::state::{FLEET, Key};
use crate::orders::{ObjectId, Player, PlayerSet, Position};
use crate::sim::{RuleError, Turn};

const SECTOR_WIDTH: i64 = 1_000_000_000;

/// A cube of space. The first is centred on the origin, so the grid is as symmetrical as the map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sector([i64; 3]);

impl From<Position> for Sector {
    fn from(Position { x, y, z }: Position) -> Self {
        Self([x, y, z].map(|axis| (axis + SECTOR_WIDTH / 2).div_euclid(SECTOR_WIDTH)))
    }
}

impl Sector {
    /// Itself and the 26 that touch it.
    fn around(self) -> impl Iterator<Item = Self> {
        let Self([x, y, z]) = self;
        (0..27).map(move |n| Self([x + n / 9 - 1, y + n / 3 % 3 - 1, z + n % 3 - 1]))
    }
}

/// What a turn did that may change who sees what.
#[derive(Default)]
pub struct Fog {
    on: bool,
    /// Where a player may have come or gone.
    changed: BTreeSet<Sector>,
    /// Fleets that are new to their sector.
    newcomers: BTreeMap<ObjectId, Sector>,
}

impl Fog {
    pub fn new(on: bool) -> Self {
        Self { on, ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.on
    }

    /// Notes that a fleet vanished there, or a planet changed hands.
    pub fn changed_at(&mut self, position: Position) {
        if self.on {
            self.changed.insert(position.into());
        }
    }

    /// Notes a new fleet. Its owner was there already, in what made it.
    pub fn appeared(&mut self, fleet: ObjectId, position: Position) {
        if self.on {
            self.newcomers.insert(fleet, position.into());
        }
    }

    pub fn moved(&mut self, fleet: ObjectId, from: Position, to: Position) {
        if self.on && Sector::from(from) != Sector::from(to) {
            self.changed.extend([Sector::from(from), Sector::from(to)]);
            self.appeared(fleet, to);
        }
    }

    pub fn settle(self, turn: &mut Turn) -> Result<(), RuleError> {
        let mut watch = Watch::default();
        let mut news = Vec::new();
        for sector in self.changed.iter().flat_map(|sector| sector.around()).collect::<BTreeSet<_>>() {
            let fleets = turn.indexed(Key::InSector(sector)).filter(|object| object.kind == FLEET);
            for fleet in fleets.filter(|fleet| !self.newcomers.contains_key(&fleet.id())) {
                let watchers = watch.watchers(turn, sector);
                // The same players saw all the fleets that stayed in a sector, so one speaks for the rest.
                if fleet.seen_by == watchers {
                    break;
                }
                news.push((fleet.id(), watchers));
            }
        }
        for (id, sector) in self.newcomers {
            let watchers = watch.watchers(turn, sector);
            news.extend(turn.object(id).filter(|fleet| fleet.seen_by != watchers).map(|_| (id, watchers)));
        }
        let mut news = news.into_iter();
        news.try_for_each(|(id, watchers)| turn.update(id, |fleet| (fleet.hidden, fleet.seen_by) = (true, watchers)))
    }
}

/// Remembers what the index said of each sector.
#[derive(Default)]
struct Watch {
    present: BTreeMap<Sector, PlayerSet>,
    watchers: BTreeMap<Sector, PlayerSet>,
}

impl Watch {
    fn watchers(&mut self, turn: &Turn, sector: Sector) -> PlayerSet {
        *self.watchers.entry(sector).or_insert_with(|| {
            let present = |near| *self.present.entry(near).or_insert_with(|| present_in(turn, near));
            sector.around().map(present).fold(PlayerSet::NONE, |all, some| all | some)
        })
    }
}

fn present_in(turn: &Turn, sector: Sector) -> PlayerSet {
    let any = |key| turn.indexed(key).next().is_some();
    if !any(Key::InSector(sector)) {
        return PlayerSet::NONE;
    }
    (0..turn.players() as Player).filter(|player| any(Key::Watching(sector, *player))).collect()
}
