//! The server that strategy games keep their orders in.

mod game;
pub mod json;
mod limits;
pub mod local;
pub mod orders;
pub mod replay;
pub mod rules;
pub mod schedule;
pub mod sim;
mod store;
mod view;
pub mod wire;

pub use limits::Limits;
