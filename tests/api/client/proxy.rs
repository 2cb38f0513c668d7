//! A proxy in front of a test's own server, which loses what it is told to.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncBufReadExt as _, AsyncReadExt as _, AsyncWriteExt as _, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

#[derive(Clone)]
pub enum Fate {
    Pass,
    LoseRequest,
    /// The server acts on it, and the client hears nothing.
    LoseReply,
    /// The connection closes after this many bytes of the reply.
    Cut(u64),
    /// The server acts on it, and the connection stays open and silent.
    Hang,
    /// The proxy answers by itself, with this status line and headers, and this body.
    Answer(&'static str, &'static str),
    /// The reply is changed, and must keep its length.
    Alter(fn(String) -> String),
}

pub struct Proxy {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
    task: JoinHandle<()>,
}

impl Proxy {
    /// `fate` is given the number of each request, from 0.
    pub async fn start(server: SocketAddr, mut fate: impl FnMut(usize) -> Fate + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
        let log = requests.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            for number in 0.. {
                connections.spawn(relay(listener.accept().await.unwrap().0, server, fate(number), log.clone()));
            }
        });
        Self { url, requests, task }
    }

    /// Each of the first requests meets its fate, and the rest pass.
    pub async fn scripted(server: SocketAddr, fates: Vec<Fate>) -> Self {
        Self::start(server, move |number| fates.get(number).cloned().unwrap_or(Fate::Pass)).await
    }

    /// The text of every request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

pub fn header<'a>(request: &'a str, name: &str) -> Option<&'a str> {
    request.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

/// One request a connection.
async fn relay(client: TcpStream, server: SocketAddr, fate: Fate, log: Arc<Mutex<Vec<String>>>) -> std::io::Result<()> {
    let (mut client, mut request) = (BufReader::new(client), String::new());
    while !request.ends_with("\r\n\r\n") {
        if client.read_line(&mut request).await? == 0 {
            return Ok(());
        }
    }
    let length = header(&request, "content-length").map_or(0, |length| length.parse().unwrap());
    (&mut client).take(length).read_to_string(&mut request).await?;
    log.lock().unwrap().push(request.clone());
    match fate {
        Fate::LoseRequest => return Ok(()),
        Fate::Answer(head, body) => {
            let reply = format!("HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len());
            return client.write_all(reply.as_bytes()).await;
        }
        _ => {}
    }
    let mut server = TcpStream::connect(server).await?;
    server.write_all(request.replacen("\r\n", "\r\nconnection: close\r\n", 1).as_bytes()).await?;
    let mut reply = String::new();
    match fate {
        Fate::Pass => tokio::io::copy_bidirectional(&mut server, &mut client).await.map(drop),
        Fate::Cut(bytes) => tokio::io::copy(&mut server.take(bytes), &mut client).await.map(drop),
        Fate::Alter(alter) => {
            server.read_to_string(&mut reply).await?;
            client.write_all(alter(reply).as_bytes()).await
        }
        Fate::Hang => std::future::pending().await,
        _ => server.read_u8().await.map(drop),
    }
}
