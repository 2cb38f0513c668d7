//! The protocol over HTTP: routes, tokens, errors, forwarding and the OpenAPI document. It holds no game logic.

mod auth;
mod body;
mod cors;
mod dispatch;
mod forward;
mod openapi;
mod pages;
mod params;
mod reply;
mod request;
mod routes;
mod table;
mod web;

use std::sync::Arc;

use axum::Router;
use axum::routing::any;
use tokio_util::sync::CancellationToken;

pub(crate) use self::body::BodyPolicy;
pub(crate) use self::cors::Cors;
pub(crate) use self::dispatch::answer;
pub(crate) use self::forward::Forwarder;
use crate::Limits;
use crate::game::TokenHash;
use crate::runtime::Runtime;

/// What every handler shares.
pub(crate) struct App {
    pub runtime: Runtime,
    pub limits: Limits,
    /// The reply to `GET /v1/rulesets`.
    pub rulesets: crate::wire::RulesetList,
    pub admin_token: TokenHash,
    pub metrics_token: Option<TokenHash>,
    pub bodies: BodyPolicy,
    pub cors: Cors,
    pub forwarder: Forwarder,
    /// Cancelled when the server starts to stop.
    pub draining: CancellationToken,
}

/// Each route is named, so that an application's own fallback and route layers treat them as they do its own.
pub(crate) fn router(app: Arc<App>) -> Router {
    let answer = move |request| answer(&app, request);
    let routes = table::ROUTES.iter().fold(Router::new(), |all, route| all.route(&route.pattern, any(answer.clone())));
    routes.fallback(answer)
}
