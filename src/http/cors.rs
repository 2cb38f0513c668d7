//! Which web pages may call the server. There are no cookies, so this protects nothing but the operator's bandwidth.

use axum::extract::Request;
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, ACCESS_CONTROL_REQUEST_HEADERS,
    ACCESS_CONTROL_REQUEST_METHOD, ORIGIN, VARY,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};

/// The allowed origins; none means any.
pub(crate) struct Cors(Vec<String>);

impl Cors {
    /// Fails with the first of `origins` that is not one.
    pub fn new(origins: &[String]) -> Result<Self, &str> {
        if origins.iter().any(|origin| origin == "*") {
            return Ok(Self(Vec::new()));
        }
        origins.iter().map(|origin| as_browsers_send(origin).ok_or(origin.as_str())).collect::<Result<_, _>>().map(Self)
    }

    /// The `Access-Control-Allow-Origin` of the reply to a request with these headers.
    pub(super) fn allowed_origin(&self, headers: &HeaderMap) -> Option<HeaderValue> {
        let origin = headers.get(ORIGIN)?;
        if self.0.is_empty() {
            return Some(HeaderValue::from_static("*"));
        }
        self.0.iter().any(|allowed| origin == allowed).then(|| origin.clone())
    }

    pub(super) fn mark(&self, allowed_origin: Option<HeaderValue>, headers: &mut HeaderMap) {
        if !self.0.is_empty() {
            headers.append(VARY, HeaderValue::from_static("origin"));
        }
        if let Some(origin) = allowed_origin {
            headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after"));
        }
    }
}

fn as_browsers_send(origin: &str) -> Option<String> {
    let uri: Uri = origin.trim().parse().ok()?;
    let (scheme, authority) = (uri.scheme_str()?, uri.authority()?);
    let host = match (scheme, authority.port_u16()) {
        ("http", Some(80)) | ("https", Some(443)) => authority.host(),
        _ => authority.as_str(),
    };
    (matches!(uri.path(), "" | "/") && !host.contains('*')).then(|| format!("{scheme}://{host}").to_ascii_lowercase())
}

/// The answer to a browser's question before a request, if this is one.
pub(super) fn preflight(request: &Request) -> Option<Response> {
    if request.method() != Method::OPTIONS || !request.headers().contains_key(ACCESS_CONTROL_REQUEST_METHOD) {
        return None;
    }
    let asked = request.headers().get(ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    let headers = [
        (ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST, PUT, PATCH, DELETE")),
        // A wildcard would not cover `Authorization`.
        (ACCESS_CONTROL_ALLOW_HEADERS, asked.unwrap_or(HeaderValue::from_static("authorization"))),
        (ACCESS_CONTROL_MAX_AGE, HeaderValue::from_static("86400")),
    ];
    Some((StatusCode::NO_CONTENT, headers).into_response())
}
