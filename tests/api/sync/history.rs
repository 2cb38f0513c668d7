use super::*;

async fn announce(game: &TestGame, players: &[u32], count: usize) {
    let event = json!({"op": "event", "players": players, "kind": "news", "text": "Hear ye"});
    game.host.post("advance", json!({"tick": game.tick().await, "changes": vec![event; count]})).await.ok();
}

async fn numbers(caller: &Caller, limit: usize) -> Vec<u64> {
    let (mut numbers, mut after) = (Vec::new(), Some(String::new()));
    while let Some(seen) = after {
        let page = caller.get(format!("events?after={seen}&limit={limit}")).await.ok();
        assert!(list(&page["events"]).len() == limit || page["next"].is_null());
        numbers.extend(list(&page["events"]).iter().map(|event| event["seq"].as_u64().unwrap()));
        after = page["next"].as_u64().map(|next| next.to_string());
    }
    numbers
}

#[tokio::test]
async fn each_viewer_pages_through_its_own_events_in_memory_and_in_the_archive() {
    let mut server = snapshotting(|_| {}).await;
    let game = server.errands().await;
    let cursor = cursor_of(&game.player(0)).await;
    for round in 0..10 {
        announce(&game, &[0], 3).await;
        announce(&game, &[1], 1).await;
        if round == 6 {
            server.restart().await;
        }
    }
    for (viewer, count) in [(game.player(0), 30), (game.player(1), 10), (game.spectator.clone(), 40)] {
        for limit in [1, 7, 10, 1000] {
            assert_eq!(numbers(&viewer, limit).await, Vec::from_iter(1..=count));
        }
        assert_eq!(viewer.get("sync").await.ok()["events"], json!([]), "a full sync carries none");
    }
    assert_eq!(pages(&game.player(0), &cursor).await[0]["events"], game.player(0).get("events").await.ok()["events"]);
    for after in [30, 31, u64::MAX >> 11] {
        assert_eq!(game.player(0).get(format!("events?after={after}")).await.ok(), json!({"events": [], "next": null}));
    }
}

#[tokio::test]
async fn history_that_is_gone_is_said_to_be_and_a_cursor_that_needs_it_gets_the_whole_view() {
    let server = snapshotting(|limits| limits.history_ticks = 3).await;
    let game = server.errands().await;
    let player = game.player(0);
    let cursor = cursor_of(&player).await;
    let gone = eventually("the oldest events are dropped", async || {
        announce(&game, &[0], 5).await;
        Some(player.get("events?after=1").await).filter(|answer| answer.status != 200)
    });
    gone.await.problem(410, "history_gone");

    let kept = numbers(&player, 1000).await;
    let last = 5 * (game.tick().await - 1);
    assert!(kept[0] > 1 && kept.len() >= 15, "{kept:?}");
    assert_eq!(kept, Vec::from_iter(kept[0]..=last));
    assert_eq!(pages(&player, &cursor).await[0]["full"], true);
}
