//! What every request passes through: routing, CORS, metrics, the log and a net for panics.

use std::future::ready;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::Request;
use axum::http::header::ALLOW;
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt as _;
use futures_util::future::BoxFuture;

use super::params::PathParams;
use super::request::Incoming;
use super::table::{self, Route};
use super::{App, cors, reply};
use crate::wire::{Code, Problem};

/// Not an `async fn`, whose future would keep room for the whole request and be copied with it.
pub(crate) fn answer(app: &Arc<App>, request: Request) -> impl Future<Output = Response> + Send + use<> {
    let (start, method) = (Instant::now(), request.method().clone());
    let allowed_origin = app.cors.allowed_origin(request.headers());
    let (route, path) = table::find(request.uri().path()).map(|(route, it)| (route, PathParams::new(&it))).unzip();
    let handling = match cors::preflight(&request) {
        Some(response) => Box::pin(ready(response)),
        None => handle(route, Incoming::new(request, path.unwrap_or_default(), app)),
    };
    let app = app.clone();
    async move {
        let response = AssertUnwindSafe(handling).catch_unwind().await;
        let mut response = response.unwrap_or_else(|_| reply::internal().into_response());
        app.cors.mark(allowed_origin, response.headers_mut());

        // The pattern, never the URL: a query may hold a token, and a path anything at all.
        let route = route.map_or("unmatched", |route| &route.pattern);
        let (status, elapsed) = (response.status().as_u16(), start.elapsed());
        app.runtime.metrics().request(&method, route, status, elapsed);
        match status {
            500 => tracing::error!(%method, route, status, ?elapsed, "request failed"),
            _ => tracing::debug!(%method, route, status, ?elapsed, "request"),
        }
        response
    }
}

fn handle(route: Option<&Route>, incoming: Box<Incoming>) -> BoxFuture<'static, Response> {
    let (method, path) = (&incoming.head.method, incoming.head.uri.path());
    let refusal = match route.map(|route| route.handler(method).ok_or(route)) {
        Some(Ok(handler)) => return handler(incoming),
        Some(Err(route)) => {
            let problem = Problem::new(Code::MethodNotAllowed, format!("{path:.200} does not take {method}"));
            ([(ALLOW, route.methods())], problem).into_response()
        }
        None => {
            let detail = format!("there is no route {method} {path:.200}; /docs lists them");
            Problem::new(Code::NotFound, detail).into_response()
        }
    };
    Box::pin(ready(refusal))
}
