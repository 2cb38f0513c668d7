//! Turns, ticks and confirmation.

use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use crate::game::Command;
use crate::http::auth::{Anyone, Host, HostOrPlayer, Player};
use crate::http::params;
use crate::http::reply::{Outcome, bad_request, ok};
use crate::http::request::GameRequest;
use crate::http::table::{Operations, operations};
use crate::wire::{Advance, ClockPatch, Confirmed, Game, Ready, Schedule, Seal};

pub(super) fn routes() -> Operations {
    operations![update_clock, set_ready, seal, advance, get_schedule, get_confirmed]
}

/// Change the clock
///
/// For the host: pause, resume, or set a deadline, a turn's length or the real-time window. It is effective at once.
#[utoipa::path(
    patch, path = "/v1/games/{game}/clock", tag = "clock", request_body = ClockPatch,
    responses((status = 200, description = "The game.", body = Game)),
)]
async fn update_clock(mut request: GameRequest<Host>) -> Outcome {
    let patch = request.body().await?;
    request.write(Command::PatchClock(patch)).await
}

/// Say ready
///
/// For a player. It can be taken back, and never touches a queue. One that completes the turn is answered after the
/// turn ran.
#[utoipa::path(
    put, path = "/v1/games/{game}/ready", tag = "clock", request_body = Ready,
    responses(
        (status = 200, description = "The game.", body = Game),
        (status = 409, description = "`tick_closed`, `too_far_ahead`, `tick_sealed` or `game_not_running`."),
    ),
)]
async fn set_ready(mut request: GameRequest<Player>) -> Outcome {
    let ready = request.body().await?;
    request.write(Command::Ready(ready)).await
}

/// Seal a tick
///
/// For a player: a promise to send nothing more that would run on or before the tick. In a turn game it is a `ready`
/// that can't be taken back.
#[utoipa::path(
    put, path = "/v1/games/{game}/seal", tag = "clock", request_body = Seal,
    responses(
        (status = 200, description = "The game.", body = Game),
        (status = 409, description = "`tick_closed`, `too_far_ahead` or `game_not_running`."),
    ),
)]
async fn seal(mut request: GameRequest<Player>) -> Outcome {
    let seal = request.body().await?;
    request.write(Command::Seal(seal)).await
}

/// Run the open tick
///
/// For the host. It works on both clocks, and while paused.
#[utoipa::path(
    post, path = "/v1/games/{game}/advance", tag = "clock", request_body = Advance,
    responses(
        (status = 200, description = "The game after the tick.", body = Game),
        (status = 409, description = "`tick_closed`, `too_far_ahead` or `game_not_running`."),
    ),
)]
async fn advance(mut request: GameRequest<Host>) -> Outcome {
    let advance = request.body().await?;
    request.write(Command::Advance(advance)).await
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ScheduleQuery {
    /// Whose schedule. The host must say; a player gets its own.
    player: Option<u32>,
}

/// Get a player's schedule
///
/// For that player, or the host: how its batches have fared against the clock.
#[utoipa::path(
    get, path = "/v1/games/{game}/schedule", tag = "clock", params(ScheduleQuery),
    responses((status = 200, description = "The counters.", body = Schedule)),
)]
async fn get_schedule(mut request: GameRequest<HostOrPlayer, ScheduleQuery>) -> Outcome {
    request.ask(Command::Schedule { player: request.query.player }).await
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ConfirmedQuery {
    /// The objects whose controllers matter, separated by commas. The default is all active players.
    #[param(value_type = Option<Vec<Uuid>>, style = Form, explode = false)]
    objects: Option<String>,
    /// The tick to ask about. The default is the open one.
    until_tick: Option<u64>,
    /// Seconds to hold the reply until `until_tick` is confirmed.
    #[param(value_type = Option<f64>, minimum = 0)]
    wait: Option<String>,
}

/// Get the confirmed ticks
///
/// For any token of the game: how far the inputs of the players who matter can no longer change.
#[utoipa::path(
    get, path = "/v1/games/{game}/confirmed", tag = "clock", params(ConfirmedQuery),
    responses((status = 200, description = "The ticks, and who holds them back.", body = Confirmed)),
)]
async fn get_confirmed(request: GameRequest<Anyone, ConfirmedQuery>) -> Outcome {
    let GameRequest { incoming, game, query, .. } = request;
    let objects = query.objects.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|id| !id.is_empty());
    let not_a_uuid = |id| bad_request(format!("query: objects: expected a UUID, found \"{id:.64}\""));
    let objects = objects.map(|id| Uuid::try_parse(id).map_err(|_| not_a_uuid(id))).collect::<Outcome<Vec<_>>>()?;
    let wait = params::wait(query.wait.as_deref(), &incoming.app.limits)?;
    ok(&game.confirmed(&incoming.credential, &objects, query.until_tick, wait).await?)
}
