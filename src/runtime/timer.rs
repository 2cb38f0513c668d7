//! What happens without a request: ticks and deadlines, unloading idle games, waking stored ones, and clearing up.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::cell::Cell;
use super::platform::Work;
use super::{Shared, snapshot, unavailable};
use crate::game::Millis;

/// How often the database is asked for games that must wake.
const POLL: Duration = Duration::from_millis(500);
/// Games are loaded this long before they must wake, and are not unloaded so close to it.
pub(super) const LEAD_MS: Millis = 1000;
/// The longest that a timer sleeps, in case the wall clock is set meanwhile.
const MAX_SLEEP_MS: Millis = 60_000;
const PURGE_PERIOD: Duration = Duration::from_secs(600);

/// The task that lasts as long as a game is in memory.
pub(super) async fn run(cell: Arc<Cell>) {
    let shared = cell.shared.clone();
    shared.metrics.loaded_games.inc();
    while cell.outbox.lock().check_open().is_ok() {
        let Some(until) = attend(&cell).await else { continue };
        tokio::select! {
            biased;
            () = cell.retime.notified() => {}
            () = shared.platform.sleep_until(until) => {}
        }
    }
    shared.directory.forget(&cell);
    let state = cell.state.lock().await.take();
    let _ = shared.platform.offload(Work::Storage, move || drop(state)).await;
    shared.metrics.loaded_games.dec();
    // Should this fail, the game merely stays with this node.
    let _ = shared.store.release(cell.claim).await;
}

/// Does what is due. Returns when to look again, unless that is at once.
async fn attend(cell: &Arc<Cell>) -> Option<Millis> {
    let now = cell.shared.platform.now();
    let next_wake = cell.next_wake.load(Ordering::Acquire);
    if next_wake <= now {
        if let Err(problem) = cell.wake().await {
            cell.close(&problem);
        }
        // A game that asks again for the same moment must not spin.
        return (cell.next_wake.load(Ordering::Acquire) == next_wake).then_some(now + 1);
    }
    let idle_ms = cell.shared.settings.idle().as_millis() as Millis;
    let mut idle_at = cell.last_used.load(Ordering::Relaxed) + idle_ms;
    if idle_at <= now {
        unload(cell, now).await;
        idle_at = now + idle_ms;
        cell.last_used.fetch_max(now, Ordering::Relaxed);
    }
    Some(next_wake.min(idle_at).min(now + MAX_SLEEP_MS))
}

async fn unload(cell: &Arc<Cell>, now: Millis) {
    let mut guard = cell.state.lock().await;
    let Some(state) = guard.as_mut() else { return };
    if state.game.summary().wake_at.is_some_and(|wake_at| wake_at <= now + LEAD_MS) {
        return;
    }
    if state.backlog.start_if_worthwhile() {
        // Aside, so that the timer stays free; the game goes at the next look.
        cell.shared.platform.spawn(snapshot::take(cell.clone()));
    } else if cell.shared.directory.remove_unused(cell) {
        cell.close(&unavailable("the game was unloaded"));
    }
}

impl Shared {
    /// Loads the games whose time has come: after a restart, an outage or a node's death, or just from idleness.
    pub(super) async fn wake_stored_games(self: Arc<Self>) {
        loop {
            self.platform.follow_wall_clock();
            self.recover().await;
            if let Ok(lease) = self.lease() {
                let due = self.store.due(lease.node, self.platform.now() + LEAD_MS).await;
                due.into_iter().flatten().for_each(|game| self.summon(game, None));
            }
            tokio::time::sleep(POLL).await;
        }
    }

    pub(super) async fn keep_store(self: Arc<Self>) {
        self.store.upkeep().await;
    }

    pub(super) async fn purge(self: Arc<Self>) {
        loop {
            while self.store.purge(self.platform.now(), self.keys_since()).await == Ok(true) {}
            let _ = tokio::time::timeout(PURGE_PERIOD, self.game_deleted.notified()).await;
        }
    }
}
