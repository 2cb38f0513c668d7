//! From an HTTP request to a call on a game: find it, check the token and the role, and only then read the body.

use std::marker::PhantomData;
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::auth::{self, Audience};
use super::body::{Charge, Unread};
use super::params::{self, NoQuery, PathParams};
use super::reply::{Outcome, bad_request};
use super::{App, forward};
use crate::game::{Call, Command, Credential, Frame, Idempotency, Role};
use crate::runtime::{GameHandle, Located};
use crate::wire::{Code, Problem};

/// A request whose body has yet to be read.
pub(super) struct Incoming {
    pub app: Arc<App>,
    pub head: Parts,
    pub body: Unread,
    pub credential: Credential,
    body_fingerprint: u64,
    /// Held until the reply, since the parsed body lives as long.
    _charge: Charge,
}

impl FromRequest<Arc<App>> for Incoming {
    type Rejection = std::convert::Infallible;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Self::Rejection> {
        Ok(Self::new(request, app))
    }
}

impl Incoming {
    fn new(request: Request, app: &Arc<App>) -> Self {
        let (head, body) = request.into_parts();
        let (credential, body) = (app.credential(auth::bearer(&head.headers)), Unread::new(&head.headers, body));
        Self { app: app.clone(), head, body, credential, body_fingerprint: 0, _charge: Charge::default() }
    }

    pub fn require_admin(&self) -> Outcome<()> {
        if self.credential == Credential::Admin { Ok(()) } else { Err(auth::not_admin(self.credential)) }
    }

    pub fn query<Q: DeserializeOwned + Default>(&self) -> Outcome<Q> {
        params::query(&self.head)
    }

    pub async fn json<T: DeserializeOwned + Send + 'static>(&mut self, max_bytes: usize) -> Outcome<T> {
        let parsed = self.app.bodies.parse(&mut self.body, max_bytes, params::has_idempotency_key(&self.head)).await?;
        (self.body_fingerprint, self._charge) = (parsed.fingerprint, parsed.charge);
        Ok(parsed.value)
    }

    /// Call it after reading the body.
    pub fn idempotency(&self) -> Outcome<Option<Idempotency>> {
        params::idempotency(&self.head, self.body_fingerprint)
    }

    async fn path(&mut self) -> Outcome<(Uuid, PathParams)> {
        let path = RawPathParams::from_request_parts(&mut self.head, &()).await;
        let path = PathParams(path.map_err(|_| bad_request("path: it is not UTF-8"))?);
        Ok((path.uuid("game")?, path))
    }
}

/// A request for a game that no other node serves; one for another node's game is answered by forwarding it.
pub(super) struct Local {
    pub incoming: Incoming,
    pub id: Uuid,
    pub path: PathParams,
    /// `None` if there is no such game; an error if it cannot be loaded, which must not keep it from being deleted.
    pub game: Outcome<Option<GameHandle>>,
}

impl Local {
    async fn locate(mut incoming: Incoming) -> Result<Self, Response> {
        let (id, path) = incoming.path().await.map_err(Problem::into_response)?;
        let game = match incoming.app.runtime.locate(id).await {
            Ok(Located::Here(game)) => Ok(Some(game)),
            Ok(Located::Missing) => Ok(None),
            Err(problem) => Err(problem),
            // Boxed so that the usual path does not carry this one's state.
            Ok(Located::Elsewhere(node)) => {
                return Err(Box::pin(forward::forward(incoming, id, node.to_string())).await.into_response());
            }
        };
        Ok(Self { incoming, id, path, game })
    }

    fn admit<A: Audience, Q: DeserializeOwned + Default>(self) -> Outcome<GameRequest<A, Q>> {
        let Self { incoming, id, path, game } = self;
        let game = game?.ok_or_else(|| match incoming.credential {
            Credential::Admin => Problem::new(Code::UnknownGame, format!("there is no game {id}")),
            _ => auth::stranger(),
        })?;
        let role = game.role(&incoming.credential).ok_or_else(auth::stranger)?;
        game.admit(role)?;
        if !A::admits(role) {
            return Err(Problem::new(Code::Forbidden, format!("only {} may do this", A::WHO)));
        }
        Ok(GameRequest { query: incoming.query()?, incoming, path, game, role, audience: PhantomData })
    }
}

impl FromRequest<Arc<App>> for Local {
    type Rejection = Response;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Response> {
        Self::locate(Incoming::new(request, app)).await
    }
}

/// A request from one of `A` for a game on this node, with a query of shape `Q`.
pub(super) struct GameRequest<A, Q = NoQuery> {
    pub incoming: Incoming,
    pub path: PathParams,
    pub query: Q,
    pub game: GameHandle,
    pub role: Role,
    audience: PhantomData<A>,
}

impl<A: Audience, Q: DeserializeOwned + Default + Send> FromRequest<Arc<App>> for GameRequest<A, Q> {
    type Rejection = Response;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Response> {
        let mut incoming = Incoming::new(request, app);
        if A::TOKEN_IN_QUERY && incoming.credential == Credential::None {
            incoming.credential = app.credential(params::access_token(&incoming.head).as_deref());
        }
        if incoming.credential == Credential::None {
            return Err(auth::no_token().into_response());
        }
        Local::locate(incoming).await?.admit().map_err(Problem::into_response)
    }
}

impl<A, Q> GameRequest<A, Q> {
    pub async fn body<T: DeserializeOwned + Send + 'static>(&mut self) -> Outcome<T> {
        let limits = &self.incoming.app.limits;
        let max_bytes = if self.role.is_host() { limits.max_host_body_bytes } else { limits.max_body_bytes };
        let _turn = if self.incoming.body.may_be_large() { self.game.upload_turn(self.role).await } else { None };
        self.incoming.json(max_bytes).await
    }

    /// Runs a command under the request's idempotency key.
    pub async fn write(&mut self, command: Command) -> Outcome {
        let idempotency = self.incoming.idempotency()?;
        self.game.call(Call { credential: self.incoming.credential, idempotency, command }).await
    }

    /// Runs a command whose reply is never remembered.
    pub async fn ask(&mut self, command: Command) -> Outcome {
        self.game.call(Call { credential: self.incoming.credential, idempotency: None, command }).await
    }

    /// The game as it is on disk, and the caller's role in that state: its token may have been replaced meanwhile.
    pub async fn frame(&mut self) -> Outcome<(Arc<Frame>, Role)> {
        let frame = self.game.frame().await?;
        let role = frame.role(&self.incoming.credential)?;
        Ok((frame, role))
    }
}
