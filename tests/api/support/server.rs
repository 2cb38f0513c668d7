use std::net::SocketAddr;
use std::ops::Deref;

use ordertick::{Limits, Server, ServerBuilder};
use tokio::net::{TcpListener, TcpSocket};

use super::{ADMIN_TOKEN, Caller, Database};

/// A port that stays a test's own while its server is down, and refuses connections meanwhile.
///
/// On Linux, sockets with `SO_REUSEADDR` may share a port as long as only one listens, and port 0 never picks a bound
/// one.
pub(super) struct Port {
    pub address: SocketAddr,
    _held: Option<TcpSocket>,
}

impl Port {
    pub fn reserve() -> Self {
        let socket = reusable("127.0.0.1:0".parse().unwrap());
        Self { address: socket.local_addr().unwrap(), _held: cfg!(target_os = "linux").then_some(socket) }
    }

    fn listen(&self) -> TcpListener {
        reusable(self.address).listen(1024).unwrap()
    }
}

fn reusable(address: SocketAddr) -> TcpSocket {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(address).unwrap();
    socket
}

/// A server inside the test's process. It dereferences to its admin, so `server.get("/v1/games")` and
/// `server.errands()` work.
pub struct TestServer {
    /// Such as `http://127.0.0.1:40123`.
    pub url: String,
    pub address: SocketAddr,
    pub database: Database,
    admin: Caller,
    port: Port,
    builder: ServerBuilder,
    running: Option<Server>,
}

impl TestServer {
    pub async fn start() -> Self {
        Self::with(|builder| builder).await
    }

    pub async fn with_limits(change: impl FnOnce(&mut Limits)) -> Self {
        let mut limits = Limits::default();
        change(&mut limits);
        Self::with(|builder| builder.limits(limits)).await
    }

    /// Such as `TestServer::with(|builder| builder.ruleset::<Chess>())`.
    pub async fn with(configure: impl FnOnce(ServerBuilder) -> ServerBuilder) -> Self {
        Self::on(Database::fresh(), configure).await
    }

    /// A server on a given database, such as a second node or a restored backup.
    pub async fn on(database: Database, configure: impl FnOnce(ServerBuilder) -> ServerBuilder) -> Self {
        let port = Port::reserve();
        let (address, url) = (port.address, format!("http://{}", port.address));
        let builder = configure(Server::builder().database(&database.url).admin_token(ADMIN_TOKEN).advertise(&url));
        let mut server = Self { admin: Caller::admin(&url), url, address, database, port, builder, running: None };
        server.restart().await;
        server
    }

    /// Stops as SIGTERM does.
    pub async fn stop(&mut self) {
        if let Some(server) = self.running.take() {
            server.shutdown().await;
        }
    }

    /// Stops if it is running, then starts on the same database and port, so that its callers go on working.
    pub async fn restart(&mut self) {
        self.restart_with(|builder| builder).await;
    }

    pub async fn restart_with(&mut self, configure: impl FnOnce(ServerBuilder) -> ServerBuilder) {
        self.stop().await;
        self.builder = configure(self.builder.clone());
        let server = self.builder.clone().start().await.unwrap();
        self.running = Some(server.clone());
        let listener = self.port.listen();
        tokio::spawn(async move { server.serve_until(listener, std::future::pending()).await });
        self.admin.forget_connections();
    }
}

impl Deref for TestServer {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.admin
    }
}
