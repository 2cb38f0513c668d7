//! Who is out, and who has won. A player's score is their number of planets.

use super::options::Options;
use super::state::Key;
use crate::orders::{Player, PlayerSet};
use crate::sim::{Ending, Reason, Sight, Turn};

pub fn judge(turn: &mut Turn, options: &Options) {
    // A prediction under fog lacks fleets that keep their owners in the game.
    let sees_all = !options.fog || turn.reason() != Reason::Prediction;
    let out: Vec<_> = turn.active().iter().filter(|player| sees_all && !has_anything(turn, *player)).collect();
    for player in &out {
        turn.eliminate(*player);
    }
    // Resignations alone are judged by the server, once the inputs that were promised have run.
    let conquest = if out.is_empty() { None } else { last_left(&turn.sight(PlayerSet::NONE), "conquest") };
    if let Some(ending) = conquest.or_else(|| (turn.tick() >= options.turn_limit).then(|| most_planets(turn))) {
        turn.end(ending);
    }
}

pub fn last_left(sight: &Sight, reason: &str) -> Option<Ending> {
    (sight.active().len() <= 1).then(|| Ending::new(sight.active(), reason).with_scores(scores(sight)))
}

fn has_anything(turn: &Turn, player: Player) -> bool {
    let keys = [Key::PlanetsOf(player), Key::Resting(player), Key::UnderWay(player)];
    keys.into_iter().any(|key| turn.indexed(key).next().is_some())
}

fn most_planets(turn: &mut Turn) -> Ending {
    let scores = scores(&turn.sight(PlayerSet::NONE));
    let mut players: Vec<_> = turn.active().iter().collect();
    turn.dice("turn limit").shuffle(&mut players);
    let winner = players.into_iter().max_by_key(|player| scores.get(*player as usize));
    Ending::new(winner.into(), "turn limit").with_scores(scores)
}

fn scores(sight: &Sight) -> Vec<i64> {
    (0..sight.players() as Player).map(|player| sight.indexed(Key::PlanetsOf(player)).count() as i64).collect()
}
