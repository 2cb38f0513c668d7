//! Seals, and `GET G/confirmed`.

use super::*;

/// `[inputs_confirmed_tick, waiting_for]`.
async fn level(game: &TestGame, objects: &[&str], until_tick: u64) -> Value {
    let objects = objects.iter().map(|name| game.object(name)).collect::<Vec<_>>().join(",");
    let confirmed = game.spectator.get(format!("confirmed?objects={objects}&until_tick={until_tick}")).await.ok();
    json!([confirmed["inputs_confirmed_tick"], confirmed["waiting_for"]])
}

async fn seal_all(game: &TestGame, ticks: [u64; 3]) {
    for (player, tick) in ticks.into_iter().enumerate() {
        seal(&game.player(player), tick).await.ok();
    }
}

#[tokio::test]
async fn a_seal_only_rises_and_stays_inside_the_window() {
    let server = TestServer::start().await;
    let red = at_ten(&server).await.player(0);
    for (tick, through) in [(0, 0), (12, 12), (11, 12), (40, 40)] {
        assert_eq!(each(&seal(&red, tick).await.ok()["players"], "sealed_through"), json!([through, 0, 0]));
    }
    assert_eq!(seal(&red, 41).await.problem(409, "too_far_ahead")["tick"], 10);
}

#[tokio::test]
async fn nothing_more_is_accepted_that_would_run_on_a_sealed_tick() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let yard = game.editor(0, "red yard");
    let accepted = yard.batch(json!({"tick": 12, "edits": [insert(9)], "seal": true})).await.expect(202);
    for request in [
        aimed(&yard, 12, 1, insert(9)),
        aimed(&yard, 8, 1, insert(9)),
        yard.edit(insert(9)),
        yard.insert(json!({"order": wait(9)})),
    ] {
        assert_eq!(request.await.problem(409, "tick_sealed")["tick"], 10);
    }
    let next = aimed(&yard, 13, 0, insert(9)).await.expect(202);
    aimed(&game.editor(1, "blue yard"), 10, 0, insert(9)).await.expect(202);

    game.advance_to(13).await;
    // It names a sealed tick, but runs on an open one.
    let late = aimed(&yard, 12, 1, insert(9)).await.expect(202);
    game.advance().await;
    yard.holds(&[made(&accepted), made(&late), made(&next)]).await;
}

#[tokio::test]
async fn the_whole_game_is_confirmed_to_its_lowest_seal() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let expected = json!({"tick": 10, "confirmed_tick": 9, "inputs_confirmed_tick": 9, "waiting_for": [0, 1, 2]});
    assert_eq!(game.player(0).get("confirmed").await.ok(), expected);
    seal_all(&game, [15, 13, 11]).await;
    assert_eq!(game.player(0).get("confirmed").await.ok()["waiting_for"], json!([]));
    assert_eq!(level(&game, &[], 14).await, json!([11, [1, 2]]));
    assert_eq!(level(&game, &[], 13).await, json!([11, [2]]));
    game.host.request("POST", "players/2/resign").await.ok();
    assert_eq!(level(&game, &[], 14).await, json!([13, [1]]));
    game.advance_to(15).await;
    assert_eq!(level(&game, &[], 14).await, json!([14, []]));
}

#[tokio::test]
async fn objects_are_confirmed_by_their_own_controllers() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    game.editor(1, "blue yard").share(&[0, 2]).await.ok();
    seal_all(&game, [15, 13, 11]).await;
    assert_eq!(level(&game, &["red yard", "red cart"], 15).await, json!([15, []]));
    assert_eq!(level(&game, &["red yard", "blue cart"], 15).await, json!([13, [1]]));
    assert_eq!(level(&game, &["blue yard"], 15).await, json!([11, [1, 2]]));
    seal(&game.player(2), 20).await.ok();
    assert_eq!(level(&game, &["blue yard"], 15).await, json!([13, [1]]));
}

#[tokio::test]
async fn an_object_keeps_its_level_as_a_floor_when_its_controllers_change() {
    let mut server = TestServer::start().await;
    let game = at_ten(&server).await;
    seal(&game.player(0), 14).await.ok();
    game.editor(0, "red yard").share(&[1]).await.ok();
    game.change(json!({"op": "update", "object": game.object("red cart"), "owner": 1})).await;
    server.restart().await;
    for name in ["red yard", "red cart"] {
        let blue = game.editor(1, name);
        assert_eq!(level(&game, &[name], 14).await, json!([14, []]));
        for request in
            [aimed(&blue, 14, 0, insert(9)), aimed(&blue, 9, 0, throttle(1)), blue.insert(json!({"order": wait(9)}))]
        {
            assert_eq!(request.await.problem(409, "tick_sealed")["tick"], 10);
        }
        aimed(&blue, 15, 0, insert(9)).await.expect(202);
    }
    assert_eq!(level(&game, &["red cart"], 15).await, json!([14, [1]]));
    aimed(&game.editor(1, "blue yard"), 10, 0, insert(9)).await.expect(202);
}

#[tokio::test]
async fn an_object_without_an_active_controller_is_confirmed_to_the_highest_seal() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    seal_all(&game, [11, 13, 16]).await;
    game.host.request("POST", "players/0/resign").await.ok();
    assert_eq!(level(&game, &["red yard"], 20).await, json!([16, []]));
    game.change(json!({"op": "update", "object": game.object("red yard"), "owner": 1})).await;
    assert_eq!(level(&game, &["red yard"], 20).await, json!([16, [1]]));
}

#[tokio::test]
async fn a_wait_ends_when_the_players_who_matter_have_sealed_or_the_tick_has_run() {
    let server = TestServer::start().await;
    let game = at_ten(&server).await;
    let (red, yard) = (game.player(0), game.object("blue yard"));
    let by_seal = red.get(format!("confirmed?objects={yard}&until_tick=12&wait=60")).spawn();
    let by_tick = red.get("confirmed?until_tick=10&wait=60").spawn();
    let by_the_end = red.get("confirmed?until_tick=99&wait=60").spawn();
    seal_all(&game, [20, 11, 0]).await;
    let timed_out = red.get(format!("confirmed?objects={yard}&until_tick=12&wait=1")).await.ok();
    assert_eq!(json!([timed_out["inputs_confirmed_tick"], timed_out["waiting_for"]]), json!([11, [1]]));
    assert!(!by_seal.is_finished() && !by_tick.is_finished());

    let answer = async |wait: tokio::task::JoinHandle<Answer>| {
        tokio::time::timeout(PATIENCE / 2, wait).await.expect("the wait was not woken").unwrap().ok()
    };
    seal(&game.player(1), 12).await.ok();
    let expected = json!({"tick": 10, "confirmed_tick": 9, "inputs_confirmed_tick": 12, "waiting_for": []});
    assert_eq!(answer(by_seal).await, expected);
    game.advance().await;
    assert_eq!(answer(by_tick).await["confirmed_tick"], 10);
    game.change(json!({"op": "end", "winners": []})).await;
    assert_eq!(answer(by_the_end).await["inputs_confirmed_tick"], 10);
}
