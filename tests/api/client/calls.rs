use std::time::Duration;

use ordertick::client::{Error, GameFilter};
use ordertick::wire::{Batch, Code, Edit, GameStatus, NewEntry, Predict, ReceiptStatus, Role};

use super::*;

const NOW: Duration = Duration::ZERO;

#[tokio::test]
async fn the_admins_calls() {
    let server = TestServer::start().await;
    let client = Client::new(&format!("{}/", server.address)).unwrap();
    client.until_alive().await.unwrap();
    client.until_ready().await.unwrap();
    assert_eq!(client.rulesets().await.unwrap_err().code(), Some(Code::Unauthorized));
    let admin = client.admin(ADMIN_TOKEN);
    assert!(admin.rulesets().await.unwrap().iter().any(|ruleset| ruleset.name == "minisec"));
    for _ in 0..2 {
        admin.create_game(&typed(errands())).await.unwrap();
    }
    let mut filter = GameFilter::default();
    (filter.status, filter.limit) = (Some(GameStatus::Running), Some(1));
    filter.after = admin.games(&filter).await.unwrap().next;
    let last = admin.games(&filter).await.unwrap();
    assert_eq!((last.games.len(), last.next), (1, None));
    assert!(admin.metrics().await.unwrap().contains("# TYPE ordertick_"));
    assert!(!format!("{admin:?}{:?}", admin.game(Uuid::nil(), ADMIN_TOKEN).follow()).contains(ADMIN_TOKEN));
}

#[tokio::test]
async fn a_players_calls() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (red, cart) = (of(&game.player(0)), object(&game, "red cart"));
    assert_eq!(red.state().await.unwrap().you.role, Role::Player);
    assert_eq!((red.order_types().await.unwrap().len(), red.rules().await.unwrap().controls.len()), (3, 1));
    let page = red.objects(None, Some(2)).await.unwrap();
    assert_eq!(red.objects(page.next, None).await.unwrap().objects.len(), 1);
    assert_eq!(red.share(cart, &[1]).await.unwrap(), red.object(cart).await.unwrap());

    let order = red.register(&waiting(2)).await.unwrap();
    assert_eq!(of(&game.player(1)).order(order.order_id).await.unwrap(), order);
    assert!(red.allowed(cart, &[order.order_id]).await.unwrap().results[0].allowed);
    let queue = red.queue(cart);
    let last = queue.if_tick(1).if_revision(0).insert(order.order_id).await.unwrap();
    let first = queue.insert(NewEntry::from(waiting(1)).before(&last)).await.unwrap();
    assert_eq!(queue.entry(&first).await.unwrap(), first);
    assert_eq!(queue.reorder([&last, &first]).await.unwrap().entries[0].name(), last.name());
    let refusal = queue.if_revision(1).delete(&first).await.unwrap_err();
    assert_eq!(refusal.problem().unwrap().queue, Some(queue.get().await.unwrap()));
    assert_eq!(queue.if_tick(2).delete(&first).await.unwrap_err().code(), Some(Code::TooFarAhead));
    queue.delete(&first).await.unwrap();
    assert_eq!(
        red.send(Batch::new([Edit::control(cart, "throttle", 5)])).await.unwrap().status,
        ReceiptStatus::Applied
    );
    assert_eq!(red.schedule(None).await.unwrap().accepted, 1);
    assert_eq!(red.predict(&Predict::new(2)).await.unwrap().events[0].kind, "order_completed");

    let cursor = red.sync(None, NOW).await.unwrap().cursor;
    assert!(red.ready(1, true).await.unwrap().players[0].ready);
    assert_eq!(red.confirmed(&[cart], None, NOW).await.unwrap().waiting_for, [0, 1]);
    assert_eq!(of(&game.player(1)).seal(1).await.unwrap().tick, 2);
    assert_eq!(red.sync_until(Some(&cursor), 2, PATIENCE).await.unwrap().game.tick, 2);
    game.advance().await;
    assert_eq!(red.events(Some(0), Some(1)).await.unwrap().events[0].order_id, Some(order.order_id));

    let renewed = red.with_token(red.replace_token(0).await.unwrap().token.unwrap());
    assert_eq!(red.state().await.unwrap_err().code(), Some(Code::Unauthorized));
    assert!(!renewed.resign(0).await.unwrap().players[0].active);
}

#[tokio::test]
async fn the_hosts_calls() {
    let server = TestServer::start().await;
    let mut request = errands();
    request["options"]["referee"] = true.into();
    let game = server.create(request).await;
    let host = of(&game.host);
    let create = || typed(json!([{"op": "create", "kind": "cart", "name": "new"}]));
    assert_eq!(host.change_world(create()).await.unwrap().len(), 1);
    assert_eq!(host.advance_with(1, create()).await.unwrap().status, GameStatus::Resolving);
    assert_eq!(host.resolve(1, create()).await.unwrap().tick, 2);
    assert_eq!(host.objects(None, None).await.unwrap().objects.len(), 7);
    assert!(host.patch_clock(&typed(json!({"paused": true}))).await.unwrap().clock.paused);
    assert_eq!(host.patch_player(1, &typed(json!({"name": "navy"}))).await.unwrap().players[1].name, "navy");
    assert_eq!(host.schedule(Some(1)).await.unwrap().accepted, 0);

    let (mut lines, mut replay) = (host.replay().await.unwrap(), String::new());
    while let Some(line) = lines.next().await.unwrap() {
        replay += &(line + "\n");
    }
    assert_eq!(replay, game.host.get("replay").await.text);
    assert!(replay.contains(&host.tick_hash(1).await.unwrap().hash));
    host.with_token(host.replace_game_tokens().await.unwrap().host_token).delete().await.unwrap();
    game.admin.get("").await.problem(404, "unknown_game");
}

#[tokio::test]
async fn a_bad_url_or_token_is_refused_without_being_repeated() {
    for url in ["", "http://", "ftp://127.0.0.1", "http://127.0.0.1/#token=secret", "http://me:secret@127.0.0.1"] {
        assert!(matches!(Client::new(url), Err(Error::Invalid(why)) if !why.contains("secret")), "{url}");
    }
    let server = TestServer::start().await;
    let error = Client::new(&server.url).unwrap().game(Uuid::nil(), "secret\n").state().await.unwrap_err();
    assert!(matches!(error, Error::Invalid(why) if !why.contains("secret")));
}

#[tokio::test]
async fn confirmation_waits_for_just_the_players_who_matter_and_outlasts_a_restart() {
    let mut server = TestServer::start().await;
    let game = server.create(realtime_errands()).await;
    let (red, blue, yard) = (of(&game.player(0)), of(&game.player(1)), object(&game, "blue yard"));
    let until = |objects: Vec<Uuid>, tick| {
        let red = red.clone();
        tokio::spawn(async move { red.until_confirmed(&objects, tick).await })
    };
    let (near, unseen, never) = (until(vec![yard], 5), until(vec![object(&game, "blue cart")], 5), until(vec![], 99));
    blue.seal(4).await.unwrap();
    server.restart().await;
    assert!(!near.is_finished());
    blue.seal(5).await.unwrap();
    let confirmed = near.await.unwrap().unwrap();
    assert_eq!((confirmed.inputs_confirmed_tick, confirmed.confirmed_tick), (5, 0));

    assert!(!unseen.is_finished(), "an unseen object could be anyone's");
    red.seal(5).await.unwrap();
    unseen.await.unwrap().unwrap();
    crate::sync::change(&game, json!([{"op": "end", "winners": []}])).await;
    assert_eq!(never.await.unwrap().unwrap_err().code(), Some(Code::GameNotRunning));
}
