//! `Idempotency-Key`.

use tokio::io::AsyncWriteExt as _;
use tokio::net::TcpStream;

use super::*;

#[tokio::test]
async fn a_reply_lost_after_the_commit_is_given_after_a_kill_and_a_turn() {
    let mut server = Process::start(&[]).await;
    let game = server.errands().await;
    let (yard, body) = (game.editor(0, "red yard"), json!({"order": wait(5)}));
    let url = reqwest::Url::parse(&yard.caller.url_of(&yard.path)).unwrap();
    let (token, text) = (yard.caller.token.as_ref().unwrap(), body.to_string());
    let headers =
        format!("host: test\r\nauthorization: Bearer {token}\r\nidempotency-key: k\r\ncontent-length: {}", text.len());
    let mut never_read = TcpStream::connect(url.authority()).await.unwrap();
    never_read.write_all(format!("POST {} HTTP/1.1\r\n{headers}\r\n\r\n{text}", url.path()).as_bytes()).await.unwrap();
    let first = eventually("the entry is stored", async || yard.queue().await["entries"].get(0).cloned()).await;
    drop(never_read);

    server.restart().await;
    let urgent = yard.insert(json!({"order": wait(3), "at": "front"})).await.expect(201);
    game.advance().await;
    assert_eq!(yard.insert(body).key("k").await.expect(201), first);
    yard.holds(&[&urgent, &first]).await;
    assert_eq!(yard.each("final_tick").await, json!([3, 8]), "the entry itself has moved on");
}

#[tokio::test]
async fn every_write_gives_its_first_answer_again_and_acts_once() {
    let mut server = TestServer::start().await;
    let game = server.errands().await;
    let (yard, red, host) = (game.editor(0, "red yard"), game.player(0), &game.host);
    let [a, b] = yard.fill([7, 8]).await;
    let writes = || {
        [
            red.post("orders", wait(2)),
            yard.reorder(&[&b, &a]),
            yard.delete(&a),
            yard.insert(json!({"order": wait(9)})),
            yard.edit(json!({"op": "insert", "order": wait(9)})),
            yard.share(&[1]),
            ready(&red, 1),
            host.post("advance", json!({"tick": 1})),
            host.patch("clock", json!({"turn_seconds": 3600})),
            host.patch("players/1", json!({"name": "navy"})),
            host.post("world", json!({"changes": [{"op": "create", "kind": "cart", "name": "new"}]})),
            red.put("seal", json!({"tick": 2})),
            game.player(1).request("POST", "players/1/resign"),
        ]
    };
    let send = async |writes: [Pending; 13]| {
        let mut answers = Vec::new();
        for (key, write) in writes.into_iter().enumerate() {
            let Answer { status, text, .. } = write.key(&key.to_string()).await;
            assert!(status < 300, "write {key}: {text}");
            answers.push((status, text));
        }
        answers
    };
    let first = send(writes()).await;
    let world = async || {
        let sync = host.get("sync").await.ok();
        json!([sync["game"], sync["objects"], sync["queues"]])
    };
    let before = world().await;
    assert_eq!(send(writes()).await, first);
    server.restart().await;
    assert_eq!(send(writes()).await, first);
    assert_eq!(world().await, before);
}

#[tokio::test]
async fn repeats_that_arrive_together_share_one_answer() {
    let server = TestServer::start().await;
    let yard = server.errands().await.editor(0, "red yard");
    let racers = [(); 8].map(|()| yard.insert(json!({"order": wait(1)})).key("k").spawn());
    for racer in racers {
        assert_eq!(json!([racer.await.unwrap().expect(201)]), yard.queue().await["entries"]);
    }
}

#[tokio::test]
async fn a_refusal_is_not_remembered() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let early = || game.player(0).post(format!("{}?if_tick=2", game.queue_path("red yard")), json!({"order": wait(1)}));
    early().key("k").await.problem(409, "too_far_ahead");
    game.advance().await;
    early().key("k").await.expect(201);
}

#[tokio::test]
async fn a_key_belongs_to_a_seat_in_a_game_whatever_its_token() {
    let server = TestServer::start().await;
    let (game, twin) = (server.errands().await, server.errands().await);
    let red = game.editor(0, "red yard");
    red.share(&[1]).await.ok();
    let insert = async |yard: &Editor| yard.insert(json!({"order": wait(1)})).key("k").await.expect(201);
    let (first, second) = (insert(&red).await, insert(&game.editor(1, "red yard")).await);
    assert_ne!(insert(&twin.editor(0, "red yard")).await, first);

    let seat = red.caller.request("POST", "players/0/token").await.ok();
    let red = Editor { caller: seated(&game, &seat), ..red };
    assert_eq!(insert(&red).await, first);
    red.holds(&[&first, &second]).await;
}

#[tokio::test]
async fn creating_a_game_again_gives_the_same_game_and_tokens() {
    let mut server = TestServer::start().await;
    let first = server.post("/v1/games", errands()).key("k").await.expect(201);
    let id = first["game"]["id"].as_str().unwrap();
    server.in_game(id).post("advance", json!({"tick": 1})).await.ok();
    server.restart().await;
    assert_eq!(server.post("/v1/games", errands()).key("k").await.expect(201), first);
    server.post("/v1/games", realtime_errands()).key("k").await.problem(422, "idempotency_mismatch");
    assert_eq!(each(&server.get("/v1/games").await.ok()["games"], "id"), json!([id]));
}
