//! From an HTTP request to a call on a game: find it, check the token and the role, and only then read the body.

use std::marker::PhantomData;
use std::sync::Arc;

use axum::extract::Request;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::auth::{self, Audience};
use super::body::{Charge, Unread};
use super::params::{self, NoQuery, PathParams};
use super::reply::Outcome;
use super::{App, forward};
use crate::game::{Call, Command, Credential, Frame, Idempotency, Role};
use crate::runtime::{GameHandle, Located};
use crate::wire::{Code, Problem};

/// What a handler takes: a request that has passed some checks. One that has not is answered here.
pub(super) trait Extract: Sized + Send {
    fn extract(incoming: Box<Incoming>) -> impl Future<Output = Result<Self, Box<Response>>> + Send;
}

fn refuse(problem: Problem) -> Box<Response> {
    Box::new(problem.into_response())
}

/// A request whose body has yet to be read. It is large, and so passed in a box.
pub(super) struct Incoming {
    pub app: Arc<App>,
    pub head: Parts,
    pub path: PathParams,
    pub body: Unread,
    pub credential: Credential,
    body_fingerprint: u64,
    /// Held until the reply, since the parsed body lives as long.
    _charge: Charge,
}

impl Extract for Box<Incoming> {
    async fn extract(incoming: Self) -> Result<Self, Box<Response>> {
        Ok(incoming)
    }
}

impl Incoming {
    pub fn new(request: Request, path: PathParams, app: &Arc<App>) -> Box<Self> {
        let (head, body) = request.into_parts();
        let (credential, body) = (app.credential(auth::bearer(&head.headers)), Unread::new(&head.headers, body));
        Box::new(Self {
            app: app.clone(),
            head,
            path,
            body,
            credential,
            body_fingerprint: 0,
            _charge: Charge::default(),
        })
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

    pub async fn no_body(&mut self) -> Outcome<()> {
        self.app.bodies.expect_none(&mut self.body).await
    }

    /// Call it after reading the body.
    pub fn idempotency(&self) -> Outcome<Option<Idempotency>> {
        params::idempotency(&self.head, self.body_fingerprint)
    }
}

/// A request for a game that no other node serves; one for another node's game is answered by forwarding it.
pub(super) struct Local {
    pub incoming: Box<Incoming>,
    pub id: Uuid,
    /// `None` if there is no such game; an error if it cannot be loaded, which must not keep it from being deleted.
    pub game: Outcome<Option<GameHandle>>,
}

impl Extract for Local {
    async fn extract(incoming: Box<Incoming>) -> Result<Self, Box<Response>> {
        let id = incoming.path.uuid("game").map_err(refuse)?;
        let game = match incoming.app.runtime.locate(id).await {
            Ok(Located::Here(game)) => Ok(Some(game)),
            Ok(Located::Missing) => Ok(None),
            Err(problem) => Err(problem),
            // Boxed so that the usual path does not carry this one's state.
            Ok(Located::Elsewhere(node)) => {
                return Err(Box::pin(forward::forward(incoming, id, node.to_string())).await.into_response().into());
            }
        };
        Ok(Self { incoming, id, game })
    }
}

impl Local {
    fn admit<A: Audience, Q: DeserializeOwned + Default>(self) -> Outcome<GameRequest<A, Q>> {
        let Self { incoming, id, game } = self;
        let game = game?.ok_or_else(|| match incoming.credential {
            Credential::Admin => Problem::new(Code::UnknownGame, format!("there is no game {id}")),
            _ => auth::stranger(),
        })?;
        let role = game.role(&incoming.credential).ok_or_else(auth::stranger)?;
        game.admit(role)?;
        if !A::admits(role) {
            return Err(Problem::new(Code::Forbidden, format!("only {} may do this", A::WHO)));
        }
        Ok(GameRequest { query: incoming.query()?, incoming, game, role, audience: PhantomData })
    }
}

/// A request from one of `A` for a game on this node, with a query of shape `Q`.
pub(super) struct GameRequest<A, Q = NoQuery> {
    pub incoming: Box<Incoming>,
    pub query: Q,
    pub game: GameHandle,
    pub role: Role,
    audience: PhantomData<A>,
}

impl<A: Audience, Q: DeserializeOwned + Default + Send> Extract for GameRequest<A, Q> {
    async fn extract(mut incoming: Box<Incoming>) -> Result<Self, Box<Response>> {
        if A::TOKEN_IN_QUERY && incoming.credential == Credential::None {
            incoming.credential = incoming.app.credential(params::access_token(&incoming.head).as_deref());
        }
        if incoming.credential == Credential::None {
            return Err(refuse(auth::no_token()));
        }
        Local::extract(incoming).await?.admit().map_err(refuse)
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
