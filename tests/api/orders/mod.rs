//! Orders, queues and batches, in turn games.

mod batches;
mod control;
mod model;
mod progress;
mod queues;
mod recipes;
mod registry;
