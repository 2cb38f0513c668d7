//! Every route, each beside its description: the OpenAPI document is made from these handlers.

mod clock;
mod games;
mod history;
mod orders;
mod players;
mod queues;
mod server;
mod sync;
mod world;

use super::table::Operations;

pub(super) fn all() -> Operations {
    let areas = [
        games::routes,
        players::routes,
        orders::routes,
        queues::routes,
        clock::routes,
        world::routes,
        sync::routes,
        history::routes,
        server::routes,
    ];
    let mut all = Operations::default();
    for area in areas.map(|area| area()) {
        all.document.merge(area.document);
        all.handlers.extend(area.handlers);
    }
    all
}
