//! One logical request, tried until it is answered or patience runs out.

use std::time::{Duration, Instant};

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Method, Response, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::Error;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Keeps a deadline within what a timer can hold.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 86_400);

#[derive(Clone)]
pub(super) struct Transport {
    http: reqwest::Client,
    /// Without a trailing slash.
    pub server: String,
    pub token: Option<String>,
    pub patience: Duration,
    pub timeout: Duration,
}

impl std::fmt::Debug for Transport {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Transport").field("server", &self.server).finish_non_exhaustive()
    }
}

#[must_use]
pub(super) struct Request<'a> {
    transport: &'a Transport,
    method: Method,
    path: String,
    query: Vec<(&'static str, String)>,
    body: Option<Result<Bytes, Error>>,
    key: Option<Uuid>,
    wait: Duration,
}

/// A reply, and when the try that got it was under way.
pub(super) struct Timed<T> {
    pub reply: T,
    pub sent: Instant,
    pub received: Instant,
    /// The reply to a repeated write may be the one that an earlier try lost.
    pub repeated: bool,
}

/// A failed try.
pub(super) struct Failure {
    error: Error,
    /// `None` if another try would fare no better.
    retry_after: Option<Duration>,
}

impl Failure {
    pub fn passing(error: Error) -> Self {
        Self { error, retry_after: Some(Duration::ZERO) }
    }

    pub fn into_error(self) -> Error {
        self.error
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, retry_after: None }
    }
}

/// The pauses between failed tries.
#[derive(Debug, Default)]
pub(super) struct Backoff {
    first_failure: Option<Instant>,
    failures: u32,
}

impl Backoff {
    /// How long to wait before the next try, or the error if there is to be none.
    pub fn pause(&mut self, failure: Failure, patience: Duration) -> Result<Duration, Error> {
        let spent = self.first_failure.get_or_insert_with(Instant::now).elapsed();
        // The jitter spreads out the clients of a server that has just come back.
        let own = (FIRST_PAUSE * (1 << self.failures.min(10))).min(LONGEST_PAUSE).mul_f64(rand::random_range(0.5..1.0));
        self.failures = self.failures.saturating_add(1);
        match failure.retry_after.map(|asked| asked.max(own)).filter(|pause| spent.saturating_add(*pause) <= patience) {
            Some(pause) => Ok(pause),
            None => {
                *self = Self::default();
                Err(failure.error)
            }
        }
    }
}

impl Transport {
    pub fn new(server: &str) -> Result<Self, Error> {
        let server = server.trim();
        let server = if server.contains("://") { server.to_owned() } else { format!("http://{server}") };
        let url: Url = server.parse().map_err(|error| Error::Invalid(format!("{server} is not a URL: {error}")))?;
        let is_plain = url.query().is_none() && url.fragment().is_none() && url.username().is_empty();
        if !matches!(url.scheme(), "http" | "https") || !is_plain || url.password().is_some() {
            // The text is left out, since what follows the path is often a token.
            return Err(Error::Invalid("a server's URL is http(s)://HOST[:PORT][/PATH], and no more".into()));
        }
        let is_local = matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
        let http = super::http(|builder| {
            let builder = builder.connect_timeout(CONNECT_TIMEOUT).redirect(reqwest::redirect::Policy::none());
            if is_local { builder.no_proxy() } else { builder }
        });
        let http = http.map_err(|error| Error::Invalid(format!("cannot set up HTTP: {}", root_cause(&error))))?;
        let (server, half_a_minute) = (server.trim_end_matches('/').to_owned(), Duration::from_secs(30));
        Ok(Self { http, server, token: None, patience: half_a_minute, timeout: half_a_minute })
    }

    pub fn with_token(&self, token: String) -> Self {
        Self { token: Some(token), ..self.clone() }
    }

    pub fn read(&self, method: Method, path: String) -> Request<'_> {
        Request { transport: self, method, path, query: Vec::new(), body: None, key: None, wait: Duration::ZERO }
    }

    pub fn write(&self, method: Method, path: String) -> Request<'_> {
        Request { key: Some(Uuid::new_v4()), ..self.read(method, path) }
    }

    pub fn unreachable(&self, cause: impl std::fmt::Display) -> Error {
        Error::Unreachable(format!("cannot reach {}: {cause}", self.server))
    }

    pub fn parse<T: DeserializeOwned>(&self, body: &[u8]) -> Result<T, Error> {
        let unexpected = |error| Error::Unexpected(format!("{} is not an ordertick server: {error}", self.server));
        serde_json::from_slice(body).map_err(unexpected)
    }

    /// Gives the network `extra` beyond the time-out to finish `io`.
    pub async fn within<T>(&self, extra: Duration, io: impl Future<Output = reqwest::Result<T>>) -> Result<T, Failure> {
        let limit = self.timeout.saturating_add(extra).min(LONGEST_TIMEOUT);
        match tokio::time::timeout(limit, io).await {
            Ok(Ok(done)) => Ok(done),
            Ok(Err(error)) if error.is_builder() => {
                Err(Error::Invalid("the token holds characters that no token has".into()).into())
            }
            Ok(Err(error)) => Err(Failure::passing(self.unreachable(root_cause(&error)))),
            Err(_) => Err(Failure::passing(self.unreachable(format_args!("no answer in {limit:.1?}")))),
        }
    }

    async fn refusal(&self, response: Response) -> Result<Failure, Failure> {
        let status = response.status();
        let asked = response.headers().get(RETRY_AFTER).and_then(|value| retry_after(value.to_str().ok()?));
        let body = self.within(Duration::ZERO, response.bytes()).await?;
        let error = match serde_json::from_slice(&body) {
            Ok(problem) => Error::Refused(problem),
            Err(_) if matches!(status.as_u16(), 502..=504) => {
                self.unreachable(format_args!("a proxy answered {status}"))
            }
            Err(_) => {
                Error::Unexpected(format!("{} answered {status}, and not as an ordertick server does", self.server))
            }
        };
        let passes = matches!(status.as_u16(), 408 | 429 | 502..=504);
        Ok(Failure { error, retry_after: passes.then(|| asked.unwrap_or_default()) })
    }
}

impl Request<'_> {
    pub fn json(self, body: &impl Serialize) -> Self {
        let body = serde_json::to_vec(body).map(Bytes::from).map_err(|error| Error::Invalid(error.to_string()));
        Self { body: Some(body), ..self }
    }

    pub fn query(mut self, name: &'static str, value: Option<impl ToString>) -> Self {
        self.query.extend(value.map(|value| (name, value.to_string())));
        self
    }

    pub fn wait(self, wait: Duration) -> Self {
        Self { wait, ..self }.query("wait", (!wait.is_zero()).then_some(wait.as_secs_f64()))
    }

    pub fn is_held(&self) -> bool {
        !self.wait.is_zero()
    }

    pub async fn send<T: DeserializeOwned>(self) -> Result<T, Error> {
        Ok(self.timed().await?.reply)
    }

    pub async fn timed<T: DeserializeOwned>(self) -> Result<Timed<T>, Error> {
        let Timed { reply, sent, received, repeated } = self.bytes().await?;
        Ok(Timed { reply: self.transport.parse(&reply)?, sent, received, repeated })
    }

    pub async fn bytes(&self) -> Result<Timed<Bytes>, Error> {
        self.persist(|| self.fetch_once()).await
    }

    /// The response, before its body has been read.
    pub async fn open(self) -> Result<Response, Error> {
        Ok(self.persist(|| self.open_once()).await?.reply)
    }

    pub async fn fetch_once(&self) -> Result<Bytes, Failure> {
        self.transport.within(Duration::ZERO, self.open_once().await?.bytes()).await
    }

    pub async fn open_once(&self) -> Result<Response, Failure> {
        let Transport { http, server, token, .. } = self.transport;
        let mut request = http.request(self.method.clone(), format!("{server}{}", self.path)).query(&self.query);
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        if let Some(key) = self.key {
            request = request.header("idempotency-key", key.to_string());
        }
        if let Some(body) = self.body.clone() {
            request = request.header(CONTENT_TYPE, "application/json").body(body?);
        }
        let response = self.transport.within(self.wait, request.send()).await?;
        if response.status().is_success() { Ok(response) } else { Err(self.transport.refusal(response).await?) }
    }

    async fn persist<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        once: impl Fn() -> F,
    ) -> Result<Timed<T>, Error> {
        let mut backoff = Backoff::default();
        loop {
            let (sent, repeated) = (Instant::now(), backoff.failures > 0 && self.key.is_some());
            match once().await {
                Ok(reply) => return Ok(Timed { reply, sent, received: Instant::now(), repeated }),
                Err(failure) => tokio::time::sleep(backoff.pause(failure, self.transport.patience)?).await,
            }
        }
    }
}

/// Seconds, or the date that a proxy may give instead.
fn retry_after(text: &str) -> Option<Duration> {
    text.trim().parse().map(Duration::from_secs).ok().or_else(|| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?;
        date.duration_since(jiff::Timestamp::now()).try_into().ok()
    })
}

fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
