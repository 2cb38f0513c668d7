//! The host's changes, checked and put in the world's terms.

use super::roster::check_name;
use super::{Game, Millis};
use crate::json::Doc;
use crate::orders::{Player, PlayerSet};
use crate::sim::{Change, ChangeError, ChangeFault, Ending, Event, Input, Object, ObjectPatch, Phase};
use crate::wire::{self, Code, Problem};

/// Clients act on these kinds of event, so only the server may send them.
const RESERVED_KINDS: [&str; 8] = [
    "player_resigned",
    "player_eliminated",
    "order_completed",
    "order_failed",
    "input_applied",
    "input_superseded",
    "input_refused",
    "game_over",
];

impl From<ChangeError> for Problem {
    fn from(error: ChangeError) -> Self {
        let code = match error.fault {
            ChangeFault::UnknownObject(_) => Code::UnknownObject,
            ChangeFault::UnknownEntry => Code::UnknownEntry,
            ChangeFault::OverLimit(_) => Code::TooLarge,
            ChangeFault::Invalid(_) => Code::BadRequest,
        };
        Self::new(code, error.to_string()).with_edit(error.index)
    }
}

fn bad(field: &str, problem: impl std::fmt::Display) -> Problem {
    Problem::new(Code::BadRequest, format!("`{field}` {problem}"))
}

pub(super) fn player_set(field: &str, listed: &[Player], players: usize) -> Result<PlayerSet, Problem> {
    match listed.iter().find(|player| **player as usize >= players) {
        Some(stranger) => {
            Err(bad(field, format!("names {stranger}, but the players are 0 to {}", players.saturating_sub(1))))
        }
        None => Ok(listed.iter().copied().collect()),
    }
}

impl Game {
    pub(super) fn change_world(
        &mut self,
        changes: Vec<wire::Change>,
        now: Millis,
    ) -> Result<wire::WorldChanged, Problem> {
        self.check_unfinished()?;
        let changes = self.checked_changes(changes)?;
        let cleared = self.cleared_by(&changes);
        let created = self.change_now(changes)?;
        self.void_due_edits(&cleared);
        self.proceed(now);
        Ok(wire::WorldChanged { created })
    }

    pub(super) fn change_now(&mut self, changes: Vec<Change>) -> Result<Vec<uuid::Uuid>, Problem> {
        let eliminates = changes.iter().any(|change| matches!(change, Change::Eliminate { .. }));
        let created = self.input(Input::Changes(changes))?.created;
        if eliminates {
            self.conclude();
        }
        Ok(created)
    }

    pub(super) fn checked_changes(&self, changes: Vec<wire::Change>) -> Result<Vec<Change>, Problem> {
        let checked = |(index, change)| {
            self.checked_change(change).map_err(|mut problem| {
                problem.detail = format!("`changes[{index}]`: {}", problem.detail);
                problem.with_edit(index)
            })
        };
        changes.into_iter().enumerate().map(checked).collect()
    }

    fn checked_change(&self, change: wire::Change) -> Result<Change, Problem> {
        let players = |field, listed: &[Player]| player_set(field, listed, self.state.players());
        Ok(match change {
            wire::Change::ClearQueues(it) => Change::ClearQueues { objects: it.objects },
            wire::Change::Eliminate(it) => {
                players("player", &[it.player]).map(|_| Change::Eliminate { player: it.player })?
            }
            wire::Change::Event(it) => Change::Event(self.checked_event(it)?),
            wire::Change::End(it) => Change::End(self.checked_ending(it)?),
            _ if !self.state.rules.host_edits_world => {
                let ruleset = &self.state.identity.ruleset;
                return Err(bad(
                    "op",
                    format!("can only be clear_queues, event, eliminate or end in a `{ruleset}` game"),
                ));
            }
            wire::Change::Create(it) => Change::Create(self.checked_object(it)?),
            wire::Change::Update(it) => Change::Update { object: it.object, patch: self.checked_patch(it)? },
            wire::Change::Remove(it) => Change::Remove { object: it.object },
            wire::Change::Finish(wire::FinishChange { object, entry, failed, text }) => {
                self.check_size("text", text.as_ref().map_or(0, String::len))?;
                Change::Finish { object, entry: entry.into(), failed: failed == Some(true), text }
            }
            wire::Change::Phase(wire::PhaseChange { name, order_types, players: listed }) => {
                check_name("name", &name)?;
                if let Some(unknown) =
                    order_types.iter().flatten().find(|name| self.state.rules.order_type(name).is_none())
                {
                    return Err(bad(
                        "order_types",
                        format!("names `{unknown}`, which is not an order type of this game"),
                    ));
                }
                Change::Phase(Phase {
                    name,
                    order_types,
                    players: listed.map(|it| players("players", &it)).transpose()?,
                })
            }
        })
    }

    fn checked_object(&self, create: wire::CreateChange) -> Result<Object, Problem> {
        let wire::CreateChange { id, kind, name, owner, state, private, hidden, seen_by } = create;
        check_name("kind", &kind)?;
        player_set("owner", owner.as_slice(), self.state.players())?;
        if id.is_some_and(|id| id.is_nil()) {
            return Err(bad("id", "can't be the nil UUID"));
        }
        Ok(Object {
            id: id.unwrap_or_default(),
            owner,
            state: Doc::from_members(state.unwrap_or_default()),
            private: Doc::from_members(private.unwrap_or_default()),
            hidden: hidden == Some(true),
            seen_by: player_set("seen_by", &seen_by.unwrap_or_default(), self.state.players())?,
            ..Object::new(kind, name)
        })
    }

    fn checked_patch(&self, update: wire::UpdateChange) -> Result<ObjectPatch, Problem> {
        let wire::UpdateChange { kind, name, owner, state, private, hidden, seen_by, .. } = update;
        kind.as_deref().map_or(Ok(()), |kind| check_name("kind", kind))?;
        let players = |field, listed: &[Player]| player_set(field, listed, self.state.players());
        Ok(ObjectPatch {
            kind,
            name,
            owner: owner.map(|owner| players("owner", owner.as_slice())).transpose()?,
            clear_state: state == Some(None),
            state: state.flatten().map(Doc::from_members),
            clear_private: private == Some(None),
            private: private.flatten().map(Doc::from_members),
            hidden: hidden.map(|hidden| hidden == Some(true)),
            seen_by: seen_by.map(|listed| players("seen_by", &listed.unwrap_or_default())).transpose()?,
        })
    }

    fn checked_event(
        &self,
        wire::EventChange { players, kind, text, data }: wire::EventChange,
    ) -> Result<Event, Problem> {
        check_name("kind", &kind)?;
        if RESERVED_KINDS.contains(&kind.as_str()) {
            return Err(bad("kind", format!("is `{kind}`, which only the server sends")));
        }
        let data = Doc::from_members(data.unwrap_or_default());
        self.check_size("text` with `data", text.len() + data.as_str().len())?;
        Ok(Event::new(player_set("players", &players, self.state.players())?, kind, text).with_data(data))
    }

    fn checked_ending(&self, wire::EndChange { winners, reason, scores }: wire::EndChange) -> Result<Ending, Problem> {
        let (players, scores) = (self.state.players(), scores.unwrap_or_default());
        if !scores.is_empty() && scores.len() != players {
            return Err(bad("scores", format!("must have one for each of the {players} players")));
        }
        let reason = reason.unwrap_or_else(|| "the host ended it".to_owned());
        self.check_size("reason", reason.len())?;
        Ok(Ending::new(player_set("winners", &winners, players)?, reason).with_scores(scores))
    }

    fn check_size(&self, field: &str, bytes: usize) -> Result<(), Problem> {
        let most = self.limits().max_object_bytes;
        if bytes > most {
            Err(Problem::new(Code::TooLarge, format!("`{field}` is at most {most} bytes")))
        } else {
            Ok(())
        }
    }
}
