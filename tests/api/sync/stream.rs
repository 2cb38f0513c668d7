use super::churn::Churn;
use super::*;

#[tokio::test]
async fn a_stream_that_is_cut_and_resumed_adds_up_to_the_view_and_all_its_events() {
    for seed in seeds(2) {
        let mut server = snapshotting(|limits| limits.max_sync_records = 4).await;
        let mut churn = Churn::new(&server, 300 + seed).await;
        let (player, mut replica) = (churn.game.player(0), Replica::default());
        for round in 0..4 {
            let request = match round % 2 {
                0 => player.get(format!("stream?cursor={}", replica.cursor)),
                // A browser sends both, and the header is the newer.
                _ => player.get("stream?cursor=old").header("last-event-id", &replica.cursor),
            };
            let mut stream = request.stream().await.unwrap();
            let first = stream.next().await.unwrap();
            assert_eq!(first["full"], round == 0);
            replica.apply(&first);
            for _ in 0..12 {
                churn.act().await;
            }
            let present = Replica::fresh(&player).await;
            while replica.cursor != present.cursor {
                replica.apply(&stream.next().await.unwrap());
                assert_eq!(stream.last_id, replica.cursor);
            }
            replica.check();
            assert_eq!(replica.records, present.records);
            assert_eq!(replica.events, list(&player.get("events").await.ok()["events"]));
            if round == 1 {
                server.restart().await;
                assert_eq!(stream.next().await, None);
            }
            churn.act().await;
        }
    }
}

#[tokio::test]
async fn only_the_stream_takes_an_access_token_and_proxies_are_told_not_to_buffer_it() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (browser, token) = (game.host.anonymous(), game.player(1).token.unwrap());
    let mut stream = browser.get(format!("stream?access_token={token}")).stream().await.unwrap();
    assert_eq!(stream.next().await.unwrap()["game"]["you"]["player"], 1);
    assert_eq!(stream.headers["content-type"], "text/event-stream");
    assert_eq!(stream.headers["x-accel-buffering"], "no");
    browser.get("stream?access_token=wrong").await.problem(401, "unauthorized");
    browser.get(format!("sync?access_token={token}")).await.problem(401, "unauthorized");
}

#[tokio::test]
async fn a_stream_ends_with_its_token_or_after_the_last_of_the_game() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let open = async |caller: Caller| {
        let mut stream = caller.get("stream").stream().await.unwrap();
        stream.next().await.unwrap();
        stream
    };
    let (mut red, mut blue) = (open(game.player(0)).await, open(game.player(1)).await);
    let mut spectator = open(game.spectator.clone()).await;

    game.host.request("POST", "players/0/token").await.ok();
    game.admin.request("POST", "tokens").await.ok();
    game.admin.post("world", json!({"changes": [{"op": "end", "winners": [1]}]})).await.ok();
    assert_eq!((red.next().await, spectator.next().await), (None, None));
    assert_eq!(blue.next().await.unwrap()["game"]["result"]["winners"], json!([1]));
    assert_eq!(blue.next().await, None);
}

#[tokio::test]
async fn a_stalled_reader_delays_nobody_and_gets_fewer_larger_deltas() {
    // Together several times what the two sockets can hold.
    const CHANGES: usize = 100;
    const BYTES: usize = 300_000;
    let server = TestServer::start().await;
    let game = server.errands().await;
    change(&game, json!([{"op": "update", "object": game.object("blue cart"), "state": {"load": "x".repeat(BYTES)}}]))
        .await;
    let mut stalled = crate::client::of(&game.player(1)).follow();
    stalled.next().await.unwrap();
    let mut prompt = game.player(0).get("stream").stream().await.unwrap();
    prompt.next().await.unwrap();

    for count in 1..=CHANGES {
        let name = count.to_string();
        let news = json!({"op": "event", "players": [0, 1], "kind": "news", "text": name});
        change(&game, json!([rename(&game, "blue cart", &name), news])).await;
        assert_eq!(prompt.next().await.unwrap()["events"][0]["text"], name);
    }

    let (mut deltas, mut heard) = (0, Vec::new());
    while heard.len() < CHANGES {
        heard.extend(stalled.next().await.unwrap().unwrap().events.into_iter().map(|event| event.text));
        deltas += 1;
    }
    assert_eq!(heard, (1..=CHANGES).map(|count| count.to_string()).collect::<Vec<_>>());
    assert!(deltas < CHANGES, "every delta was kept for it");
    let cart = stalled.mirror().view().object(game.object("blue cart").parse().unwrap()).unwrap();
    assert_eq!(cart.name, CHANGES.to_string());
}
