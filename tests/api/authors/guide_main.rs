use ordertick::json::{self, Doc};
use ordertick::orders::{OrderType, Param, Player};
use ordertick::sim::{
    About, Ending, GameOption, Intent, Object, OptionError, Performed, Queued, RuleError, Ruleset, Rulesets, Sight,
    Turn,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The options of one game. All that changes lives in the world.
#[derive(Deserialize)]
struct Race {
    length: i64,
}

#[derive(Serialize, Deserialize)]
struct Runner {
    at: i64,
}

impl Ruleset for Race {
    fn about() -> About {
        let length = GameOption::new("length", "integer", "Paces to the line.").default(10);
        About::new("race", 1, "The first to the line wins.").option(length).bot("hare").bot("tortoise")
    }

    fn new(options: &Value, _players: usize) -> Result<Self, OptionError> {
        Ok(json::from_value(options)?)
    }

    fn order_types(&self) -> Vec<OrderType> {
        vec![OrderType::new("dash", "The further, the likelier a fall.").param(Param::integer("paces").range(1, 6))]
    }

    fn setup(&self, turn: &mut Turn) -> Result<(), RuleError> {
        for player in turn.active().iter() {
            let runner = Object::new("runner", format!("runner {player}")).owned_by(player);
            turn.create(runner.with_state(Doc::new(&Runner { at: 0 })?))?;
        }
        Ok(())
    }

    fn perform(&self, turn: &mut Turn, head: &Queued) -> Result<Performed, RuleError> {
        let (runner, paces) = (turn.get(head.object)?, head.order.integer("paces")?);
        if turn.dice(head.object).between(1, 6) < paces {
            return Ok(Performed::Failed(format!("{} falls.", runner.name)));
        }
        let at = runner.state.parse::<Runner>()?.at + paces;
        turn.set_state(head.object, &Runner { at })?;
        if at >= self.length {
            turn.end(Ending::new(runner.owner.into(), "crossed the line"));
        }
        Ok(Performed::Completed)
    }

    fn play(&self, bot: &str, player: Player, sight: &Sight) -> Vec<Intent> {
        let paces = if bot == "hare" { 4 } else { 2 };
        let mine = sight.objects().filter(|runner| runner.owner == Some(player));
        mine.map(|runner| Intent::new(runner.id()).then("dash", json!({"paces": paces}))).collect()
    }
}

fn rulesets() -> Rulesets {
    ordertick::rules::builtin().with::<Race>()
}

fn main() -> std::process::ExitCode {
    ordertick::cli::main(rulesets())
}

#[test]
fn single_paces_never_fail() -> Result<(), Box<dyn std::error::Error>> {
    use ordertick::local::LocalGame;
    use ordertick::wire::{Batch, Edit, NewGame, NewOrder, NewPlayer, TurnClock};

    let request = NewGame::new("Test", "race", TurnClock::default(), [NewPlayer::new("Ann")]);
    let mut game = LocalGame::new(rulesets(), request)?;
    let runner = game.find("runner 0").ok_or("no runner")?.id;
    game.edit(0, Batch::new([Edit::set(runner, vec![NewOrder::new("dash").param("paces", 1); 10])]))?;
    for _ in 0..10 {
        game.advance()?;
    }
    assert_eq!(game.game().result.ok_or("no result")?.winners, [0]);
    Ok(game.check_determinism()?)
}
