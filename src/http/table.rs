//! Which handler a request goes to. Routing through axum costs as much as making the edit, so only an application that
//! embeds the server does.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use axum::http::Method;
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use utoipa::openapi::OpenApi;

use super::request::{Extract, Incoming};
use super::{pages, routes, web};

pub(super) type Handler = Box<dyn Fn(Box<Incoming>) -> BoxFuture<'static, Response> + Send + Sync>;

pub(super) fn handler<R: Extract, F>(handle: impl Fn(R) -> F + Copy + Send + Sync + 'static) -> Handler
where
    F: Future<Output: IntoResponse> + Send,
{
    Box::new(move |incoming| {
        Box::pin(async move {
            let handling = match R::extract(incoming).await {
                Ok(request) => handle(request),
                Err(response) => return *response,
            };
            handling.await.into_response()
        })
    })
}

/// Operations of the API: their description, which says where each is served, and their handlers by name.
#[derive(Default)]
pub(super) struct Operations {
    pub document: OpenApi,
    pub handlers: Vec<(&'static str, Handler)>,
}

/// The [`Operations`] of functions that carry `#[utoipa::path]`.
macro_rules! operations {
    ($($name:ident),* $(,)?) => {{
        #[derive(utoipa::OpenApi)]
        #[openapi(paths($($name),*))]
        struct Document;
        let handlers = vec![$((stringify!($name), $crate::http::table::handler($name))),*];
        Operations { document: <Document as utoipa::OpenApi>::openapi(), handlers }
    }};
}
pub(super) use operations;

/// All that is served under one pattern.
pub(super) struct Route {
    pub pattern: String,
    handlers: Vec<(Method, Handler)>,
}

impl Route {
    pub fn handler(&self, method: &Method) -> Option<&Handler> {
        // hyper leaves out the body.
        let method = if method == Method::HEAD { &Method::GET } else { method };
        self.handlers.iter().find(|(taken, _)| taken == method).map(|(_, handler)| handler)
    }

    /// The value of an `Allow` header.
    pub fn methods(&self) -> String {
        let names =
            self.handlers.iter().map(|(method, _)| if method == Method::GET { "GET,HEAD" } else { method.as_str() });
        names.collect::<Vec<_>>().join(",")
    }
}

pub(super) static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
    let Operations { document, handlers } = routes::all();
    let (mut handlers, mut routes) = (BTreeMap::from_iter(handlers), Vec::new());
    for (pattern, item) in document.paths.paths {
        let methods = [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
        let described = methods.into_iter().zip([item.get, item.post, item.put, item.patch, item.delete]);
        let served = described.filter_map(|(method, it)| Some((method, handlers.remove(it?.operation_id?.as_str())?)));
        routes.push(Route { pattern, handlers: served.collect() });
    }
    let page = |(pattern, handler)| Route { pattern, handlers: vec![(Method::GET, handler)] };
    routes.into_iter().chain(pages::handlers().chain(web::handlers()).map(page)).collect()
});

static MATCHER: LazyLock<matchit::Router<&Route>> = LazyLock::new(|| {
    let mut matcher = matchit::Router::new();
    for route in ROUTES.iter() {
        let inserted = matcher.insert(&route.pattern, route);
        debug_assert!(inserted.is_ok(), "{inserted:?}");
    }
    matcher
});

pub(super) fn find(path: &str) -> Option<(&'static Route, matchit::Params<'static, '_>)> {
    MATCHER.at(path).ok().map(|found| (*found.value, found.params))
}
