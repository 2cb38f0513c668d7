//! A parsed document that borrows its strings from the text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::Error;
use super::error::quoted;

/// Up to this many fields, comparing every pair of keys is quicker than sorting them.
const FEW_FIELDS: usize = 16;

/// From here on, neighbouring integers share a double.
const EXACT_DOUBLES: f64 = (1u64 << 53) as f64;

pub(super) type Field<'a> = (Cow<'a, str>, Node<'a>);

pub(super) enum Node<'a> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    String(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    Object(Vec<Field<'a>>),
}

impl<'a> Node<'a> {
    pub fn parse(text: &'a str, max_depth: usize) -> Result<Self, Error> {
        if text.trim_ascii_start().is_empty() {
            return Err(Error::new("expected JSON, found nothing"));
        }
        let mut parser = serde_json::Deserializer::from_str(text);
        let node = Builder { depth: 0, max_depth }.deserialize(&mut parser);
        node.and_then(|node| parser.end().map(|()| node)).map_err(|error| match error.is_data() {
            true => Error::new(error),
            false => Error::new(format_args!("not JSON: {error}")),
        })
    }

    /// The integer that the node spells, if it does so exactly.
    pub fn integer(&self) -> Option<i128> {
        let whole = |number: f64| (number.fract() == 0.0 && number.abs() < EXACT_DOUBLES).then_some(number as i128);
        match self {
            Self::Unsigned(number) => Some((*number).into()),
            Self::Signed(number) => Some((*number).into()),
            Self::Float(number) => whole(*number),
            Self::String(text) => text.parse().ok().or_else(|| whole(text.parse().ok()?)),
            _ => None,
        }
    }
}

impl<'a> From<&'a Value> for Node<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => (number.as_u64().map(Self::Unsigned))
                .or_else(|| number.as_i64().map(Self::Signed))
                .unwrap_or_else(|| number.as_f64().map_or(Self::Null, Self::Float)),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Value::Object(fields) => {
                Self::Object(fields.iter().map(|(key, value)| (key.into(), value.into())).collect())
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Builder {
    depth: usize,
    max_depth: usize,
}

impl Builder {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= self.max_depth {
            return Err(E::custom(format_args!("too deep: more than {} levels of nesting", self.max_depth)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Builder {
    type Value = Node<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder {
    type Value = Node<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Node<'de>, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'de>, E> {
        Ok(Node::Bool(value))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node<'de>, E> {
        Ok(Node::Unsigned(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node<'de>, E> {
        Ok(Node::Signed(number))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node<'de>, E> {
        Ok(Node::Float(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Node<'de>, E> {
        Ok(Node::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node<'de>, E> {
        Ok(Node::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Node<'de>, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Node::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node<'de>, A::Error> {
        let inner = self.deeper()?;
        let mut fields = Vec::new();
        while let Some(Node::String(key)) = map.next_key_seed(inner)? {
            fields.push((key, map.next_value_seed(inner)?));
        }
        match repeated_key(&fields) {
            Some(key) => {
                Err(de::Error::custom(format_args!("repeated field `{}` in the object that ends", quoted(key))))
            }
            None => Ok(Node::Object(fields)),
        }
    }
}

fn repeated_key<'a>(fields: &'a [Field<'_>]) -> Option<&'a str> {
    let keys = fields.iter().map(|(key, _)| &**key);
    if fields.len() <= FEW_FIELDS {
        return keys
            .clone()
            .enumerate()
            .find(|&(index, key)| keys.clone().take(index).any(|other| other == key))
            .map(|found| found.1);
    }
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable();
    keys.array_windows().find_map(|[first, second]| (first == second).then_some(*first))
}
