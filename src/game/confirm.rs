//! Confirmation: through which tick the inputs to some objects can no longer change. It never goes back.

use uuid::Uuid;

use super::record::Record;
use super::{Frame, Game, Role};
use crate::orders::{ObjectId, Player, PlayerSet, Tick};
use crate::sim::Changed;
use crate::view::form;
use crate::wire::{self, Code, Problem};

impl Frame {
    pub fn confirmed(&self, role: Role, objects: &[Uuid], until_tick: Option<u64>) -> Result<wire::Confirmed, Problem> {
        let most = self.env.limits.max_lookup_ids;
        if objects.len() > most {
            return Err(Problem::new(Code::TooLarge, format!("`objects` names at most {most}")));
        }
        let mut groups = Vec::with_capacity(objects.len().max(1));
        for &id in objects {
            let slot = form::seen(&self.world, role.viewer(), id).map_err(self.refused(id))?;
            groups.push((slot.object.controllers(), self.floor(id)));
        }
        if objects.is_empty() {
            groups.push((self.world.meta.active, 0));
        }
        let (confirmed_tick, until) = (self.tick().saturating_sub(1), until_tick.unwrap_or(self.tick()));
        let (mut lowest, mut waiting_for) = (Tick::MAX, PlayerSet::NONE);
        for (players, floor) in groups {
            let level = self.level(players).max(floor).max(confirmed_tick);
            lowest = lowest.min(level);
            if level < until {
                let behind = (players & self.world.meta.active).iter().filter(|player| self.seal(*player) < until);
                waiting_for = waiting_for | behind.collect();
            }
        }
        let waiting_for = waiting_for.iter().collect();
        Ok(wire::Confirmed { tick: self.tick(), confirmed_tick, inputs_confirmed_tick: lowest, waiting_for })
    }

    pub(super) fn floor(&self, object: ObjectId) -> Tick {
        self.floors.get(&object).copied().unwrap_or(0)
    }

    pub(super) fn seal(&self, player: Player) -> Tick {
        self.roster.seats.get(player as usize).map_or(0, |seat| seat.sealed_through)
    }

    /// The lowest seal among those of `players` who are active. With none, nobody holds it back, and it stands at the
    /// highest seal of all: no answer that included these players can have been above that.
    fn level(&self, players: PlayerSet) -> Tick {
        let lowest = (players & self.world.meta.active).iter().map(|player| self.seal(player)).min();
        lowest.or_else(|| self.seats().map(|(_, seat)| seat.sealed_through).max()).unwrap_or(0)
    }
}

impl Game {
    /// An object whose controllers change keeps its level as a floor.
    pub(super) fn keep_floor(&mut self, changed: &Changed) {
        let Some(before) = changed.before.as_ref().map(|slot| slot.object.controllers()) else { return };
        // A removed object's ID can be used again, so it keeps a floor too.
        if changed.after.as_ref().is_none_or(|slot| slot.object.controllers() != before) {
            let tick = self.state.level(before);
            if tick >= self.tick() && tick > self.state.floor(changed.id) {
                self.effect(Record::Floor { object: changed.id, tick });
            }
        }
    }
}
