//! Registering and looking up orders, within a player's quota and allowance of wrong guesses.

use std::sync::Arc;

use rand::Rng;

use super::bucket::Rate;
use super::history::Item;
use super::prepare::{Names, well_formed};
use super::record::Record;
use super::{Game, Line, Millis, Role};
use crate::orders::{ObjectId, Order, OrderId, Player, PlayerSet, QueueError};
use crate::sim::{Refusal, Sight, check_order, controlled, takes};
use crate::view::{Viewer, form};
use crate::wire::{self, Code, Problem};

impl Game {
    pub(super) fn register(
        &mut self,
        player: Player,
        order: &wire::NewOrder,
        now: Millis,
    ) -> Result<wire::Order, Problem> {
        let order = well_formed(&self.state.rules, order, self.limits());
        let registered = order.and_then(|order| Ok(form::order(self.register_order(player, &order, now)?, &order)));
        registered.map_err(self.state.refused(ObjectId::nil()))
    }

    pub(super) fn order(&mut self, role: Role, id: u64, now: Millis) -> Result<wire::Order, Problem> {
        let found = self.lookup(role, &[id], now)?.orders.pop();
        found.ok_or(Refusal::UnknownOrder).map_err(self.state.refused(ObjectId::nil()))
    }

    pub(super) fn lookup(&mut self, role: Role, ids: &[u64], now: Millis) -> Result<wire::OrderLookup, Problem> {
        self.check_lookup(role, ids, now)?;
        let mut lookup = wire::OrderLookup { orders: Vec::new(), unknown: Vec::new() };
        for &id in ids {
            match self.state.world.orders.order(OrderId(id)) {
                Some(order) => lookup.orders.push(form::order(OrderId(id), order)),
                None => lookup.unknown.push(id),
            }
        }
        Ok(lookup)
    }

    pub(super) fn allowed(
        &mut self,
        player: Player,
        object: ObjectId,
        ids: &[u64],
        now: Millis,
    ) -> Result<wire::Allowed, Problem> {
        self.check_lookup(Role::Player(player), ids, now)?;
        let (world, rules, refused) = (&self.state.world, &self.state.rules, self.state.refused(object));
        let slot = controlled(world, player, object).map_err(&refused)?;
        let sight = Sight::new(world, PlayerSet::only(player), world.tick);
        let sealed = self.state.seal(player).max(self.state.floor(object)) >= world.tick;
        let barred =
            self.check_playing(player).err().map(|problem| problem.code).or(sealed.then_some(Code::TickSealed));
        let limit = world.meta.bounds.queue_entries;
        let full = (slot.queue.entries.len() >= limit).then_some(Refusal::Queue(QueueError::Full { limit }));
        let result = |&order_id: &u64| {
            let refusal = check_order(&sight, rules, &slot.object, OrderId(order_id)).err().or(full.clone());
            let code = barred.or(refusal.map(|refusal| refused(refusal).code));
            wire::AllowedOrder { order_id, allowed: code.is_none(), code }
        };
        let taken =
            rules.order_types.iter().filter(|order_type| takes(&sight, rules, &slot.object, order_type).is_ok());
        let order_types = taken.map(|order_type| order_type.name().to_owned()).collect();
        Ok(wire::Allowed { results: ids.iter().map(result).collect(), order_types })
    }

    /// Charges the caller for each of `ids` that is unknown. Once its allowance is spent it may use only the orders that
    /// it registered itself: any other answer would tell a right guess from a wrong one.
    pub(super) fn count_guesses(
        &mut self,
        role: Role,
        ids: impl Iterator<Item = u64>,
        now: Millis,
    ) -> Result<(), Problem> {
        let (viewer, rate) = (role.viewer(), Rate { uses: self.limits().max_unknown_orders, period_ms: 60_000 });
        let Some(bucket) = self.guesses.get_mut(viewer.index()).filter(|_| !role.is_host()) else { return Ok(()) };
        let (mut unknown, mut foreign) = (0, false);
        for id in ids {
            let found = self.state.world.orders.get(OrderId(id));
            unknown += u64::from(found.is_none());
            foreign |=
                !found.is_some_and(|found| matches!(viewer, Viewer::Player(player) if found.by.contains(player)));
        }
        if !foreign {
            return Ok(());
        }
        match bucket.wait_ms(rate, now) {
            0 => *bucket = bucket.after(unknown, rate, now),
            wait_ms => {
                let detail = format!("you have tried more than {} unknown OrderIDs in a minute", rate.uses);
                return Err(Problem::new(Code::RateLimited, detail).with_retry_after(wait_ms.div_ceil(1000)));
            }
        }
        Ok(())
    }

    fn check_lookup(&mut self, role: Role, ids: &[u64], now: Millis) -> Result<(), Problem> {
        let most = self.limits().max_lookup_ids;
        if ids.len() > most {
            return Err(Problem::new(Code::TooLarge, format!("`order_ids` lists at most {most}")));
        }
        self.count_guesses(role, ids.iter().copied(), now)
    }

    /// A player pays for each order that is new to it, whether or not another had registered it.
    fn register_order(&mut self, player: Player, order: &Order, now: Millis) -> Result<OrderId, Refusal> {
        let found = self.state.world.orders.find(order);
        if let Some((id, _)) = found.filter(|(_, by)| by.contains(player)) {
            return Ok(id);
        }
        let rate = Rate { uses: self.limits().max_orders_per_day, period_ms: 86_400_000 };
        let quota = self.quotas.get(player as usize).filter(|quota| quota.wait_ms(rate, now) == 0);
        self.effect(Record::Quota { player, bucket: quota.ok_or(Refusal::QuotaSpent)?.after(1, rate, now) });
        let order = Arc::new(order.clone());
        let id = found.map(|(id, _)| id).unwrap_or_else(|| {
            let order_id = self.unused_order_id();
            self.effect(Record::Line(Item::of(&Line::Order { order_id, order: order.clone() })));
            order_id
        });
        self.effect(Record::Order { id, order, by: PlayerSet::only(player) });
        Ok(id)
    }

    fn unused_order_id(&mut self) -> OrderId {
        loop {
            let id = OrderId::from_random(self.rng.next_u64());
            if self.state.world.orders.get(id).is_none() {
                return id;
            }
        }
    }
}

/// The real names: registered, charged for and stored.
pub(super) struct Registrar<'a> {
    pub game: &'a mut Game,
    pub player: Player,
    pub now: Millis,
    /// The tick that the edits will run on.
    pub runs_on: u64,
}

impl Names for Registrar<'_> {
    fn may_edit(&self, object: ObjectId) -> Result<(), Refusal> {
        controlled(&self.game.state.world, self.player, object)?;
        if self.game.state.floor(object) >= self.runs_on { Err(Refusal::Sealed) } else { Ok(()) }
    }

    fn is_registered(&self, id: OrderId) -> bool {
        self.game.state.world.orders.get(id).is_some()
    }

    fn register(&mut self, order: Order) -> Result<OrderId, Refusal> {
        self.game.register_order(self.player, &order, self.now)
    }

    fn version(&mut self) -> u64 {
        self.game.names.draw()
    }
}
