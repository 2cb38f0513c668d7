//! The trailer of every stored value: a format version, then a checksum of the value and of where it belongs.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{BlobId, Effects, Result, StoreError};

/// The format that this release writes, and the newest that it reads.
pub(crate) const FORMAT_VERSION: u8 = 1;

const TRAILER_BYTES: usize = 9;
const INLINE: u8 = 0;
const PIECES: u8 = 1;
const RUN: u8 = 2;

/// A journal row as it is stored.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sealed<'a> {
    pub seq: u64,
    #[serde(serialize_with = "as_bytes")]
    pub value: &'a [u8],
}

fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl Sealed<'_> {
    /// Adds to `rows` this row, or those of the run that it holds, if they come after row `after`.
    pub fn open(self, game: Uuid, after: u64, rows: &mut Vec<(u64, Effects)>) -> Result<()> {
        self.open_within(false, game, after, rows)
    }

    fn open_within(self, in_run: bool, game: Uuid, after: u64, rows: &mut Vec<(u64, Effects)>) -> Result<()> {
        if self.seq <= after {
            return Ok(());
        }
        let place = Place::Journal(game, self.seq);
        match place.check(self.value)?.split_last() {
            Some((&INLINE, effects)) => rows.push((self.seq, Effects::Inline(effects.to_vec()))),
            Some((&PIECES, blob)) => rows.push((self.seq, Effects::Pieces(place.decode(blob)?))),
            Some((&RUN, held)) if !in_run => {
                for row in place.decode::<Vec<Sealed<'_>>>(held)? {
                    row.open_within(true, game, after, rows)?;
                }
            }
            _ => return Err(place.damaged("is of an unknown kind")),
        }
        Ok(())
    }
}

/// The size of a sealed row, if it is inline.
pub(super) fn sealed_bytes(effects: &Effects) -> usize {
    effects.inline_bytes() + 1 + TRAILER_BYTES
}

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

    pub fn seal(self, mut value: Vec<u8>) -> Vec<u8> {
        value.reserve_exact(TRAILER_BYTES);
        self.seal_tail(FORMAT_VERSION, &mut value, 0);
        value
    }

    /// Seals the value that begins at `start`.
    fn seal_tail(self, version: u8, out: &mut Vec<u8>, start: usize) {
        out.push(version);
        let checksum = self.checksum(&out[start..]);
        out.extend_from_slice(&checksum);
    }

    pub fn open(self, mut stored: Vec<u8>) -> Result<Vec<u8>> {
        stored.truncate(self.check(&stored)?.len());
        Ok(stored)
    }

    fn check(self, stored: &[u8]) -> Result<&[u8]> {
        let checked = stored.split_last_chunk().filter(|(rest, checksum)| self.checksum(rest) == **checksum);
        match checked.ok_or_else(|| self.damaged("fails its checksum"))?.0.split_last() {
            Some((..=FORMAT_VERSION, value)) => Ok(value),
            _ => Err(self.damaged("was written by a newer release")),
        }
    }

    pub fn seal_record(self, record: &impl Serialize) -> Vec<u8> {
        self.seal(encode(record))
    }

    pub fn open_record<T: DeserializeOwned>(self, stored: Vec<u8>) -> Result<T> {
        self.decode(&self.open(stored)?)
    }

    pub fn seal_effects(self, effects: &Effects, out: &mut Vec<u8>) {
        let (body, kind) = match effects {
            Effects::Inline(bytes) => (bytes, INLINE),
            Effects::Pieces(blob) => (&encode(blob), PIECES),
        };
        let start = out.len();
        out.reserve(body.len() + 1 + TRAILER_BYTES);
        out.extend_from_slice(body);
        out.push(kind);
        self.seal_tail(FORMAT_VERSION, out, start);
    }

    pub fn seal_run(self, rows: &[Sealed<'_>]) -> Vec<u8> {
        let mut value = encode(&rows);
        value.push(RUN);
        self.seal(value)
    }

    fn decode<'a, T: Deserialize<'a>>(self, value: &'a [u8]) -> Result<T> {
        postcard::from_bytes(value).map_err(|_| self.damaged("is malformed"))
    }
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    // Records hold only integers and bytes, which always encode.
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

    fn open(value: &[u8]) -> Result<Vec<(u64, Effects)>> {
        let mut rows = Vec::new();
        Sealed { seq: 3, value }.open(GAME, 0, &mut rows).map(|()| rows)
    }

    proptest! {
        #[test]
        fn any_flipped_bit_or_cut_is_noticed(value: Vec<u8>, in_run: bool, at: prop::sample::Index, bit in 0..8u8) {
            let (effects, mut stored) = (Effects::Inline(value), Vec::new());
            PLACE.seal_effects(&effects, &mut stored);
            if in_run {
                stored = PLACE.seal_run(&[Sealed { seq: 3, value: &stored }]);
            }
            prop_assert_eq!(open(&stored), Ok(vec![(3, effects)]));
            let at = at.index(stored.len());
            prop_assert!(open(&stored[..at]).is_err());
            stored[at] ^= 1u8 << bit;
            prop_assert!(open(&stored).is_err());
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
        let mut stored = Vec::new();
        PLACE.seal_tail(FORMAT_VERSION + 1, &mut stored, 0);
        assert_eq!(PLACE.open(stored), Err(PLACE.damaged("was written by a newer release")));
    }
}
