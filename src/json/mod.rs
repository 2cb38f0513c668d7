//! JSON as people send it, and JSON as the world keeps it.

mod doc;

pub use doc::Doc;
