//! Names for star systems that can be said aloud.

use std::collections::BTreeSet;

use crate::sim::Dice;

const STARTS: [&str; 40] = [
    "Ald", "Alt", "Ar", "Bel", "Bor", "Cal", "Cas", "Cor", "Dal", "Den", "Dor", "El", "Er", "Fen", "Gal", "Hal", "Hel",
    "Ith", "Jor", "Kal", "Kes", "Lor", "Lyr", "Mar", "Mir", "Nov", "Or", "Pol", "Quel", "Rig", "Sar", "Sol", "Tal",
    "Thal", "Ul", "Val", "Veg", "Xan", "Yr", "Zor",
];
const MIDDLES: [&str; 12] = ["ab", "ad", "an", "ar", "em", "en", "er", "id", "il", "in", "om", "or"];
const ENDS: [&str; 16] =
    ["a", "ane", "ar", "ax", "ea", "en", "eth", "ia", "ion", "is", "ix", "o", "on", "ora", "os", "um"];

pub struct Names {
    dice: Dice,
    taken: BTreeSet<String>,
}

impl Names {
    pub fn new(dice: Dice) -> Self {
        Self { dice, taken: BTreeSet::new() }
    }

    /// A name not given before. They get longer as the short ones run out.
    pub fn draw(&mut self) -> String {
        let mut stem = self.pick(&STARTS).to_owned();
        if self.dice.roll(2) == 0 {
            stem += self.pick(&MIDDLES);
        }
        loop {
            let name = format!("{stem}{}", self.pick(&ENDS));
            if self.taken.insert(name.clone()) {
                return name;
            }
            stem += self.pick(&MIDDLES);
        }
    }

    fn pick(&mut self, syllables: &[&'static str]) -> &'static str {
        syllables[self.dice.roll(syllables.len() as u64) as usize]
    }
}
