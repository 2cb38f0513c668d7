//! The web client: the files of `web/`, embedded as they are.

use axum::extract::OriginalUri;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse as _, Redirect, Response};

use super::request::Incoming;
use super::table::{Handler, handler};

/// Only this server's own files run, nothing can be parsed as markup, and no other site can frame the page.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

#[derive(Clone, Copy)]
struct File {
    name: &'static str,
    text: &'static str,
}

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(File { name: $name, text: include_str!(concat!("../../web/", $name)) }),*] };
}

const PAGE: File = File { name: "index.html", text: include_str!("../../web/index.html") };

const FILES: &[File] = files![
    "admin/counters.js",
    "admin/create.js",
    "admin/games.js",
    "admin/host.js",
    "admin/invitations.js",
    "admin/options.js",
    "admin/page.js",
    "api/client.js",
    "api/history.js",
    "api/stream.js",
    "api/view.js",
    "css/base.css",
    "css/game.css",
    "css/pages.css",
    "css/panels.css",
    "css/queue.css",
    "game/banner.js",
    "game/battle.js",
    "game/describe.js",
    "game/help.js",
    "game/inspector.js",
    "game/join.js",
    "game/objects.js",
    "game/page.js",
    "game/players.js",
    "game/reports.js",
    "game/session.js",
    "game/tabs.js",
    "game/turn.js",
    "home.js",
    "icon.svg",
    "lib/dom.js",
    "lib/format.js",
    "lib/links.js",
    "lib/screen.js",
    "lib/widgets.js",
    "main.js",
    "map/camera.js",
    "map/clicks.js",
    "map/gestures.js",
    "map/layout.js",
    "map/map.js",
    "map/paint.js",
    "map/picker.js",
    "map/route.js",
    "map/scene.js",
    "map/symbols.js",
    "queue/allowed.js",
    "queue/conflict.js",
    "queue/controls.js",
    "queue/draft.js",
    "queue/drag.js",
    "queue/editor.js",
    "queue/fields.js",
    "queue/list.js",
    "queue/sender.js",
];

pub(super) fn handlers() -> impl Iterator<Item = (String, Handler)> {
    let serve =
        |file: File| handler(move |request: Box<Incoming>| std::future::ready(file.reply(&request.head.headers)));
    let pages = [("/".to_owned(), handler(root)), ("/index.html".to_owned(), serve(PAGE))];
    pages.into_iter().chain(FILES.iter().map(move |file| (format!("/web/{}", file.name), serve(*file))))
}

/// Nested at `/orders`, the page's relative URLs would lose that prefix, and axum has no route for `/orders/`.
async fn root(request: Box<Incoming>) -> Response {
    let uri = request.head.extensions.get().map_or(&request.head.uri, |OriginalUri(uri)| uri);
    match uri.path().rsplit('/').next() {
        None | Some("") => PAGE.reply(&request.head.headers),
        Some(prefix) => Redirect::temporary(&format!("./{prefix}/index.html")).into_response(),
    }
}

impl File {
    /// Browsers ask again at each load, so that an upgrade never mixes the modules of two releases.
    fn reply(self, request: &HeaderMap) -> Response {
        let tag = format!("\"{:016x}\"", xxhash_rust::xxh3::xxh3_64(self.text.as_bytes()));
        let known = request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
        let is_known = known.is_some_and(|tags| tags.contains(&tag));
        let headers = [
            (header::CONTENT_TYPE, self.media_type()),
            (header::CACHE_CONTROL, "no-cache"),
            (header::ETAG, &tag),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "no-referrer"),
        ];
        if is_known {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, self.text).into_response()
        }
    }

    fn media_type(self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        }
    }
}
