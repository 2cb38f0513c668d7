//! The way back: a world made of what a client was sent, for the same step and bots to run on.

use std::num::NonZeroU64;
use std::sync::Arc;

use crate::orders::{Entry, OrderId, PlayerSet, Queue};
use crate::sim::{Bounds, Meta, Object, Phase, Rules, World};
use crate::wire;

/// The world as one view holds it. Its dice are made up.
pub(crate) fn adopt<'a>(
    rules: &Rules,
    game: &wire::Game,
    phase_order_types: Option<Vec<String>>,
    objects: impl IntoIterator<Item = &'a wire::Object>,
    queues: impl IntoIterator<Item = &'a wire::Queue>,
    orders: impl IntoIterator<Item = &'a wire::Order>,
) -> World {
    let mut meta = Meta::new(game.players.len(), *blake3::hash(game.id.as_bytes()).as_bytes(), Bounds::NONE);
    meta.active = game.players.iter().filter(|player| player.active).map(|player| player.player).collect();
    meta.phase = game.phase.as_ref().map(|name| Phase { order_types: phase_order_types, ..Phase::new(name) });
    let mut world = World::new(meta);
    world.tick = game.tick;
    for sent in orders {
        if let Ok(order) = rules.order(&sent.r#type, &sent.params.parse().unwrap_or_default()) {
            world.orders.insert(OrderId(sent.order_id), Arc::new(order), PlayerSet::first(rules.players));
        }
    }
    for sent in objects {
        let object = object(rules, sent);
        let index = rules.index(&object).unwrap_or_default();
        world.put_object(Arc::new(object), &index);
    }
    for sent in queues {
        world.put_queue(sent.object, queue(sent), 0);
    }
    world
}

fn object(rules: &Rules, sent: &wire::Object) -> Object {
    let mut object = Object {
        id: sent.id,
        owner: sent.owner,
        state: sent.state.clone(),
        private: sent.private.clone().unwrap_or_default(),
        shared_with: sent.controllers.iter().copied().collect::<PlayerSet>() - sent.owner.into(),
        ..Object::new(&sent.kind, &sent.name)
    };
    for (name, value) in sent.controls.iter().flat_map(|controls| controls.to_map()) {
        if let Ok(value) = rules.control(&name, &value) {
            object.set_control(&name, value);
        }
    }
    object
}

fn queue(sent: &wire::Queue) -> Queue {
    let entry = |sent: &wire::Entry| Entry {
        name: sent.name().into(),
        repeat: sent.repeat,
        worked: sent.worked,
        final_tick: sent.final_tick.and_then(NonZeroU64::new),
        added: 1,
    };
    Queue {
        revision: sent.revision,
        entries: sent.entries.iter().map(entry).collect(),
        working_since: sent.entries.first().and_then(|head| head.working_since).unwrap_or(0),
        // When the head is next due is not sent, so the first step looks at it and works that out.
        wake: Some(0),
    }
}
