//! Every route, each beside its description: the OpenAPI document is made from these handlers.

mod clock;
mod games;
mod history;
mod orders;
mod pages;
mod players;
mod queues;
mod server;
mod sync;
mod world;

use std::sync::Arc;

use utoipa_axum::router::OpenApiRouter;

pub(super) use self::pages::routes as pages;
use super::App;

pub(super) fn all() -> OpenApiRouter<Arc<App>> {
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
    areas.into_iter().fold(OpenApiRouter::new(), |all, area| all.merge(area()))
}
