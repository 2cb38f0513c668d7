//! The reply to `GET G/sync`.

use std::ops::Range;

use super::{Frame, Millis, Role, Stream};
use crate::view::Cursor;
use crate::wire;

/// Records, entries and events beyond which a reply is worth building off the async workers.
const LARGE: usize = 500;

pub(crate) struct SyncPage {
    /// Without its events, which may be in the archive.
    pub reply: wire::Sync,
    /// Their numbers in [`Stream::events`].
    pub events: Range<u64>,
    /// Whether the client lacks anything.
    pub changed: bool,
}

impl Frame {
    pub fn sync(&self, role: Role, cursor: Option<&str>, now: Millis) -> SyncPage {
        let (viewer, max_records) = (role.viewer(), self.env.limits.max_sync_records.max(1));
        let (from, full) = self.start_from(role, cursor);
        let delta = self.stamps.delta(&self.world, viewer, &from, max_records);
        let events_end = self.log(Stream::events(role)).end();
        let room = if delta.cursor.is_paging() { 0 } else { max_records.saturating_sub(delta.records) };
        let events = from.next_event..events_end.min(from.next_event.saturating_add(room as u64));
        let mut next = delta.cursor;
        next.next_event = events.end;
        let reply = wire::Sync {
            cursor: next.seal(&self.cursor_key, viewer),
            seq: self.stamps.viewer(viewer).seq,
            full,
            more: next.is_paging() || events.end < events_end,
            game: self.game(role, now),
            objects: delta.objects,
            queues: delta.queues,
            removed_objects: delta.removed_objects,
            removed_queues: delta.removed_queues,
            orders: delta.orders,
            events: Vec::new(),
            digest: self.stamps.digest(viewer),
        };
        SyncPage { reply, events, changed: full || next != from }
    }

    pub fn sync_is_large(&self, role: Role, cursor: Option<&str>) -> bool {
        let (from, _) = self.start_from(role, cursor);
        self.log(Stream::events(role)).end() - from.next_event > LARGE as u64
            || self.stamps.exceeds(&self.world, role.viewer(), &from, LARGE)
    }

    /// Where the client stands, and whether it must start again from nothing.
    fn start_from(&self, role: Role, cursor: Option<&str>) -> (Cursor, bool) {
        let (viewer, events_end) = (role.viewer(), self.log(Stream::events(role)).end());
        let cursor = cursor.and_then(|text| Cursor::open(text, &self.cursor_key, viewer));
        match cursor.filter(|cursor| self.stamps.can_serve(viewer, cursor) && cursor.next_event <= events_end) {
            Some(cursor) => (cursor, false),
            None => (self.stamps.beginning(viewer, events_end), true),
        }
    }
}
