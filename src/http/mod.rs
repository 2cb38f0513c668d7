//! The protocol over HTTP: routes, tokens, errors, forwarding and the OpenAPI document. It holds no game logic.

mod auth;
mod body;
mod cors;
mod forward;
mod observe;
mod openapi;
mod params;
mod reply;
mod request;
mod routes;
mod web;

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use tokio_util::sync::CancellationToken;

pub(crate) use self::body::BodyPolicy;
pub(crate) use self::cors::Cors;
pub(crate) use self::forward::Forwarder;
use crate::Limits;
use crate::game::TokenHash;
use crate::runtime::Runtime;
use crate::wire::{Code, Problem};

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

pub(crate) fn router(app: Arc<App>) -> Router {
    let (api, _) = routes::all().split_for_parts();
    api.merge(routes::pages())
        .with_state(app.clone())
        .merge(web::routes())
        .fallback(async |request| refuse(Code::NotFound, request))
        .method_not_allowed_fallback(async |request| refuse(Code::MethodNotAllowed, request))
        .layer(axum::middleware::from_fn_with_state(app, observe::observe))
}

fn refuse(code: Code, request: Request) -> Problem {
    let (head, body) = request.into_parts();
    drop(body::Unread::new(&head.headers, body));
    let (method, path) = (head.method, head.uri.path());
    match code {
        Code::MethodNotAllowed => Problem::new(code, format!("{path:.200} does not take {method}")),
        _ => Problem::new(code, format!("there is no route {method} {path:.200}; /docs lists them")),
    }
}
