//! The seven orders.

use super::options::MAX_TURNS;
use super::ships::{Design, Ships};
use super::state::{FLEET, PLANET};
use crate::orders::{ObjectId, Order, OrderType, Param, Position};
use crate::sim::RuleError;

pub const WAIT: &str = "wait";
pub const MOVE: &str = "move";
pub const INTERCEPT: &str = "intercept";
pub const BUILD: &str = "build_fleet";
pub const COLONISE: &str = "colonise";
pub const SPLIT: &str = "split_fleet";
pub const MERGE: &str = "merge_fleet";

const MAX_BUILT_OF_A_DESIGN: i64 = 100;
const MAX_NAME_CHARACTERS: u64 = 100;

/// An order with its parameters read.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    Wait(u64),
    Move(Position),
    Intercept(ObjectId),
    Build { ships: Ships, name: &'a str },
    Colonise,
    Split(Ships),
    Merge,
}

impl<'a> Task<'a> {
    pub fn of(order: &'a Order) -> Result<Self, RuleError> {
        Ok(match order.name() {
            MOVE => Self::Move(order.position("to")?),
            WAIT => Self::Wait(order.integer("turns")?.unsigned_abs()),
            INTERCEPT => Self::Intercept(order.object("target")?),
            BUILD => Self::Build { ships: order.quantities("ships")?.into(), name: order.text("name")? },
            COLONISE => Self::Colonise,
            SPLIT => Self::Split(order.quantities("ships")?.into()),
            MERGE => Self::Merge,
            other => return Err(RuleError::new(format!("`{other}` is no Minisec order"))),
        })
    }
}

pub fn types() -> Vec<OrderType> {
    let ships = || Param::quantities("ships", Design::ALL.map(Design::name));
    let costs = "A scout costs 1 part, a frigate 2 and a battleship 4.";
    let name = Param::string("name", MAX_NAME_CHARACTERS).default("");
    vec![
        OrderType::new(WAIT, "Do nothing for some turns.")
            .on([PLANET, FLEET])
            .param(Param::integer("turns").range(1, MAX_TURNS.cast_signed()).describe("How long to wait.")),
        OrderType::new(MOVE, "Fly in a straight line, at the speed of the slowest ship.")
            .on([FLEET])
            .param(Param::position("to").describe("Where to stop.")),
        OrderType::new(INTERCEPT, "Chase an object until the fleet lands on it.")
            .on([FLEET])
            .param(Param::object("target").describe("What to chase.")),
        OrderType::new(BUILD, "Make a part each turn, until there are enough for a new fleet.")
            .on([PLANET])
            .param(ships().range(0, MAX_BUILT_OF_A_DESIGN).describe(costs))
            .param(name.describe("The fleet's name. If empty, it is named after the planet.")),
        OrderType::new(COLONISE, "Spend a frigate to take the unowned planet that the fleet stands on.").on([FLEET]),
        OrderType::new(SPLIT, "Form a new fleet from some of the ships.")
            .on([FLEET])
            .param(ships().describe("The ships that leave.")),
        OrderType::new(MERGE, "Join the largest of your other fleets at the same place.").on([FLEET]),
    ]
}
