//! Where each game is: in memory here, on its way in, on another node, or stopped.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::RwLock;
use tokio::sync::{Semaphore, oneshot};
use uuid::Uuid;

use super::cell::Cell;
use super::membership::Lease;
use super::{GameHandle, Located, Shared, read_failed, stopping, timer, unavailable};
use crate::game::Millis;
use crate::store::{Claim, StoreError};
use crate::wire::Problem;

const LOADS_AT_ONCE: usize = 8;
/// Each lost race means that another node has just claimed the game, so the next look finds its owner.
const CLAIM_ATTEMPTS: usize = 4;
/// How long a damaged game is left alone before its records are tried again.
const DAMAGED_RETRY_MS: Millis = 30_000;

type Outcome = Result<Located, Problem>;

enum Slot {
    Opening(Vec<oneshot::Sender<Outcome>>),
    Loaded(Arc<Cell>),
    Damaged { problem: Problem, claim: Claim, until: Millis },
}

enum Ownership {
    Ours(Claim, Arc<Lease>),
    Not(Located),
}

/// A game that is not in memory has no slot, and costs nothing.
pub(super) struct Directory {
    slots: RwLock<BTreeMap<Uuid, Slot>>,
    loads: Semaphore,
}

impl Default for Directory {
    fn default() -> Self {
        Self { slots: RwLock::default(), loads: Semaphore::new(LOADS_AT_ONCE) }
    }
}

impl Directory {
    pub fn loaded(&self, id: Uuid) -> Option<Arc<Cell>> {
        match self.slots.read().get(&id) {
            Some(Slot::Loaded(cell)) => Some(cell.clone()),
            _ => None,
        }
    }

    /// The claim on a game that is stopped by damage, which is all that deleting it takes.
    pub fn take_damaged(&self, id: Uuid) -> Option<Claim> {
        let mut slots = self.slots.write();
        let Some(&Slot::Damaged { claim, .. }) = slots.get(&id) else { return None };
        slots.remove(&id);
        Some(claim)
    }

    pub fn forget(&self, cell: &Cell) {
        let mut slots = self.slots.write();
        if matches!(slots.get(&cell.claim.game), Some(Slot::Loaded(held)) if std::ptr::eq(&**held, cell)) {
            slots.remove(&cell.claim.game);
        }
    }

    /// Removes a game if nothing but its slot and its timer refers to it: no request, write or snapshot.
    pub fn remove_unused(&self, cell: &Arc<Cell>) -> bool {
        let mut slots = self.slots.write();
        let held = matches!(slots.get(&cell.claim.game), Some(Slot::Loaded(held)) if Arc::ptr_eq(held, cell));
        held && Arc::strong_count(cell) == 2 && slots.remove(&cell.claim.game).is_some()
    }

    fn cells(&self) -> Vec<Arc<Cell>> {
        let cell = |slot: &Slot| if let Slot::Loaded(cell) = slot { Some(cell.clone()) } else { None };
        self.slots.read().values().filter_map(cell).collect()
    }

    pub fn close_all(&self, reason: &Problem) {
        self.cells().iter().for_each(|cell| cell.close(reason));
        self.slots.write().retain(|_, slot| !matches!(slot, Slot::Damaged { .. }));
    }

    /// Fails those who wait for games that will now never open.
    pub fn abandon(&self) {
        self.slots.write().clear();
    }

    /// Lets every change under way reach the disk and be answered, and allows no more.
    pub async fn finish_all(&self) {
        let finish = |cell: Arc<Cell>| async move {
            let _no_more = cell.state.lock().await;
            let durable = cell.outbox.lock().barrier();
            let _ = cell.confirm(durable).await;
            cell.close(&stopping());
        };
        futures_util::future::join_all(self.cells().into_iter().map(finish)).await;
    }
}

impl Shared {
    /// Finds a game, loading it if it is this node's to serve.
    pub(super) async fn locate(self: &Arc<Self>, id: Uuid) -> Outcome {
        let located = match self.directory.loaded(id) {
            Some(cell) => Located::Here(GameHandle(cell)),
            None => {
                let (sender, outcome) = oneshot::channel();
                self.summon(id, Some(sender));
                outcome.await.unwrap_or_else(|_| Err(stopping()))?
            }
        };
        if let Located::Here(GameHandle(cell)) = &located {
            cell.lease.check(self)?;
            cell.last_used.store(self.platform.now(), Ordering::Relaxed);
        }
        Ok(located)
    }

    /// Sees to it that some node has the game in memory. However many ask, it is opened once.
    pub(super) fn summon(self: &Arc<Self>, id: Uuid, asker: Option<oneshot::Sender<Outcome>>) {
        let mut slots = self.directory.slots.write();
        let outcome = match slots.get_mut(&id) {
            Some(Slot::Opening(askers)) => return askers.extend(asker),
            Some(Slot::Loaded(cell)) => Ok(Located::Here(GameHandle(cell.clone()))),
            Some(Slot::Damaged { problem, until, .. }) if self.platform.now() < *until => Err(problem.clone()),
            Some(Slot::Damaged { .. }) | None => {
                slots.insert(id, Slot::Opening(asker.into_iter().collect()));
                drop(slots);
                return self.platform.spawn(self.clone().open(id));
            }
        };
        if let Some(asker) = asker {
            let _ = asker.send(outcome);
        }
    }

    async fn open(self: Arc<Self>, id: Uuid) {
        let (slot, outcome) = match self.acquire(id).await {
            Ok(Ownership::Ours(claim, lease)) => self.bring_in(claim, lease).await,
            Ok(Ownership::Not(located)) => (None, Ok(located)),
            Err(problem) => (None, Err(problem)),
        };
        let before = match slot {
            Some(slot) => self.directory.slots.write().insert(id, slot),
            None => self.directory.slots.write().remove(&id),
        };
        if let Ok(Located::Here(GameHandle(cell))) = &outcome {
            // Checked once it is in the directory, where losing the lease from here on will find it.
            if let Err(problem) = cell.lease.check(&self) {
                cell.close(&problem);
            }
            self.platform.spawn(timer::run(cell.clone()));
        }
        if let Some(Slot::Opening(askers)) = before {
            askers.into_iter().for_each(|asker| drop(asker.send(outcome.clone())));
        }
    }

    /// Finds a game's node, and gives it one if it has none.
    async fn acquire(&self, id: Uuid) -> Result<Ownership, Problem> {
        for _ in 0..CLAIM_ATTEMPTS {
            let Some(found) = self.store.ownership(id).await.map_err(read_failed)? else {
                return Ok(Ownership::Not(Located::Missing));
            };
            let home = match found.owner {
                Some((node, url)) if node != self.membership.node() => {
                    return Ok(Ownership::Not(Located::Elsewhere(url)));
                }
                Some(_) => None,
                None => self.membership.better_home(id),
            };
            let claim = async |node| self.store.claim(id, found.epoch, node).await.map_err(|e| self.write_failed(e));
            if let Some(home) = home {
                // The next look tells whether that node is still there.
                claim(home.id).await?;
                self.meet_peers().await.map_err(read_failed)?;
                continue;
            }
            let lease = self.lease()?;
            if let Some(claim) = claim(lease.node).await? {
                return Ok(Ownership::Ours(claim, lease));
            }
        }
        Err(unavailable("the game is moving between nodes"))
    }

    async fn bring_in(self: &Arc<Self>, claim: Claim, lease: Arc<Lease>) -> (Option<Slot>, Outcome) {
        let _turn = self.directory.loads.acquire().await;
        match self.load(claim.game).await {
            Ok(loaded) => {
                self.metrics.loads.inc();
                let cell = Cell::new(self.clone(), claim, lease, loaded);
                match cell.settle().await {
                    Ok(()) => (Some(Slot::Loaded(cell.clone())), Ok(Located::Here(GameHandle(cell)))),
                    Err(problem) => (None, Err(problem)),
                }
            }
            // Once the lease has gone, the game's next owner may have swept away what was being read.
            Err(StoreError::Damaged(damage)) if lease.check(self).is_ok() => {
                self.metrics.damaged_loads.inc();
                tracing::error!(game = %claim.game, damage, "a game is stopped: its stored records cannot be read");
                let problem = unavailable(format!("game {} is stopped: {damage}", claim.game))
                    .with_retry_after(DAMAGED_RETRY_MS as u64 / 1000);
                let until = self.platform.now() + DAMAGED_RETRY_MS;
                (Some(Slot::Damaged { problem: problem.clone(), claim, until }), Err(problem))
            }
            Err(error) => (None, Err(read_failed(error))),
        }
    }
}
