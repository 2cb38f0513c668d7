//! What is wrong with a document, and where.

use std::fmt;

/// Characters of the user's own text that an error repeats.
const MAX_QUOTED: usize = 64;
const MAX_CAUSE: usize = 600;

/// Why JSON could not be read. It displays as the path of the field, then the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Inner>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Inner {
    path: String,
    cause: String,
}

impl Error {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Inner { path: String::new(), cause: shorten(&cause.to_string(), MAX_CAUSE) }))
    }

    /// Where the fault is, such as `edits[3].before`; empty for the document as a whole.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The fault, without its path.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The same error, seen from the object that holds the value under `field`.
    #[must_use]
    pub fn in_field(self, field: &str) -> Self {
        self.inside(quoted(field))
    }

    /// The same error, seen from the array that holds the value at `index`.
    #[must_use]
    pub fn in_item(self, index: usize) -> Self {
        self.inside(format!("[{index}]"))
    }

    fn inside(mut self, outer: String) -> Self {
        let dot = if self.path().is_empty() || self.path().starts_with('[') { "" } else { "." };
        self.0.path = outer + dot + self.path();
        self
    }
}

/// The start of a user's text, short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    shorten(text, MAX_QUOTED)
}

fn shorten(text: &str, max_chars: usize) -> String {
    let mut chars = text.chars();
    let mut short: String = chars.by_ref().take(max_chars).collect();
    short.extend(chars.next().map(|_| '…'));
    short
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            "" => formatter.write_str(self.cause()),
            path => write!(formatter, "{path}: {}", self.cause()),
        }
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::new(cause)
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::new(format_args!("unknown field `{}`, expected {}", quoted(field), one_of(expected)))
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::new(format_args!("unknown value `{}`, expected {}", quoted(variant), one_of(expected)))
    }
}

fn one_of(names: &[&str]) -> String {
    match names {
        [] => "none".to_owned(),
        [name] => format!("`{name}`"),
        _ => format!("one of `{}`", names.join("`, `")),
    }
}
