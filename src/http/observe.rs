//! The one layer around every route: CORS, metrics, the log and a net for panics. Each further layer costs allocations.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt as _;

use super::{App, cors, reply};

pub(super) async fn observe(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let allowed_origin = app.cors.allowed_origin(request.headers());
    let mut response = match cors::preflight(&request) {
        Some(response) => response,
        None => measure(&app, request, next).await,
    };
    app.cors.mark(allowed_origin, response.headers_mut());
    response
}

async fn measure(app: &App, request: Request, next: Next) -> Response {
    let (start, method) = (Instant::now(), request.method().clone());
    // The pattern, never the URL: a query may hold a token, and a path anything at all.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = AssertUnwindSafe(next.run(request)).catch_unwind().await;
    let response = response.unwrap_or_else(|_| reply::internal().into_response());

    let route = route.as_ref().map_or("unmatched", MatchedPath::as_str);
    let (status, elapsed) = (response.status().as_u16(), start.elapsed());
    app.runtime.metrics().request(&method, route, status, elapsed);
    match status {
        500 => tracing::error!(%method, route, status, ?elapsed, "request failed"),
        _ => tracing::debug!(%method, route, status, ?elapsed, "request"),
    }
    response
}
