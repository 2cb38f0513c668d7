//! The server that strategy games keep their orders in.

mod game;
pub mod json;
mod limits;
pub mod local;
mod metrics;
pub mod orders;
pub mod replay;
pub mod rules;
mod runtime;
pub mod schedule;
pub mod sim;
mod store;
mod view;
pub mod wire;

pub use limits::Limits;
