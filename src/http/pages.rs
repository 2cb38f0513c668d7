//! The API's description and the page that shows it. Links are relative, so they work under any prefix, and offline.

use std::sync::{Arc, LazyLock};

use axum::extract::NestedPath;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Redirect, Response};
use utoipa_swagger_ui::Config;

use super::openapi;
use super::reply::{JSON, Outcome, typed};
use super::request::Incoming;
use super::table::{Handler, handler};
use crate::wire::{Code, Problem};

static DOCUMENT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", openapi::document()));

pub(super) fn handlers() -> impl Iterator<Item = (String, Handler)> {
    let pages = [
        ("/openapi.json", handler(document)),
        ("/docs", handler(async |_: Box<Incoming>| Redirect::temporary("docs/"))),
        ("/docs/", handler(async |_: Box<Incoming>| docs_file("index.html"))),
        ("/docs/{file}", handler(async |request: Box<Incoming>| docs_file(request.path.text("file")))),
    ];
    pages.into_iter().map(|(pattern, handler)| (pattern.to_owned(), handler))
}

async fn document(request: Box<Incoming>) -> Response {
    let Some(prefix) = request.head.extensions.get::<NestedPath>() else { return typed(JSON, DOCUMENT.as_str()) };
    let mut document = openapi::document();
    document["servers"] = serde_json::json!([{"url": prefix.as_str()}]);
    typed(JSON, document.to_string())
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
