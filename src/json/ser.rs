//! Writes replies, byte for byte as serde_json does. That spends half its time looking for characters to escape in the
//! names of fields, so this writes structs, lists and plain values itself, and leaves it the rest.

use serde::ser::{self, Impossible, Serialize};

/// Appends `value` as JSON. Its maps must have string keys, and the names of its fields need no escapes.
pub(crate) fn write<T: Serialize + ?Sized>(value: &T, out: &mut Vec<u8>) {
    if value.serialize(Writer(out)).is_err() {
        let _ = serde_json::to_writer(out, value);
    }
}

/// The value is one for serde_json. Nothing of it has been written.
#[derive(Debug, thiserror::Error)]
#[error("not a plain value")]
struct NotPlain;

impl ser::Error for NotPlain {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

type Written = Result<(), NotPlain>;

struct Writer<'a>(&'a mut Vec<u8>);

impl Writer<'_> {
    fn put(self, text: &str) -> Written {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }

    /// Every member is followed by a comma, and the last of them is taken back here.
    fn close(self, bracket: &str) -> Written {
        self.0.pop_if(|last| *last == b',');
        self.put(bracket)
    }
}

macro_rules! integers {
    ($($method:ident($type:ty)),*) => {$(
        fn $method(self, number: $type) -> Written {
            self.put(itoa::Buffer::new().format(number))
        }
    )*};
}

macro_rules! not_plain {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$output, NotPlain> {
            Err(NotPlain)
        }
    )*};
}

impl ser::Serializer for Writer<'_> {
    type Ok = ();
    type Error = NotPlain;
    type SerializeSeq = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Impossible<(), NotPlain>;
    type SerializeTupleStruct = Impossible<(), NotPlain>;
    type SerializeTupleVariant = Impossible<(), NotPlain>;
    type SerializeMap = Impossible<(), NotPlain>;
    type SerializeStructVariant = Impossible<(), NotPlain>;

    integers!(serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));
    integers!(serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));

    not_plain! {
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_tuple(usize) -> Self::SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Self::SerializeTupleVariant;
        serialize_map(Option<usize>) -> Self::SerializeMap;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Self::SerializeStructVariant;
    }

    fn serialize_bool(self, value: bool) -> Written {
        self.put(if value { "true" } else { "false" })
    }

    fn serialize_str(self, text: &str) -> Written {
        // With no early exit, this looks at many bytes at once.
        if text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
            return Err(NotPlain);
        }
        self.0.push(b'"');
        self.0.extend_from_slice(text.as_bytes());
        self.put("\"")
    }

    fn serialize_none(self) -> Written {
        self.put("null")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: &'static str, _: u32, _: &'static str, _: &T) -> Written {
        Err(NotPlain)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, NotPlain> {
        self.0.push(b'[');
        Ok(self)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Self, NotPlain> {
        // serde_json's raw values pose as structs with such names.
        if name.starts_with('$') {
            return Err(NotPlain);
        }
        self.0.push(b'{');
        Ok(self)
    }
}

impl ser::SerializeSeq for Writer<'_> {
    type Ok = ();
    type Error = NotPlain;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        write(value, self.0);
        self.0.push(b',');
        Ok(())
    }

    fn end(self) -> Written {
        self.close("]")
    }
}

impl ser::SerializeStruct for Writer<'_> {
    type Ok = ();
    type Error = NotPlain;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
        self.0.push(b'"');
        self.0.extend_from_slice(name.as_bytes());
        self.0.extend_from_slice(b"\":");
        ser::SerializeSeq::serialize_element(self, value)
    }

    fn end(self) -> Written {
        self.close("}")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use crate::json::Doc;

    #[derive(serde::Serialize)]
    struct Empty {}

    #[derive(serde::Serialize)]
    struct Sample {
        text: Option<String>,
        numbers: Vec<Vec<i64>>,
        others: Vec<Result<(u128, f64), bool>>,
        map: BTreeMap<String, u8>,
        docs: [Doc; 2],
        doc: Doc,
        empty: Vec<Empty>,
    }

    proptest! {
        #[test]
        fn it_writes_what_serde_json_does(
            text in prop::option::of("[a,\"\\\\\\x00-\\x20\\x7fé😀]{0,3}[a-z]{0,40}"),
            numbers in prop::collection::vec(prop::collection::vec(any::<i64>(), 0..3), 0..3),
            others: Vec<Result<(u128, f64), bool>>,
            map: BTreeMap<String, u8>,
        ) {
            let doc = Doc::from_members([("text".to_owned(), text.clone().into())]);
            let docs = [doc.clone(), Doc::default()];
            let sample = Sample { text, numbers, others, map, docs, doc, empty: vec![Empty {}] };
            let mut written = Vec::new();
            super::write(&sample, &mut written);
            prop_assert_eq!(String::from_utf8(written).unwrap(), serde_json::to_string(&sample).unwrap());
        }
    }
}
