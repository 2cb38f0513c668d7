//! `cargo test --example skirmish`. Games are paused and ticks run by hand, so nothing here depends on the time.

use anyhow::{Context as _, Result};
use ordertick::client::GameClient;
use ordertick::local::LocalGame;
use ordertick::wire::{Batch, Code, Edit, NewOrder, Object};
use serde_json::json;

use crate::feed::{Kill, certain_kills, history};
use crate::rules::{AIM_TICKS, HEALTH, Soldier};
use crate::squad::shoot;
use crate::{new_game, rulesets, seat, serve};

/// Red and Blue start in range of each other, and Green is far away.
const CAMPS: [i64; 3] = [10, 15, 500];

fn walk(x: i64, y: i64) -> NewOrder {
    NewOrder::new("move").param("to", json!({"x": x, "y": y}))
}

fn find(game: &LocalGame, name: &str) -> Result<Object> {
    game.find(&format!("soldier {name}")).context("no such soldier")
}

fn advance(game: &mut LocalGame, ticks: u64) -> Result<()> {
    Ok((0..ticks).try_for_each(|_| game.advance().map(drop))?)
}

#[test]
fn a_crouch_is_held_and_halves_the_harm() -> Result<()> {
    let mut game = LocalGame::new(rulesets(), new_game(CAMPS, true)?)?;
    let (red, blue) = (find(&game, "0.0")?, find(&game, "1.0")?);
    game.edit(0, Batch::new([Edit::set(red.id, [shoot(&blue), shoot(&blue), shoot(&blue)])]))?;
    game.edit(1, Batch::new([Edit::control(blue.id, "stance", "crouch")]))?;
    advance(&mut game, 2 * AIM_TICKS)?;
    assert_eq!(find(&game, "1.0")?.state.parse::<Soldier>()?.health, HEALTH - 2);

    game.edit(1, Batch::new([Edit::control(blue.id, "stance", "stand")]))?;
    advance(&mut game, AIM_TICKS)?;
    assert_eq!(crate::feed::kills(&game.events(Some(2)))[0].victim, blue.id);
    Ok(game.check_determinism()?)
}

#[test]
fn orders_complete_in_the_ticks_that_were_promised() -> Result<()> {
    for stance in ["stand", "crouch"] {
        let mut game = LocalGame::new(rulesets(), new_game(CAMPS, true)?)?;
        let (red, blue) = (find(&game, "0.0")?, find(&game, "1.0")?);
        let orders = [walk(13, 2), shoot(&blue), walk(13, 2), walk(11, 0)];
        game.edit(0, Batch::new([Edit::control(red.id, "stance", stance), Edit::set(red.id, orders)]))?;
        advance(&mut game, 1)?;
        let queues = game.view(Some(0)).queues;
        let promised: Vec<_> = queues.iter().flat_map(|queue| &queue.entries).map(|entry| entry.final_tick).collect();
        advance(&mut game, 20)?;
        let completed = game.events(Some(0)).into_iter().filter(|event| event.kind == "order_completed");
        assert_eq!(completed.map(|event| Some(event.tick)).collect::<Vec<_>>(), promised);
        assert_eq!(promised.len(), 4);
        game.check_determinism()?;
    }
    Ok(())
}

#[test]
fn nobody_shoots_a_friend() -> Result<()> {
    let mut game = LocalGame::new(rulesets(), new_game(CAMPS, true)?)?;
    game.edit(0, Batch::new([Edit::insert(find(&game, "0.0")?.id, shoot(&find(&game, "0.1")?))]))?;
    advance(&mut game, 1)?;
    let results = game.events(Some(0)).remove(0).results.context("an input has results")?;
    assert_eq!(results[0].code, Some(Code::OrderNotAllowed));
    Ok(())
}

async fn on_screen(spectator: &GameClient) -> Result<Vec<Kill>> {
    let mut follower = spectator.follow().polling();
    follower.next().await?;
    certain_kills(spectator, follower.mirror().view(), spectator.state().await?.tick).await
}

/// Two of Red's soldiers fire at one of Blue's, who may crouch at the last moment. Gives what the feed would show once
/// both have sealed that tick, which must be what then happens.
async fn ambush(blue_crouches: bool) -> Result<Vec<Kill>> {
    let folder = tempfile::tempdir()?;
    let (server, client) = serve(folder.path()).await?;
    let created = client.create_game(&new_game(CAMPS, true)?).await?;
    let (red, blue) = (seat(&client, &created, 0)?, seat(&client, &created, 1)?);
    let [host, spectator] = [&created.host_token, &created.spectator_token].map(|it| client.game(created.game.id, it));
    let mut soldiers = host.objects(None, None).await?.objects;
    soldiers.sort_by(|a, b| a.name.cmp(&b.name));
    let victim = &soldiers[3];

    red.submit(&Batch::new(soldiers[..2].iter().map(|it| Edit::insert(it.id, shoot(victim))))).await?;
    red.seal(AIM_TICKS).await?;
    blue.seal(AIM_TICKS - 1).await?;
    assert_eq!(on_screen(&spectator).await?, [], "Blue can still act");
    if blue_crouches {
        let mut dodge = Batch::new([Edit::control(victim.id, "stance", "crouch")]);
        dodge.tick = Some(AIM_TICKS);
        blue.submit(&dodge).await?;
    }
    blue.seal(AIM_TICKS).await?;
    let shown = on_screen(&spectator).await?;

    for tick in 1..=AIM_TICKS {
        host.advance(tick).await?;
    }
    assert_eq!(history(&spectator).await?, shown);
    server.shutdown().await;
    Ok(shown)
}

#[tokio::test]
async fn a_kill_is_shown_before_its_tick_and_without_the_far_player() -> Result<()> {
    let shown = ambush(false).await?;
    assert_eq!(shown.iter().map(|kill| (kill.tick, &*kill.text)).collect::<Vec<_>>(), [(3, "soldier 1.0 falls")]);
    Ok(())
}

#[tokio::test]
async fn a_kill_that_is_dodged_is_never_shown() -> Result<()> {
    assert_eq!(ambush(true).await?, []);
    Ok(())
}
