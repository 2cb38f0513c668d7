//! The server itself: probes and metrics.

use axum::response::Response;

use crate::game::Credential;
use crate::http::reply::{Outcome, typed};
use crate::http::request::Incoming;
use crate::http::table::{Operations, operations};
use crate::metrics::Metrics;
use crate::wire::{Code, Problem};

pub(super) fn routes() -> Operations {
    operations![check_health, check_ready, get_metrics]
}

/// Check that the server is alive
///
/// It needs no token and does no work.
#[utoipa::path(
    get, path = "/healthz", tag = "server", security(()),
    responses((status = 200, description = "It is.", body = String, content_type = "text/plain")),
)]
async fn check_health(_: Box<Incoming>) -> &'static str {
    "ok\n"
}

/// Check that the server is ready
///
/// It needs no token. It fails while the database is out of reach, and once the server has begun to stop.
#[utoipa::path(
    get, path = "/readyz", tag = "server", security(()),
    responses((status = 200, description = "It is.", body = String, content_type = "text/plain")),
)]
async fn check_ready(request: Box<Incoming>) -> Outcome<&'static str> {
    let app = &request.app;
    if app.draining.is_cancelled() {
        return Err(Problem::new(Code::Unavailable, "the server is stopping"));
    }
    app.runtime.ready().then_some("ok\n").ok_or_else(|| Problem::new(Code::Unavailable, "the database is out of reach"))
}

/// Get metrics
///
/// For the admin token or the metrics token.
#[utoipa::path(
    get, path = "/metrics", tag = "server",
    responses(
        (status = 200, description = "The metrics, in the text format that Prometheus scrapes.",
            body = String, content_type = "application/openmetrics-text"),
    ),
)]
async fn get_metrics(request: Box<Incoming>) -> Outcome<Response> {
    if request.app.metrics_token.map(Credential::Token) != Some(request.credential) {
        request.require_admin()?;
    }
    Ok(typed(Metrics::CONTENT_TYPE, request.app.runtime.metrics().encode()))
}
