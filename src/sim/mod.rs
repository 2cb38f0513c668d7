//! The world, and the one step that advances it. Write a game's rules by implementing [`Ruleset`].
//!
//! Rules change the world only through a [`Turn`], which records what they touch. Everything else that they are asked
//! (is this order allowed, when will it finish, what would a bot do) they answer from a [`Sight`], which holds only what
//! the players concerned may know.

mod about;
mod change;
mod dice;
mod edit;
mod event;
mod hash;
mod object;
mod plan;
mod rules;
mod ruleset;
mod sight;
mod step;
mod turn;
mod txn;
mod world;

pub use about::{About, GameOption, OptionError};
pub use dice::Dice;
pub use event::{Ending, Event, Phase};
pub use object::{Index, Object};
pub use plan::Plan;
pub use rules::Rulesets;
pub use ruleset::{Intent, Performed, RuleError, Ruleset};
pub use sight::{Queued, Sight};
pub use step::Reason;
pub use turn::Turn;

pub(crate) use change::{Change, ChangeError, ChangeFault, ObjectPatch};
pub(crate) use edit::{Applied, Batch, BatchOutcome, Edit, Op, PlacedEntry, Refusal, check_order, controlled, takes};
pub(crate) use rules::{Rules, guarded};
pub(crate) use step::{Input, StepError, TickInput, apply, apply_batch, genesis, step};
pub(crate) use txn::{Changed, Outcome};
pub(crate) use world::{Bounds, Meta, Slot, World};
