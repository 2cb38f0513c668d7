//! A game's orders, each kept once under its OrderID.

use std::sync::Arc;

use foldhash::fast::FixedState;
use imbl::shared_ptr::DefaultSharedPtr;

use super::{Order, OrderId, PlayerSet};

// Keys are random draws or cryptographic hashes, so a fixed hasher can't be flooded.
type Map<K, V> = imbl::GenericHashMap<K, V, FixedState, DefaultSharedPtr>;

#[derive(Clone, Debug)]
pub(crate) struct Registered {
    pub order: Arc<Order>,
    pub content_hash: u128,
    /// Each of these has paid for it from their quota, so that the quota tells nobody who else registered it.
    pub by: PlayerSet,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Registry {
    by_id: Map<OrderId, Registered>,
    by_content: Map<u128, OrderId>,
}

impl Registry {
    pub fn get(&self, id: OrderId) -> Option<&Registered> {
        self.by_id.get(&id)
    }

    pub fn order(&self, id: OrderId) -> Option<&Arc<Order>> {
        self.get(id).map(|registered| &registered.order)
    }

    /// The ID of an equal order, and who has registered it.
    pub fn find(&self, order: &Order) -> Option<(OrderId, PlayerSet)> {
        let id = *self.by_content.get(&order.content_hash())?;
        Some((id, self.get(id)?.by))
    }

    /// Keeps `order` under `id`, or adds `by` to those who have registered it.
    pub fn insert(&mut self, id: OrderId, order: Arc<Order>, by: PlayerSet) {
        if let Some(registered) = self.by_id.get_mut(&id) {
            registered.by = registered.by | by;
            return;
        }
        let content_hash = order.content_hash();
        self.by_content.insert(content_hash, id);
        self.by_id.insert(id, Registered { order, content_hash, by });
    }

    /// In no particular order.
    pub fn into_orders(self) -> impl Iterator<Item = (OrderId, Registered)> {
        self.by_id.into_iter()
    }
}
