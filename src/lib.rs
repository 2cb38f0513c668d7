//! The server that strategy games keep their orders in.

pub mod json;
mod limits;
pub mod wire;

pub use limits::Limits;
