//! The trailer of every stored value: a format version, then a checksum of the value and of where it belongs.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{BlobId, Effects, Result, StoreError};

/// The format that this release writes, and the newest that it reads.
pub(crate) const FORMAT_VERSION: u8 = 1;

const TRAILER_BYTES: usize = 9;
const INLINE: u8 = 0;
const PIECES: u8 = 1;

/// Where a value belongs. A value found under another key fails its checksum.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Identity,
    Head(Uuid),
    Listing(Uuid),
    Journal(Uuid, u64),
    Piece(Uuid, BlobId, u32),
    Archive { game: Uuid, stream: i64, first: u64, last: u64 },
    RequestKey([u8; 32]),
}

impl Place {
    fn checksum(self, bytes: &[u8]) -> [u8; 8] {
        let of = |kind, key: &[u8], numbers: &[u64]| {
            let chain = |seed, number: &u64| xxh3_64_with_seed(&number.to_le_bytes(), seed);
            xxh3_64_with_seed(bytes, numbers.iter().fold(xxh3_64_with_seed(key, kind), chain)).to_le_bytes()
        };
        match self {
            Self::Identity => of(0, &[], &[]),
            Self::Head(game) => of(1, game.as_bytes(), &[]),
            Self::Listing(game) => of(2, game.as_bytes(), &[]),
            Self::Journal(game, seq) => of(3, game.as_bytes(), &[seq]),
            Self::Piece(game, blob, piece) => of(4, game.as_bytes(), &[blob.seq, blob.attempt as u64, piece.into()]),
            Self::Archive { game, stream, first, last } => of(5, game.as_bytes(), &[stream as u64, first, last]),
            Self::RequestKey(id) => of(6, &id, &[]),
        }
    }

    pub fn damaged(self, how: &str) -> StoreError {
        StoreError::Damaged(format!("{self} {how}"))
    }

    pub fn seal(self, value: Vec<u8>) -> Vec<u8> {
        self.seal_as(FORMAT_VERSION, value)
    }

    fn seal_as(self, version: u8, mut value: Vec<u8>) -> Vec<u8> {
        value.reserve_exact(TRAILER_BYTES);
        value.push(version);
        let checksum = self.checksum(&value);
        value.extend_from_slice(&checksum);
        value
    }

    pub fn open(self, mut stored: Vec<u8>) -> Result<Vec<u8>> {
        match stored.split_last_chunk() {
            Some((rest, checksum)) if self.checksum(rest) == *checksum => stored.truncate(rest.len()),
            _ => return Err(self.damaged("fails its checksum")),
        }
        match stored.pop() {
            Some(..=FORMAT_VERSION) => Ok(stored),
            _ => Err(self.damaged("was written by a newer release")),
        }
    }

    pub fn seal_record(self, record: &impl Serialize) -> Vec<u8> {
        self.seal(encode(record))
    }

    pub fn open_record<T: DeserializeOwned>(self, stored: Vec<u8>) -> Result<T> {
        self.decode(&self.open(stored)?)
    }

    pub fn seal_effects(self, effects: &Effects) -> Vec<u8> {
        let (body, kind) = match effects {
            Effects::Inline(bytes) => (bytes, INLINE),
            Effects::Pieces(blob) => (&encode(blob), PIECES),
        };
        let mut value = Vec::with_capacity(body.len() + 1 + TRAILER_BYTES);
        value.extend_from_slice(body);
        value.push(kind);
        self.seal(value)
    }

    pub fn open_effects(self, stored: Vec<u8>) -> Result<Effects> {
        let mut value = self.open(stored)?;
        match value.pop() {
            Some(INLINE) => Ok(Effects::Inline(value)),
            Some(PIECES) => self.decode(&value).map(Effects::Pieces),
            _ => Err(self.damaged("is of an unknown kind")),
        }
    }

    fn decode<T: DeserializeOwned>(self, value: &[u8]) -> Result<T> {
        postcard::from_bytes(value).map_err(|_| self.damaged("is malformed"))
    }
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    // Records hold only integers, which always encode.
    postcard::to_stdvec(record).unwrap_or_default()
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Identity => write!(f, "the server's identity"),
            Self::Head(_) => write!(f, "the record of its snapshot"),
            Self::Listing(_) => write!(f, "its listing"),
            Self::Journal(_, seq) => write!(f, "journal row {seq}"),
            Self::Piece(_, blob, piece) => write!(f, "piece {piece} at journal row {}", blob.seq),
            Self::Archive { stream, first, last, .. } => write!(f, "history {first} to {last} of stream {stream}"),
            Self::RequestKey(_) => write!(f, "an idempotency key"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const GAME: Uuid = Uuid::from_u128(7);
    const PLACE: Place = Place::Journal(GAME, 3);

    proptest! {
        #[test]
        fn any_flipped_bit_or_cut_is_noticed(value: Vec<u8>, at: prop::sample::Index, bit in 0..8u8) {
            let effects = Effects::Inline(value);
            let mut stored = PLACE.seal_effects(&effects);
            prop_assert_eq!(PLACE.open_effects(stored.clone()), Ok(effects));
            let at = at.index(stored.len());
            prop_assert!(PLACE.open_effects(stored[..at].to_vec()).is_err());
            stored[at] ^= 1u8 << bit;
            prop_assert!(PLACE.open_effects(stored).is_err());
        }
    }

    #[test]
    fn a_value_opens_only_where_it_belongs() {
        let stored = PLACE.seal(b"value".to_vec());
        for other in [Place::Journal(GAME, 4), Place::Journal(Uuid::from_u128(8), 3), Place::Head(GAME)] {
            assert_eq!(other.open(stored.clone()), Err(other.damaged("fails its checksum")));
        }
    }

    #[test]
    fn a_newer_format_is_refused() {
        let stored = PLACE.seal_as(FORMAT_VERSION + 1, Vec::new());
        assert_eq!(PLACE.open(stored), Err(PLACE.damaged("was written by a newer release")));
    }
}
