use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// An immutable JSON object, kept as text: cheap to share, hash, store and send.
///
/// Two documents are equal when their text is. Those made from maps have sorted keys.
///
/// ```
/// # use ordertick::json::Doc;
/// let doc = Doc::new(&serde_json::json!({"level": 1}))?;
/// assert_eq!(doc.to_map()["level"], 1);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Doc(Option<Arc<RawValue>>);

impl Doc {
    /// Serializes `value`.
    ///
    /// # Errors
    /// If it does not serialize as a JSON object.
    pub fn new<T: Serialize + ?Sized>(value: &T) -> Result<Self, serde_json::Error> {
        Self::from_raw(serde_json::value::to_raw_value(value)?)
    }

    /// The document with these members, its keys sorted at every depth.
    pub fn from_members(members: impl IntoIterator<Item = (String, Value)>) -> Self {
        let mut value = Value::Object(members.into_iter().collect());
        value.sort_all_objects();
        // A `Value` always serializes, and this one is an object.
        Self::new(&value).unwrap_or_default()
    }

    /// Reads the document as a `T`.
    ///
    /// # Errors
    /// If it has another shape.
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T, serde_json::Error> {
        serde_json::from_str(self.as_str())
    }

    /// The document's members.
    pub fn to_map(&self) -> Map<String, Value> {
        self.parse().unwrap_or_default()
    }

    /// The JSON text.
    pub fn as_str(&self) -> &str {
        self.0.as_deref().map_or("{}", RawValue::get)
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The document after a JSON merge patch (RFC 7396).
    pub fn merged(&self, patch: &Doc) -> Self {
        let mut members = self.to_map();
        merge(&mut members, patch.to_map());
        Self::from_members(members)
    }

    fn from_raw(raw: Box<RawValue>) -> Result<Self, serde_json::Error> {
        match raw.get() {
            "{}" => Ok(Self(None)),
            text if text.starts_with('{') => Ok(Self(Some(raw.into()))),
            _ => Err(serde_json::Error::custom("expected a JSON object")),
        }
    }
}

fn merge(target: &mut Map<String, Value>, patch: Map<String, Value>) {
    for (key, value) in patch {
        match value {
            Value::Null => drop(target.remove(&key)),
            Value::Object(patch) => {
                let mut inner = match target.remove(&key) {
                    Some(Value::Object(inner)) => inner,
                    _ => Map::new(),
                };
                merge(&mut inner, patch);
                target.insert(key, Value::Object(inner));
            }
            value => drop(target.insert(key, value)),
        }
    }
}

impl PartialEq for Doc {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Doc {}

impl fmt::Debug for Doc {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl Serialize for Doc {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            _ if !serializer.is_human_readable() => serializer.serialize_str(self.as_str()),
            Some(raw) => raw.serialize(serializer),
            None => Map::new().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Doc {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return BTreeMap::<String, Value>::deserialize(deserializer).map(Self::from_members);
        }
        RawValue::from_string(String::deserialize(deserializer)?).and_then(Self::from_raw).map_err(D::Error::custom)
    }
}
