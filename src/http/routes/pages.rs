//! The API's description and the page that shows it. Links are relative, so they work under any prefix, and offline.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::rejection::{NestedPathRejection, PathRejection};
use axum::extract::{NestedPath, Path};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use utoipa_swagger_ui::Config;

use crate::http::reply::{JSON, Outcome, typed};
use crate::http::{App, openapi};
use crate::wire::{Code, Problem};

static DOCUMENT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", openapi::document()));

pub(in crate::http) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/openapi.json", get(document))
        .route("/docs", get(async || Redirect::temporary("docs/")))
        .route("/docs/", get(async || docs_file("index.html")))
        .route("/docs/{file}", get(docs_asset))
}

async fn document(prefix: Result<NestedPath, NestedPathRejection>) -> Response {
    let Ok(prefix) = prefix else { return typed(JSON, DOCUMENT.as_str()) };
    let mut document = openapi::document();
    document["servers"] = serde_json::json!([{"url": prefix.as_str()}]);
    typed(JSON, document.to_string())
}

#[derive(serde::Deserialize)]
struct Asset {
    file: String,
}

async fn docs_asset(path: Result<Path<Asset>, PathRejection>) -> Outcome<Response> {
    docs_file(&path.map_err(|_| no_such_file())?.file)
}

fn docs_file(name: &str) -> Outcome<Response> {
    if name.contains(['/', '\\']) {
        return Err(no_such_file());
    }
    let config = Config::new(["../openapi.json"]).validator_url("none").use_base_layout();
    let file = utoipa_swagger_ui::serve(name, Arc::new(config)).ok().flatten().ok_or_else(no_such_file)?;
    let encoding = file.gzpipped.then_some([("content-encoding", "gzip")]);
    Ok(([(CONTENT_TYPE, file.content_type)], encoding, file.bytes).into_response())
}

fn no_such_file() -> Problem {
    Problem::new(Code::NotFound, "the docs page has no such file")
}
