//! A game's history: append-only streams whose newest items stay in memory until a snapshot archives them.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::record::{CHUNK_BYTES, decode, encode};
use super::{LoadError, Reply, Stream};
use crate::json::Doc;
use crate::orders::{Order, OrderId, Tick};
use crate::sim::{Bounds, Event, Input, TickInput};
use crate::view::{Audience, form};
use crate::wire;

/// The format of replay files.
pub(crate) const REPLAY_FORMAT: u32 = 1;

/// One line of a replay. A file is a header, then what happened in order, then an end that shows it to be whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Line {
    #[serde(rename = "ordertick_replay")]
    Header(Header),
    Order {
        order_id: OrderId,
        order: Arc<Order>,
    },
    Input(Input),
    Tick {
        tick: Tick,
        input: TickInput,
        hash: Hex,
    },
    End {
        tick: Tick,
        hash: Hex,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub format: u32,
    pub name: String,
    pub ruleset: String,
    pub version: u32,
    pub seed: Hex,
    pub players: Vec<String>,
    pub options: Doc,
    pub bounds: Bounds,
}

/// 32 bytes, which JSON shows as hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hex(pub [u8; 32]);

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            hex::encode(self.0).serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(Self);
        }
        let mut bytes = [0; 32];
        hex::decode_to_slice(String::deserialize(deserializer)?, &mut bytes).map_err(serde::de::Error::custom)?;
        Ok(Self(bytes))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredEvent {
    pub tick: Tick,
    pub event: Event,
    /// An input's ID, and its results as the JSON that its sender is owed.
    pub input: Option<(u64, String)>,
}

pub(crate) fn event(seq: u64, item: &[u8]) -> Result<wire::Event, LoadError> {
    let StoredEvent { tick, event, input } = decode(item)?;
    let (input_id, results) = input.unzip();
    let results = results.map(|results| serde_json::from_str(&results)).transpose().map_err(LoadError::damaged)?;
    Ok(wire::Event { input_id, results, ..form::event(seq, tick, event) })
}

pub(crate) fn tick_hash(tick: Tick, item: &[u8]) -> Result<wire::TickHash, LoadError> {
    Ok(wire::TickHash { tick, hash: hex::encode(decode::<Hex>(item)?.0) })
}

pub(crate) fn replay_line(item: &[u8]) -> Result<String, LoadError> {
    serde_json::to_string(&decode::<Line>(item)?).map_err(LoadError::damaged)
}

pub(crate) fn reply(item: &[u8]) -> Result<Reply, LoadError> {
    let (status, body) = item.split_first_chunk().ok_or_else(|| LoadError::damaged("a reply has no status"))?;
    Ok(Reply { status: u16::from_le_bytes(*status), body: Bytes::copy_from_slice(body) })
}

pub(super) fn reply_item(reply: &Reply) -> Vec<u8> {
    [&reply.status.to_le_bytes(), &reply.body[..]].concat()
}

/// The items of an archive chunk.
pub(crate) fn unpack(mut data: &[u8]) -> Result<Vec<Bytes>, LoadError> {
    let mut items = Vec::new();
    while !data.is_empty() {
        let item: &[u8];
        (item, data) = postcard::take_from_bytes(data).map_err(LoadError::damaged)?;
        items.push(Bytes::copy_from_slice(item));
    }
    Ok(items)
}

/// Consecutive items of one stream, for the archive.
#[derive(Clone, Debug)]
pub(crate) struct ArchiveChunk {
    pub stream: Stream,
    pub first: u64,
    pub last: u64,
    /// No item is from a later tick.
    pub tick: Tick,
    pub data: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    archived: u64,
    tail: imbl::Vector<Bytes>,
}

impl Log {
    /// The number that the next item will have.
    pub fn end(&self) -> u64 {
        self.first_in_memory().saturating_add(self.tail.len() as u64)
    }

    pub fn first_in_memory(&self) -> u64 {
        self.archived.saturating_add(1)
    }

    pub fn get(&self, number: u64) -> Option<&Bytes> {
        self.tail.get(number.checked_sub(self.first_in_memory())?.try_into().ok()?)
    }

    fn into_chunks(self, stream: Stream, tick: Tick) -> impl Iterator<Item = ArchiveChunk> {
        let mut items = (self.first_in_memory()..).zip(self.tail).peekable();
        std::iter::from_fn(move || {
            let first = items.peek()?.0;
            let mut chunk = ArchiveChunk { stream, first, last: first, tick, data: Vec::new() };
            while let Some((number, item)) = items.next_if(|_| chunk.data.len() < CHUNK_BYTES) {
                encode(&Item(item), &mut chunk.data);
                chunk.last = number;
            }
            Some(chunk)
        })
    }
}

/// An item inside a stored record.
#[derive(Clone, Debug)]
pub(super) struct Item(pub Bytes);

impl Item {
    pub fn of(value: &impl Serialize) -> Self {
        let mut bytes = Vec::with_capacity(96);
        encode(value, &mut bytes);
        Self(bytes.into_boxed_slice().into())
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(Bytes::copy_from_slice(bytes)))
    }
}

/// Every stream of one game, by [`Stream::code`]. They are shared as one, since a frame is taken for every tick.
#[derive(Clone, Debug)]
pub(super) struct History(Arc<Vec<Log>>);

impl History {
    pub fn new(players: usize) -> Self {
        Self(vec![Log::default(); Self::streams(players).count()].into())
    }

    fn streams(players: usize) -> impl Iterator<Item = Stream> {
        let events = Audience::everyone(players).iter().map(Stream::Events);
        [Stream::Replay, Stream::Hashes, Stream::Replies].into_iter().chain(events)
    }

    pub fn log(&self, stream: Stream) -> &Log {
        static EMPTY: std::sync::LazyLock<Log> = std::sync::LazyLock::new(Log::default);
        self.0.get(stream.code() as usize).unwrap_or(&EMPTY)
    }

    pub fn push(&mut self, stream: Stream, item: Bytes) {
        if let Some(log) = Arc::make_mut(&mut self.0).get_mut(stream.code() as usize) {
            log.tail.push_back(item);
        }
    }

    /// How many items each stream has.
    pub fn counts(&self) -> Vec<u64> {
        self.0.iter().map(|log| log.end() - 1).collect()
    }

    /// Lets go of the items that are now in the archive.
    pub fn archived(&mut self, counts: &[u64]) {
        for (log, &count) in Arc::make_mut(&mut self.0).iter_mut().zip(counts) {
            let gone = usize::try_from(count.saturating_sub(log.archived)).unwrap_or(usize::MAX);
            // Collected afresh, since a slice would keep the archived items' memory alive.
            log.tail = log.tail.iter().skip(gone).cloned().collect();
            log.archived = log.archived.max(count);
        }
    }

    pub fn into_chunks(self, players: usize, tick: Tick) -> impl Iterator<Item = ArchiveChunk> {
        let logs = Arc::unwrap_or_clone(self.0).into_iter();
        logs.zip(Self::streams(players)).flat_map(move |(log, stream)| log.into_chunks(stream, tick))
    }
}
