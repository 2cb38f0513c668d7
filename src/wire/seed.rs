//! A game's seed, in its two spellings.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{KnownFormat, ObjectBuilder, OneOfBuilder, Schema, SchemaFormat, Type};

/// Decides a game's dice and object IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seed {
    /// An integer. A negative one stands for its two's complement.
    Number(u64),
    /// 64 hex digits, as in a finished game's result.
    Bytes([u8; 32]),
}

impl Seed {
    /// The whole seed. An integer is its last eight bytes, so `7` and `"00…07"` are the same seed.
    pub fn to_bytes(self) -> [u8; 32] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Number(number) => {
                let mut bytes = [0; 32];
                bytes[24..].copy_from_slice(&number.to_be_bytes());
                bytes
            }
        }
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => serializer.serialize_u64(*number),
            Self::Bytes(bytes) => serializer.serialize_str(&hex::encode(bytes)),
        }
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let mut bytes = [0; 32];
        if value.as_str().is_some_and(|text| hex::decode_to_slice(text, &mut bytes).is_ok()) {
            return Ok(Self::Bytes(bytes));
        }
        crate::json::from_value(&value)
            .or_else(|_| crate::json::from_value(&value).map(i64::cast_unsigned))
            .map(Self::Number)
            .map_err(|_| de::Error::custom("expected a 64-bit integer or 64 hex digits"))
    }
}

impl utoipa::ToSchema for Seed {}

impl utoipa::PartialSchema for Seed {
    fn schema() -> RefOr<Schema> {
        let int64 = SchemaFormat::KnownFormat(KnownFormat::Int64);
        OneOfBuilder::new()
            .description(Some("An integer, or 64 hex digits as in a finished game's result."))
            .item(ObjectBuilder::new().schema_type(Type::Integer).format(Some(int64)))
            .item(ObjectBuilder::new().schema_type(Type::String).pattern(Some("^[0-9a-fA-F]{64}$")))
            .into()
    }
}
