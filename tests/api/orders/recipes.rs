//! The recipes of `docs/orders.md`, each with its failure case. They use only insert, delete and reorder.

use tokio::io::{AsyncReadExt as _, AsyncWriteExt as _};
use tokio::net::TcpStream;

use crate::support::*;

enum Write<'a> {
    Insert(Value),
    Delete(&'a Value),
    Reorder(&'a [&'a Value]),
}

use Write::{Delete, Insert, Reorder};

fn append(ticks: u64) -> Write<'static> {
    Insert(json!({"order": wait(ticks)}))
}

fn before(ticks: u64, anchor: &Value) -> Write<'static> {
    Insert(json!({"order": wait(ticks), "before": anchor}))
}

/// An order that a yard does not take.
fn not_allowed(yard: &Editor) -> Value {
    json!({"type": "follow", "params": {"target": yard.object}})
}

/// Writes all the requests on one connection before it reads any reply. `codes` has "" for each that must succeed.
async fn without_waiting<const N: usize>(yard: &Editor, writes: [Write<'_>; N], codes: [&str; N]) -> [Value; N] {
    let url = |path: &str| reqwest::Url::parse(&yard.caller.url_of(path)).unwrap();
    let mut socket = TcpStream::connect(url("").authority()).await.unwrap();
    let mut requests = String::new();
    for (number, write) in (1..).zip(writes) {
        let (method, path, body) = match write {
            Insert(body) => ("POST", yard.path.clone(), body.to_string()),
            Delete(entry) => ("DELETE", entry_path(entry), String::new()),
            Reorder(entries) => ("POST", format!("{}/reorder", yard.path), json!({"entries": entries}).to_string()),
        };
        let (token, connection) =
            (yard.caller.token.as_ref().unwrap(), if number == N { "close" } else { "keep-alive" });
        requests += &format!("{method} {} HTTP/1.1\r\nhost: test\r\nconnection: {connection}\r\n", url(&path).path());
        requests += &format!("authorization: Bearer {token}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    }
    socket.write_all(requests.as_bytes()).await.unwrap();
    let mut replies = String::new();
    tokio::time::timeout(PATIENCE, socket.read_to_string(&mut replies)).await.unwrap().unwrap();
    let body = |reply: &str| serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap_or_default();
    let bodies: Vec<Value> = replies.split("HTTP/1.1 ").skip(1).map(body).collect();
    assert_eq!(bodies.iter().map(|body| body["code"].as_str().unwrap_or_default()).collect::<Vec<_>>(), codes);
    bodies.try_into().unwrap()
}

/// A yard whose queue is [A, B, C]; each takes one turn.
async fn abc(server: &TestServer) -> (TestGame, Editor, [Value; 3]) {
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let entries = yard.fill([1, 1, 1]).await;
    (game, yard, entries)
}

#[tokio::test]
async fn append_several() {
    let server = TestServer::start().await;
    let yard = server.errands().await.editor(0, "red yard");
    let [a, b, c] = without_waiting(&yard, [append(1), append(2), append(1)], [""; 3]).await;
    yard.holds(&[&a, &b, &c]).await;

    let writes = [append(4), Insert(json!({"order": not_allowed(&yard)})), append(5)];
    let [d, _, e] = without_waiting(&yard, writes, ["", "order_not_allowed", ""]).await;
    yard.holds(&[&a, &b, &c, &d, &e]).await;
}

#[tokio::test]
async fn insert_several_before_one_anchor() {
    let server = TestServer::start().await;
    let (_, yard, [a, b, c]) = abc(&server).await;
    let [x, y, z] = without_waiting(&yard, [before(7, &b), before(8, &b), before(9, &b)], [""; 3]).await;
    yard.holds(&[&a, &x, &y, &z, &b, &c]).await;

    let (game, yard, [a, b, c]) = abc(&server).await;
    game.advance().await;
    without_waiting(&yard, [before(7, &a), before(8, &a)], ["anchor_gone"; 2]).await;
    yard.holds(&[&b, &c]).await;
}

#[tokio::test]
async fn sending_them_in_reverse_works_only_if_each_goes_before_the_last_one_sent() {
    let server = TestServer::start().await;
    let (_, yard, [a, b, c]) = abc(&server).await;
    let [z, y, x] = without_waiting(&yard, [before(9, &b), before(8, &b), before(7, &b)], [""; 3]).await;
    yard.holds(&[&a, &z, &y, &x, &b, &c]).await;

    let (_, yard, [a, b, c]) = abc(&server).await;
    let [z] = without_waiting(&yard, [before(9, &b)], [""]).await;
    let [y] = without_waiting(&yard, [before(8, &z)], [""]).await;
    let [x] = without_waiting(&yard, [before(7, &y)], [""]).await;
    yard.holds(&[&a, &x, &y, &z, &b, &c]).await;

    yard.delete(&x).await.expect(204);
    without_waiting(&yard, [before(6, &x)], ["anchor_gone"]).await;
    yard.holds(&[&a, &y, &z, &b, &c]).await;
}

#[tokio::test]
async fn append_then_reorder() {
    let server = TestServer::start().await;
    let (_, yard, [a, b, c]) = abc(&server).await;
    let [x, y] = without_waiting(&yard, [append(7), append(8)], [""; 2]).await;
    yard.reorder(&[&a, &x, &b, &y, &c]).await.ok();
    yard.holds(&[&a, &x, &b, &y, &c]).await;

    let (game, yard, [a, b, c]) = abc(&server).await;
    let [x, y] = without_waiting(&yard, [append(7), append(8)], [""; 2]).await;
    game.advance().await;
    let problem = yard.reorder(&[&a, &x, &b, &y, &c]).await.problem(409, "reorder_mismatch");
    assert_eq!(problem["extra"], listed(&[&a]));
    assert_eq!(json!(names(&problem["queue"])), listed(&[&b, &c, &x, &y]));
    yard.reorder(&[&x, &b, &y, &c]).await.ok();
}

#[tokio::test]
async fn delete_several() {
    let server = TestServer::start().await;
    let (_, yard, [a, b, c]) = abc(&server).await;
    without_waiting(&yard, [Delete(&a), Delete(&c)], [""; 2]).await;
    yard.holds(&[&b]).await;

    let (game, yard, [a, b, c]) = abc(&server).await;
    game.advance().await;
    without_waiting(&yard, [Delete(&a), Delete(&c)], ["unknown_entry", ""]).await;
    yard.holds(&[&b]).await;
}

#[tokio::test]
async fn replace_by_insert_then_delete() {
    let server = TestServer::start().await;
    let (_, yard, [a, b, c]) = abc(&server).await;
    let [x, _] = without_waiting(&yard, [before(7, &b), Delete(&b)], [""; 2]).await;
    yard.holds(&[&a, &x, &c]).await;

    // A refused insert does not stop the delete.
    let refused = Insert(json!({"order": not_allowed(&yard), "before": x}));
    without_waiting(&yard, [refused, Delete(&x)], ["order_not_allowed", ""]).await;
    yard.holds(&[&a, &c]).await;

    // The old entry has already run, so nothing happens.
    let (game, yard, [a, b, c]) = abc(&server).await;
    game.advance().await;
    without_waiting(&yard, [before(7, &a), Delete(&a)], ["anchor_gone", "unknown_entry"]).await;
    yard.holds(&[&b, &c]).await;
}

#[tokio::test]
async fn replace_by_delete_then_insert() {
    let server = TestServer::start().await;
    let (_, yard, [a, b, c]) = abc(&server).await;
    let [_, x] = without_waiting(&yard, [Delete(&b), before(7, &c)], [""; 2]).await;
    yard.holds(&[&a, &x, &c]).await;

    // Another client has deleted the successor, so the old entry goes and no new one comes.
    yard.delete(&c).await.expect(204);
    without_waiting(&yard, [Delete(&x), before(8, &c)], ["", "anchor_gone"]).await;
    yard.holds(&[&a]).await;

    // The old entry has already run, and the new one is queued as well.
    let (game, yard, [a, b, c]) = abc(&server).await;
    game.advance().await;
    let [_, x] = without_waiting(&yard, [Delete(&a), before(7, &b)], ["unknown_entry", ""]).await;
    yard.holds(&[&x, &b, &c]).await;
}

#[tokio::test]
async fn replace_at_the_end_with_two_guarding_reorders() {
    let server = TestServer::start().await;
    for turn_runs in [false, true] {
        let (game, yard, [a, b, c]) = abc(&server).await;
        let [_, x] = without_waiting(&yard, [Reorder(&[&a, &c, &b]), before(7, &b)], [""; 2]).await;
        if turn_runs {
            game.advance().await;
        }
        let (with_head, without_head) = ([&a, &x, &c], [&x, &c]);
        let codes = if turn_runs { ["", "reorder_mismatch", ""] } else { ["", "", "reorder_mismatch"] };
        without_waiting(&yard, [Delete(&b), Reorder(&with_head), Reorder(&without_head)], codes).await;
        yard.holds(if turn_runs { &without_head } else { &with_head }).await;
    }

    // The other pair of guards: the new list, and the old one.
    let (_, yard, [a, b, c]) = abc(&server).await;
    let [_, x] = without_waiting(&yard, [Reorder(&[&a, &c, &b]), before(7, &b)], [""; 2]).await;
    let writes = [Delete(&b), Reorder(&[&a, &x, &c]), Reorder(&[&a, &b, &c])];
    without_waiting(&yard, writes, ["", "", "reorder_mismatch"]).await;
    yard.holds(&[&a, &x, &c]).await;

    // The insert is refused, so the old entry is kept and put back.
    let refused = Insert(json!({"order": not_allowed(&yard), "before": x}));
    without_waiting(&yard, [Reorder(&[&a, &c, &x]), refused], ["", "order_not_allowed"]).await;
    without_waiting(&yard, [Reorder(&[&a, &x, &c])], [""]).await;
    yard.holds(&[&a, &x, &c]).await;
}
