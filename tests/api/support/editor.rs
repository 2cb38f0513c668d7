use serde_json::{Value, json};

use super::{Caller, Pending, TestGame, entry_path, name_of, names, wait};

/// One player's requests about one object's queue.
#[derive(Clone)]
pub struct Editor {
    pub caller: Caller,
    pub object: String,
    pub path: String,
}

/// The names of these entries, as a list to send.
pub fn listed(entries: &[&Value]) -> Value {
    entries.iter().copied().map(name_of).collect()
}

/// One member of each item of a list.
#[track_caller]
pub fn each(list: &Value, member: &str) -> Value {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list")).iter().map(|item| item[member].clone()).collect()
}

impl TestGame {
    pub fn editor(&self, player: usize, object: &str) -> Editor {
        Editor { caller: self.player(player), object: self.object(object).to_owned(), path: self.queue_path(object) }
    }

    /// Makes one of the host's changes.
    pub async fn change(&self, change: Value) {
        self.host.post("world", json!({"changes": [change]})).await.ok();
    }

    /// Runs ticks until `tick` is the open one.
    pub async fn advance_to(&self, tick: u64) {
        for open in self.tick().await..tick {
            self.host.post("advance", json!({"tick": open})).await.ok();
        }
    }

    /// The first page of a player's events.
    pub async fn events_of(&self, player: usize) -> Value {
        self.player(player).get("events").await.ok()["events"].take()
    }
}

impl Editor {
    pub fn insert(&self, body: Value) -> Pending {
        self.caller.post(&self.path, body)
    }

    /// Appends a wait of each length, and gives the entries.
    pub async fn fill<const N: usize>(&self, ticks: [u64; N]) -> [Value; N] {
        let mut entries = Vec::new();
        for ticks in ticks {
            entries.push(self.insert(json!({"order": wait(ticks)})).await.expect(201));
        }
        entries.try_into().unwrap()
    }

    pub fn delete(&self, entry: &Value) -> Pending {
        self.caller.delete(entry_path(entry))
    }

    pub fn reorder(&self, entries: &[&Value]) -> Pending {
        self.caller.post(format!("{}/reorder", self.path), json!({"entries": listed(entries)}))
    }

    /// Sends a batch. An edit without an `object` is for this one.
    pub fn batch(&self, mut batch: Value) -> Pending {
        for edit in batch["edits"].as_array_mut().unwrap() {
            edit.as_object_mut().unwrap().entry("object").or_insert(json!(self.object));
        }
        self.caller.post("edits", batch)
    }

    /// Sends a batch of one edit.
    pub fn edit(&self, edit: Value) -> Pending {
        self.batch(json!({"edits": [edit]}))
    }

    pub async fn queue(&self) -> Value {
        self.caller.get(&self.path).await.ok()
    }

    /// One member of each entry.
    pub async fn each(&self, member: &str) -> Value {
        each(&self.queue().await["entries"], member)
    }

    /// The object, as this player sees it.
    pub async fn object(&self) -> Value {
        self.caller.get(format!("objects/{}", self.object)).await.ok()
    }

    pub fn share(&self, players: &[u32]) -> Pending {
        self.caller.put(format!("objects/{}/controllers", self.object), json!({"players": players}))
    }

    /// Fails unless the queue is exactly these entries.
    #[track_caller]
    pub fn holds(&self, entries: &[&Value]) -> impl Future<Output = ()> {
        let (expected, line) = (listed(entries), std::panic::Location::caller());
        async move { assert_eq!(json!(names(&self.queue().await)), expected, "the queue at {line}") }
    }
}
