//! Slow, idle and surplus connections; browsers; stopping; and the router inside another application.

use std::time::Duration;

use ordertick::{HttpSettings, Server};
use tokio::io::{AsyncReadExt as _, AsyncWriteExt as _};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};

use crate::support::*;

const MOMENT: Duration = Duration::from_millis(200);
const HOUR: Duration = Duration::from_secs(3600);
const HEALTH: &str = "GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n";

async fn server_with(change: impl FnOnce(&mut HttpSettings)) -> TestServer {
    let mut settings = HttpSettings::default();
    (settings.header_timeout, settings.keep_alive, settings.body_timeout, settings.write_timeout) =
        (HOUR, HOUR, HOUR, HOUR);
    change(&mut settings);
    TestServer::with(|builder| builder.http_settings(settings)).await
}

async fn send(server: &TestServer, text: &str) -> TcpStream {
    let mut socket = TcpStream::connect(server.address).await.unwrap();
    socket.write_all(text.as_bytes()).await.unwrap();
    socket
}

fn head(method: &str, path: &str, more: &str) -> String {
    format!("{method} {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n{more}\r\n")
}

/// Reads until `end` has arrived, or the server closes the connection.
async fn read_until(socket: &mut TcpStream, end: &str) -> String {
    let mut bytes = Vec::new();
    while !String::from_utf8_lossy(&bytes).contains(end) {
        if timeout(PATIENCE, socket.read_buf(&mut bytes))
            .await
            .expect("the connection stays open and silent")
            .unwrap_or(0)
            == 0
        {
            break;
        }
    }
    String::from_utf8(bytes).unwrap()
}

async fn read_to_close(socket: &mut TcpStream) -> String {
    read_until(socket, "\0").await
}

#[tokio::test]
async fn a_connection_that_never_finishes_a_head_is_closed() {
    let server = server_with(|settings| settings.header_timeout = MOMENT).await;
    for start in ["", "GET /healthz HTTP/1.1\r\nHo"] {
        assert_eq!(read_to_close(&mut send(&server, start).await).await, "");
    }
}

#[tokio::test]
async fn an_idle_connection_is_closed_but_a_long_poll_is_not_idle() {
    let server =
        server_with(|settings| (settings.header_timeout, settings.keep_alive) = (MOMENT * 3, MOMENT * 3)).await;
    let mut socket = send(&server, &head("GET", "/v1/games?wait=1", "")).await;
    assert!(read_to_close(&mut socket).await.starts_with("HTTP/1.1 200"));
}

#[tokio::test]
async fn a_body_that_stalls_or_trickles_times_out() {
    let server = server_with(|settings| settings.body_timeout = MOMENT).await;
    let request = head("POST", "/v1/games", "Content-Length: 100000\r\n");
    assert!(read_to_close(&mut send(&server, &request).await).await.contains("\"request_timeout\""));

    let mut socket = send(&server, &request).await;
    let trickle = async {
        while socket.write_all(b" ").await.is_ok() {
            sleep(MOMENT / 10).await;
        }
    };
    timeout(PATIENCE, trickle).await.expect("a trickle holds the connection");
}

#[tokio::test]
async fn a_reader_that_stalls_is_dropped() {
    let server = server_with(|settings| settings.write_timeout = MOMENT).await;
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let mut socket = socket.connect(server.address).await.unwrap();
    let ask_without_reading = async {
        while socket.write_all(b"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: test\r\n\r\n").await.is_ok() {
            sleep(MOMENT / 10).await;
        }
    };
    timeout(PATIENCE, ask_without_reading).await.expect("a stalled reader holds the connection");
}

#[tokio::test]
async fn a_connection_over_the_cap_is_told_to_come_back() {
    let server = server_with(|settings| settings.max_connections = 1).await;
    let mut first = send(&server, HEALTH).await;
    assert!(read_until(&mut first, "ok\n").await.starts_with("HTTP/1.1 200"));
    server.get("/healthz").await.problem_naming(503, "unavailable", "connections");
    drop(first);
    eventually("the place is free", async || (server.get("/healthz").await.status == 200).then_some(())).await;
}

#[tokio::test]
async fn large_bodies_share_a_budget_that_small_ones_do_not_need() {
    let (mut limits, mut settings) = (ordertick::Limits::default(), HttpSettings::default());
    (limits.max_body_bytes, limits.max_host_body_bytes, settings.max_bytes_in_flight) = (100_000, 100_000, 100_000);
    let server = TestServer::with(|builder| builder.limits(limits).http_settings(settings)).await;
    let game = server.errands().await;
    let large = || game.player(0).request("POST", "orders").body(wait(1).to_string() + &" ".repeat(60_000));

    let unfinished = head("POST", "/v1/games", "Content-Length: 100000\r\n") + &" ".repeat(60_000);
    let (hog, refusal) = eventually("the budget is taken", async || {
        let hog = send(&server, &unfinished).await;
        sleep(MOMENT).await;
        Some((hog, large().await)).filter(|(_, answer)| answer.status != 200)
    })
    .await;
    refusal.problem(503, "unavailable");
    game.register(0, wait(2)).await;
    let medium = |params| game.player(0).post("orders", json!({"type": "wait", "params": {"ticks": params}}));
    medium(json!("x".repeat(36_000))).await.problem(422, "bad_parameters");
    // As long as that one, but far larger once parsed.
    medium(json!(vec![json!({}); 12_000])).await.problem(503, "unavailable");
    drop(hog);
    eventually("the budget is given back", async || (large().await.status == 200).then_some(())).await;
}

#[tokio::test]
async fn a_refusal_comes_before_the_body_and_keeps_the_connection() {
    let server = TestServer::start().await;
    let mut socket = send(&server, "POST /v1/games HTTP/1.1\r\nHost: test\r\nContent-Length: 2\r\n\r\n").await;
    assert!(read_until(&mut socket, "}").await.starts_with("HTTP/1.1 401"));
    socket.write_all(format!("{{}}{HEALTH}").as_bytes()).await.unwrap();
    assert!(read_until(&mut socket, "ok\n").await.starts_with("HTTP/1.1 200"));

    let mut socket =
        send(&server, &head("POST", "/v1/games", "Content-Length: 999999999999\r\nExpect: 100-continue\r\n")).await;
    assert!(read_until(&mut socket, "}").await.starts_with("HTTP/1.1 413"));
}

#[tokio::test]
async fn stopping_finishes_requests_and_ends_streams() {
    let mut server = TestServer::start().await;
    let game = server.errands().await;
    let mut stream = game.player(0).get("stream").stream().await.unwrap();
    assert_eq!(stream.headers["x-accel-buffering"], "no");
    stream.next().await.unwrap();
    let body = errands().to_string();
    let request = head("POST", "/v1/games", &format!("Content-Length: {}\r\nExpect: 100-continue\r\n", body.len()));
    let mut socket = send(&server, &request).await;
    assert!(read_until(&mut socket, "\r\n\r\n").await.starts_with("HTTP/1.1 100"));

    let finish = async {
        assert_eq!(stream.next().await, None);
        socket.write_all(body.as_bytes()).await.unwrap();
        assert!(read_to_close(&mut socket).await.starts_with("HTTP/1.1 201"));
    };
    tokio::join!(server.stop(), finish);
    assert!(server.get("/healthz").try_send().await.is_err());
    server.restart().await;
    assert_eq!(server.get("/v1/games").await.ok()["games"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn any_origin_may_call_and_read_errors() {
    let server = TestServer::start().await;
    let preflight = server.anonymous().request("OPTIONS", "/v1/games").header("origin", "https://game.example");
    let preflight = preflight.header("access-control-request-method", "PATCH");
    let preflight = preflight.header("access-control-request-headers", "authorization,idempotency-key").await;
    assert_eq!((preflight.status, preflight.header("access-control-allow-origin")), (204, Some("*")));
    assert_eq!(preflight.header("access-control-allow-headers"), Some("authorization,idempotency-key"));
    assert!(preflight.header("access-control-allow-methods").unwrap().contains("PATCH"));
    for path in ["/healthz", "/v1/games", "/nowhere"] {
        let answer = server.anonymous().get(path).header("origin", "https://game.example").await;
        assert_eq!(answer.header("access-control-allow-origin"), Some("*"));
        assert_eq!(answer.header("access-control-expose-headers"), Some("retry-after"));
    }
}

#[tokio::test]
async fn origins_can_be_narrowed() {
    let server = TestServer::with(|builder| {
        builder.cors_origin("https://Game.example:443/").cors_origin("http://localhost:5173")
    })
    .await;
    for (origin, is_allowed) in
        [("https://game.example", true), ("http://localhost:5173", true), ("http://game.example", false)]
    {
        let answer = server.get("/healthz").header("origin", origin).await;
        assert_eq!(answer.header("access-control-allow-origin"), is_allowed.then_some(origin));
        assert_eq!(answer.header("vary"), Some("origin"));
    }
    let error =
        Server::builder().database(&Database::fresh().url).cors_origin("game.example").start().await.unwrap_err();
    assert!(error.to_string().contains("`game.example`"), "{error}");
}

#[tokio::test]
async fn head_is_get_without_the_body_and_a_path_may_be_percent_encoded() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let encoded = game.id.to_string().replace('-', "%2D");
    let whole = game.admin.get(format!("/v1/games/{encoded}/rules")).await;
    assert_eq!(whole.status, 200);

    let mut stream = TcpStream::connect(whole.url.split('/').nth(2).unwrap()).await.unwrap();
    let token = game.admin.token.as_deref().unwrap();
    let headers = format!("host: test\r\nauthorization: Bearer {token}\r\nconnection: close\r\n");
    stream.write_all(format!("HEAD /v1/games/{encoded}/rules HTTP/1.1\r\n{headers}\r\n").as_bytes()).await.unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).await.unwrap();
    assert!(reply.starts_with("HTTP/1.1 200") && reply.ends_with("\r\n\r\n"), "{reply}");
    assert!(reply.contains(&format!("content-length: {}\r\n", whole.text.len())), "{reply}");
    assert_eq!(game.admin.put("", json!({})).await.header("allow"), Some("GET,HEAD,DELETE"));
}

#[tokio::test]
async fn the_router_works_under_a_prefix_of_another_application() {
    let database = Database::fresh();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let root = format!("http://{}", listener.local_addr().unwrap());
    let prefix = format!("{root}/play/orders");
    let server = Server::builder().database(&database.url).advertise(&prefix).start().await.unwrap();
    let app = axum::Router::new().route("/", axum::routing::get(async || "home")).nest("/play/orders", server.router());
    tokio::spawn(axum::serve(listener, app).into_future());

    let admin = Caller::admin(&prefix).with_token(server.admin_token());
    let game = admin.errands().await;
    let entry = game.append(0, "red yard", wait(1)).await;
    game.advance().await;
    game.player(0).get(entry_path(&entry)).await.problem(404, "unknown_entry");
    admin.get("/nowhere").await.problem(404, "not_found");
    assert_eq!(admin.get("/docs").await.url, format!("{prefix}/docs/"));
    assert_eq!(admin.get("/openapi.json").await.ok()["servers"][0]["url"], "/play/orders");
    assert_eq!(Caller::admin(&root).get("/").await.text, "home");

    admin.get("/readyz").await.ok();
    server.drain();
    admin.get("/readyz").await.problem(503, "unavailable");
    server.shutdown().await;
}
