//! A hash of a document's meaning. It is stored with idempotency keys, so it must never change.

use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use super::tree::Node;

const HYPHENATED_UUID_BYTES: usize = 36;

/// The same for any key order, spacing, spelling of an integer or case of a UUID.
pub(super) fn of(node: &Node<'_>) -> u64 {
    if let Some(number) = node.integer() {
        return hash(&number.to_le_bytes(), 0);
    }
    match node {
        Node::Null | Node::Unsigned(_) | Node::Signed(_) => hash(&[], 1),
        Node::Bool(value) => hash(&[u8::from(*value)], 2),
        Node::Float(number) => hash(&number.to_le_bytes(), 3),
        Node::String(text) => match (text.len() == HYPHENATED_UUID_BYTES).then(|| Uuid::try_parse(text)) {
            Some(Ok(id)) => hash(id.as_bytes(), 4),
            _ => hash(text.as_bytes(), 5),
        },
        Node::Array(items) => items.iter().fold(6, |sum, item| hash(&of(item).to_le_bytes(), sum)),
        Node::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| hash(key.as_bytes(), of(value)));
            hash(&fields.fold(0, u64::wrapping_add).to_le_bytes(), 7)
        }
    }
}
