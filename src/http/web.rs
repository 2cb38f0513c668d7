//! The web client.

use axum::Router;

pub(super) fn routes() -> Router {
    Router::new()
}
