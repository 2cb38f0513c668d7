//! A counter, and on another object a flag that flips with it, seen over a link that loses, repeats and reorders.

use std::collections::HashMap;

use ordertick::client::{Adoption, Mirror};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom as _;
use rand::{RngExt as _, SeedableRng as _};

use super::*;

const TICKS: u64 = 50;

trait Reader: Default {
    fn cursor(&self) -> String;
    fn take(&mut self, reply: &Value);
    fn state(&self, object: &str) -> Option<Value>;
}

/// It checks no digest, so it is right only if the deltas are.
impl Reader for Replica {
    fn cursor(&self) -> String {
        self.cursor.clone()
    }

    fn take(&mut self, reply: &Value) {
        self.apply(reply);
    }

    fn state(&self, object: &str) -> Option<Value> {
        Some(self.records.get(&("objects", object.into()))?["state"].clone())
    }
}

#[derive(Default)]
struct Checking {
    mirror: Mirror,
    divergences: usize,
}

impl Reader for Checking {
    fn cursor(&self) -> String {
        self.mirror.cursor().unwrap_or_default().into()
    }

    fn take(&mut self, reply: &Value) {
        let adoption = self.mirror.adopt(serde_json::from_value(reply.clone()).unwrap());
        self.divergences += usize::from(adoption == Adoption::Diverged);
    }

    fn state(&self, object: &str) -> Option<Value> {
        Some(self.mirror.view().object(object.parse().unwrap())?.state.to_map().into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Deltas {
    Touched,
    /// As other servers make them: without the records whose value is what it was at the cursor.
    ComparedByValue,
}

struct Link<R> {
    game: TestGame,
    reader: R,
    deltas: Deltas,
    /// The view at each cursor that has been given out.
    views: HashMap<String, Replica>,
    disagreements: usize,
}

impl<R: Reader> Link<R> {
    fn set(&self, count: u64) -> Value {
        let update = |object, state| json!({"op": "update", "object": self.game.object(object), "state": state});
        json!([update("red yard", json!({"count": count})), update("blue yard", json!({"odd": count % 2 == 1}))])
    }

    async fn ask(&mut self, cursor: &str) -> Value {
        let mut reply = self.game.player(0).get(format!("sync?cursor={cursor}")).await.ok();
        if self.deltas == Deltas::ComparedByValue {
            self.views.insert(text(&reply["cursor"]).into(), Replica::fresh(&self.game.player(0)).await);
            if let Some(then) = self.views.get(cursor) {
                reply["objects"].as_array_mut().unwrap().retain(|now| then.records.values().all(|old| old != now));
            }
        }
        reply
    }

    /// Gives the count that the reader then shows.
    fn deliver(&mut self, reply: &Value) -> Option<u64> {
        self.reader.take(reply);
        let count = self.reader.state(self.game.object("red yard"))?["count"].as_u64().unwrap();
        let flag = self.reader.state(self.game.object("blue yard"));
        self.disagreements += usize::from(flag.is_none_or(|flag| flag["odd"] != (count % 2 == 1)));
        Some(count)
    }
}

async fn run<R: Reader>(server: &TestServer, seed: u64, deltas: Deltas) -> Link<R> {
    println!("seed {seed}");
    let (game, mut rng) = (server.errands().await, StdRng::seed_from_u64(seed));
    let mut link = Link { game, reader: R::default(), deltas, views: HashMap::new(), disagreements: 0 };
    change(&link.game, link.set(0)).await;
    let (mut cursors, mut in_flight, mut shown) = (vec![String::new()], Vec::new(), None);
    for tick in 1..=TICKS {
        link.game.host.post("advance", json!({"tick": tick, "changes": link.set(tick)})).await.ok();
        for _ in 0..rng.random_range(0..4) {
            let stale = cursors[cursors.len().saturating_sub(4)..].choose(&mut rng).unwrap().clone();
            let reply = link.ask(&if rng.random_bool(0.5) { stale } else { link.reader.cursor() }).await;
            // Lost, sent, or sent twice.
            in_flight.extend(std::iter::repeat_n(reply, *[0, 1, 1, 2].choose(&mut rng).unwrap()));
            while !in_flight.is_empty() && rng.random_bool(0.7) {
                let count = link.deliver(&in_flight.swap_remove(rng.random_range(0..in_flight.len())));
                assert!(count >= shown, "the counter went back");
                shown = count;
                cursors.push(link.reader.cursor());
                cursors.dedup();
            }
        }
    }
    for _ in 0..30 {
        let reply = link.ask(&link.reader.cursor()).await;
        if link.deliver(&reply) == Some(TICKS) {
            return link;
        }
    }
    panic!("the reader never caught up");
}

#[tokio::test]
async fn the_counter_and_the_flag_never_disagree() {
    let server = TestServer::start().await;
    for seed in seeds(3) {
        assert_eq!(run::<Replica>(&server, seed, Deltas::Touched).await.disagreements, 0);
        let link = run::<Checking>(&server, seed, Deltas::Touched).await;
        assert_eq!((link.disagreements, link.reader.divergences), (0, 0));
    }
}

#[tokio::test]
async fn they_do_disagree_if_deltas_compare_values() {
    let server = TestServer::start().await;
    for seed in 0..3 {
        assert!(run::<Replica>(&server, seed, Deltas::ComparedByValue).await.disagreements > 0);
    }
}

#[tokio::test]
async fn the_mirror_catches_such_deltas_by_the_digest_and_never_shows_them() {
    let server = TestServer::start().await;
    let link = run::<Checking>(&server, 0, Deltas::ComparedByValue).await;
    assert!(link.reader.divergences > 0);
    assert_eq!(link.disagreements, 0);
}

#[tokio::test]
async fn the_mirror_never_shows_one_page_without_the_next() {
    let server = TestServer::with_limits(|limits| limits.max_sync_records = 1).await;
    for seed in seeds(3) {
        assert_eq!(run::<Checking>(&server, seed, Deltas::Touched).await.disagreements, 0);
    }
}
