//! A request's path, query and idempotency key.

use std::time::Duration;

use axum::http::request::Parts;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::reply::{Outcome, bad_request};
use crate::game::Idempotency;
use crate::{Limits, json};

const MAX_KEY_BYTES: usize = 255;
const DEFAULT_PAGE_ITEMS: u64 = 1000;
const MAX_PAGE_ITEMS: u64 = 10_000;

#[derive(Default)]
pub(super) struct PathParams(Vec<(&'static str, String)>);

impl PathParams {
    pub fn new(found: &matchit::Params<'static, '_>) -> Self {
        let decode = |text: &str| match text.contains('%') {
            true => percent_decode_str(text).decode_utf8_lossy().into_owned(),
            false => text.to_owned(),
        };
        Self(found.iter().map(|(name, text)| (name, decode(text))).collect())
    }

    pub fn text(&self, name: &str) -> &str {
        self.0.iter().find(|(key, _)| *key == name).map_or("", |(_, value)| value)
    }

    pub fn uuid(&self, name: &str) -> Outcome<Uuid> {
        let text = self.text(name);
        Uuid::try_parse(text).map_err(|_| bad_request(format!("path: {name}: expected a UUID, found \"{text:.64}\"")))
    }

    pub fn integer<T: std::str::FromStr + DeserializeOwned>(&self, name: &str) -> Outcome<T> {
        let text = self.text(name);
        text.parse()
            .or_else(|_| json::from_value(&text.into()))
            .map_err(|error| bad_request(format!("path: {name}: {error}")))
    }
}

#[derive(Default, Deserialize)]
pub(super) struct NoQuery {}

/// Reads a query as leniently, and as strictly, as a body. An empty value is an absent one.
pub(super) fn query<Q: DeserializeOwned + Default>(head: &Parts) -> Outcome<Q> {
    let Some(query) = head.uri.query() else { return Ok(Q::default()) };
    json::from_value(&query_fields(query)?).map_err(|error| bad_request(format!("query: {error}")))
}

fn query_fields(query: &str) -> Outcome<Value> {
    let mut fields = Map::new();
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        match fields.get_mut(&*key) {
            None => drop(fields.insert(key.into(), if value.is_empty() { Value::Null } else { value.into() })),
            // The one list; many HTTP libraries send a list by repeating its name.
            Some(Value::String(list)) if key == "objects" => list.extend([",", &value]),
            Some(_) => return Err(bad_request(format!("query: repeated field `{key:.64}`"))),
        }
    }
    Ok(fields.into())
}

pub(super) fn access_token(head: &Parts) -> Option<String> {
    let mut pairs = form_urlencoded::parse(head.uri.query()?.as_bytes());
    pairs.find(|(key, _)| key == "access_token").map(|(_, token)| token.into())
}

pub(super) fn wait(seconds: Option<&str>, limits: &Limits) -> Outcome<Duration> {
    let Some(text) = seconds else { return Ok(Duration::ZERO) };
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0);
    let seconds = seconds.ok_or_else(|| bad_request(format!("query: wait: expected seconds, found \"{text:.64}\"")))?;
    let longest = Duration::from_secs(limits.max_wait_seconds.min(u32::MAX.into()));
    Ok(Duration::try_from_secs_f64(seconds).map_or(longest, |wait| wait.min(longest)))
}

pub(super) fn page_size(limit: Option<u64>) -> Outcome<usize> {
    match limit.unwrap_or(DEFAULT_PAGE_ITEMS) {
        0 => Err(bad_request("query: limit: expected at least 1, found 0")),
        limit => Ok(limit.min(MAX_PAGE_ITEMS) as usize),
    }
}

pub(super) fn has_idempotency_key(head: &Parts) -> bool {
    head.headers.contains_key("idempotency-key")
}

/// The request's key, if it has one, with a fingerprint that takes in that of its body.
pub(super) fn idempotency(head: &Parts, body_fingerprint: u64) -> Outcome<Option<Idempotency>> {
    let Some(key) = head.headers.get("idempotency-key") else { return Ok(None) };
    let key = match key.as_bytes() {
        [b'"', quoted @ .., b'"'] => quoted,
        bare => bare,
    };
    if !(1..=MAX_KEY_BYTES).contains(&key.len()) {
        return Err(bad_request(format!("Idempotency-Key: expected 1 to {MAX_KEY_BYTES} bytes, found {}", key.len())));
    }
    let query = head.uri.query().filter(|query| !query.is_empty()).map(query_fields).transpose()?;
    let parts = head.uri.path().split('/').chain([head.method.as_str()]).map(json::text_fingerprint);
    let fingerprint = parts
        .chain(query.as_ref().map(json::value_fingerprint))
        .fold(body_fingerprint, |sum, part| xxh3_64_with_seed(&part.to_le_bytes(), sum));
    Ok(Some(Idempotency { key: *blake3::hash(key).as_bytes(), fingerprint }))
}
