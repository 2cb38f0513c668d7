use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use ordertick::client::Error;
use ordertick::wire::{Batch, Code, Edit};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom as _;
use rand::{RngExt as _, SeedableRng as _};

use super::proxy::{Fate, Proxy, header};
use super::*;

const BAD_GATEWAY: Fate = Fate::Answer("502 Bad Gateway", "<html>Bad Gateway</html>");
const UNAVAILABLE: &str =
    r#"{"type": "about:blank", "title": "Down", "status": 503, "code": "unavailable", "detail": "for repairs"}"#;

#[tokio::test]
async fn every_write_happens_once_through_a_lossy_link() {
    let server = TestServer::start().await;
    for seed in crate::sync::seeds(1) {
        let (game, mut rng) = (server.errands().await, StdRng::seed_from_u64(seed));
        let proxy = Proxy::start(server.address, move |number| {
            let losses = [Fate::LoseRequest, Fate::LoseReply, Fate::Cut(rng.random_range(1..250)), BAD_GATEWAY];
            if number % 3 == 2 { Fate::Pass } else { losses.choose(&mut rng).unwrap().clone() }
        });
        let proxy = proxy.await;
        let (red, host, cart) =
            (through(&proxy.url, &game.player(0)), through(&proxy.url, &game.host), object(&game, "red cart"));
        let mut names = Vec::new();
        for tick in 1..=3 {
            names.push(red.queue(cart).insert(waiting(100)).await.unwrap().name());
            let receipt = red.submit(&Batch::new([Edit::insert(cart, waiting(100))])).await.unwrap();
            red.queue(cart).delete(receipt.results[0].entry.as_ref().unwrap()).await.unwrap();
            assert_eq!(host.advance(tick).await.unwrap().tick, tick + 1);
        }
        let queue = of(&game.host).queue(cart).get().await.unwrap();
        assert_eq!((queue.entries.iter().map(|entry| entry.name()).collect::<Vec<_>>(), queue.revision), (names, 9));
        let requests = proxy.requests();
        let keys: BTreeSet<_> = requests.iter().map(|request| header(request, "idempotency-key").unwrap()).collect();
        assert_eq!(keys.len(), 12, "one key a write");
        assert!(requests.len() > 24);
    }
}

#[tokio::test]
async fn a_lost_reply_makes_one_game_fills_one_seat_and_still_deletes() {
    let server = TestServer::start().await;
    let proxy = Proxy::start(server.address, |number| if number % 2 == 0 { Fate::LoseReply } else { Fate::Pass }).await;
    let client = Client::new(&proxy.url).unwrap().admin(ADMIN_TOKEN);
    let mut request = errands();
    request["players"] = json!([{"name": "red", "open": true}, {"name": "blue", "open": true}]);
    let created = client.create_game(&typed(request)).await.unwrap();
    let seat = client.join(created.game.id, &created.join_code, "Red").await.unwrap();
    assert_eq!(client.game(created.game.id, seat.token.unwrap()).state().await.unwrap().you.player, Some(0));
    let games = client.games(&Default::default()).await.unwrap().games;
    assert_eq!((games.len(), games[0].players[1].open), (1, true));
    client.game(created.game.id, created.host_token).delete().await.unwrap();
}

#[tokio::test]
async fn a_try_that_hangs_is_given_up_and_repeated() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let proxy = Proxy::scripted(server.address, vec![Fate::Hang]).await;
    let client = Client::new(&proxy.url).unwrap().timeout(Duration::from_millis(500)).patience(PATIENCE);
    let red = client.game(game.id.parse().unwrap(), game.player(0).token.unwrap());
    red.queue(object(&game, "red cart")).insert(waiting(3)).await.unwrap();
    assert_eq!(names(&game.queue("red cart").await).len(), 1);
}

#[tokio::test]
async fn retry_after_is_honoured_or_else_the_refusal_stands() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let proxy =
        Proxy::scripted(server.address, vec![Fate::Answer("429 Too Many Requests\r\nretry-after: 1", "")]).await;
    let start = Instant::now();
    through(&proxy.url, &game.host).state().await.unwrap();
    assert!(start.elapsed() >= Duration::from_secs(1));

    for head in ["503 Down\r\nretry-after: 86400", "503 Down\r\nretry-after: Thu, 01 Jan 2099 00:00:00 GMT"] {
        let proxy = Proxy::scripted(server.address, vec![Fate::Answer(head, UNAVAILABLE)]).await;
        let error = through(&proxy.url, &game.host).state().await.unwrap_err();
        assert_eq!((error.code(), proxy.requests().len()), (Some(Code::Unavailable), 1));
    }
}

#[tokio::test]
async fn retries_are_bounded_and_only_for_what_may_pass() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let tries = async |fate: Fate, patience| {
        let proxy = Proxy::start(server.address, move |_| fate.clone()).await;
        let client = Client::new(&proxy.url).unwrap().patience(patience);
        (client.game(game.id.parse().unwrap(), "wrong").state().await.unwrap_err(), proxy.requests().len())
    };
    assert!(matches!(tries(Fate::LoseRequest, Duration::from_millis(400)).await, (Error::Unreachable(_), 2..=6)));
    assert!(matches!(tries(BAD_GATEWAY, Duration::ZERO).await, (Error::Unreachable(_), 1)));
    assert!(matches!(tries(Fate::Pass, PATIENCE).await, (Error::Refused(_), 1)));
    for head in ["200 OK", "404 Not Found", "302 Found\r\nlocation: /elsewhere"] {
        assert!(matches!(tries(Fate::Answer(head, "<html>"), PATIENCE).await, (Error::Unexpected(_), 1)), "{head}");
    }
}

#[tokio::test]
async fn an_order_is_asked_for_once() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let proxy = Proxy::scripted(server.address, Vec::new()).await;
    let (red, cart) = (through(&proxy.url, &game.player(0)), object(&game, "red cart"));
    let registered = red.order_id(&waiting(1)).await.unwrap();
    red.queue(cart).insert(waiting(2)).await.unwrap();
    // The insert shifts the entry that the `set` before it made.
    let shifted = Edit::insert(cart, ordertick::wire::NewEntry::from(waiting(4)).at(ordertick::wire::Place::Front));
    let edits = [Edit::set(object(&game, "red yard"), [waiting(3)]), Edit::set(cart, [waiting(5)]), shifted];
    red.submit(&Batch::new(edits)).await.unwrap();
    let foreign = game.register(1, wait(9)).await;
    let lookup = red.lookup(&[foreign, 1, registered]).await.unwrap();
    assert_eq!((lookup.orders.len(), lookup.unknown), (2, vec![1]));

    let asked = proxy.requests().len();
    for ticks in 1..=5 {
        assert_eq!(red.clone().order_id(&waiting(ticks)).await.unwrap(), game.register(0, wait(ticks)).await);
    }
    assert_eq!(red.order(foreign).await.unwrap(), lookup.orders[0]);
    assert_eq!(proxy.requests().len(), asked);
}
