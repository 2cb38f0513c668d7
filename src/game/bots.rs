//! Bots in the server's own seats. They see what their seat sees, and send the batches that a player would.

use super::{Game, Millis};
use crate::orders::{Player, PlayerSet};
use crate::sim::{Intent, Sight, guarded};
use crate::wire;

/// The `set` that makes a queue what a bot wants.
fn edit(Intent { object, orders }: Intent) -> wire::Edit {
    let order = |(r#type, params)| wire::NewOrder { r#type, params: serde_json::from_value(params).ok() };
    wire::Edit::set(object, orders.into_iter().map(order))
}

impl Game {
    pub(super) fn play_bots(&mut self, now: Millis) {
        let (tick, active) = (self.tick(), self.state.world.meta.active);
        let to_move =
            self.state.seats().filter(|(player, seat)| active.contains(*player) && seat.sealed_through < tick);
        let to_move: Vec<_> = to_move.filter_map(|(player, seat)| Some((player, seat.bot.clone()?))).collect();
        for (player, bot) in to_move {
            self.play_bot(player, &bot, now);
        }
    }

    /// A bot that fails or is refused passes its turn, so that it never holds the game up.
    fn play_bot(&mut self, player: Player, bot: &str, now: Millis) {
        let sight = Sight::new(&self.state.world, PlayerSet::only(player), self.tick());
        let intents = guarded(|| self.state.rules.ruleset.play(bot, player, &sight)).unwrap_or_default();
        let mut edits = intents.into_iter().map(edit).peekable();
        while edits.peek().is_some() {
            let batch = wire::Batch::new(edits.by_ref().take(self.limits().max_batch_edits.max(1)));
            let _ = self.submit(player, wire::Batch { atomic: Some(false), ..batch }, now);
        }
        let _ = self.set_seal(player, self.tick());
    }
}
