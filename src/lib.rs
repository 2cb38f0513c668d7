//! The server that strategy games keep their orders in.

pub mod cli;
pub mod client;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod game;
mod http;
pub mod json;
mod limits;
pub mod local;
mod metrics;
pub mod orders;
pub mod replay;
pub mod rules;
mod runtime;
pub mod schedule;
mod server;
pub mod sim;
mod store;
mod view;
pub mod wire;

pub use limits::Limits;
pub use runtime::{RuntimeSettings, StartError};
pub use server::{HttpSettings, Server, ServerBuilder, ServerError};
