//! Accepting connections and serving them, each within its time-outs.

use std::convert::Infallible;
use std::io::{self, IoSlice, Write as _};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::Body;
use axum::response::IntoResponse as _;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt as _, StreamExt as _};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{Sleep, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::HttpSettings;
use crate::http::{self, App};
use crate::wire::{Code, Problem};

/// Room for a query that names a thousand objects.
const MAX_HEAD_BYTES: usize = 64 << 10;
const SMALL_WRITE_BYTES: usize = 2048;

/// Connections over the cap that are being told so. Beyond these, one is just closed.
const MAX_REFUSALS: usize = 256;
const REFUSAL_TIME: Duration = Duration::from_secs(2);
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The connections of a server, on all its listeners.
pub(super) struct Connections {
    pub settings: HttpSettings,
    pub tasks: TaskTracker,
    /// Asks each to finish its request and close.
    pub draining: CancellationToken,
    /// Closes those that have not.
    pub out_of_time: CancellationToken,
    places: Arc<Semaphore>,
    refusals: Arc<Semaphore>,
}

impl Connections {
    pub fn new(settings: HttpSettings, draining: CancellationToken) -> Self {
        let places = Arc::new(Semaphore::new(settings.max_connections.min(Semaphore::MAX_PERMITS)));
        let refusals = Arc::new(Semaphore::new(MAX_REFUSALS));
        Self { settings, tasks: TaskTracker::new(), draining, out_of_time: CancellationToken::new(), places, refusals }
    }

    pub async fn accept(&self, listener: TcpListener, app: &Arc<App>) -> Infallible {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => self.admit(stream, app),
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    // Usually the process is out of files, until some connection closes.
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    fn admit(&self, stream: TcpStream, app: &Arc<App>) {
        // A socket that refuses this still works.
        let _ = stream.set_nodelay(true);
        if let Ok(place) = self.places.clone().try_acquire_owned() {
            let (draining, out_of_time) = (self.draining.clone(), self.out_of_time.clone());
            let served = serve(stream, app.clone(), self.settings.clone(), draining, out_of_time);
            self.tasks.spawn(served.map(|()| drop(place)));
        } else if let Ok(place) = self.refusals.clone().try_acquire_owned() {
            tokio::spawn(async move { (timeout(REFUSAL_TIME, refuse(stream)).await, drop(place)) });
        }
    }
}

enum Ending {
    AfterThisRequest,
    Now,
}

async fn serve(
    stream: TcpStream,
    app: Arc<App>,
    settings: HttpSettings,
    draining: CancellationToken,
    out_of_time: CancellationToken,
) {
    let has_asked = AtomicBool::new(false);
    let service = service_fn(|request: hyper::Request<_>| {
        has_asked.store(true, Ordering::Relaxed);
        http::answer(&app, request.map(Body::new)).map(Ok::<_, Infallible>)
    });
    let socket = TokioIo::new(Socket { stream, write_timeout: settings.write_timeout, stalled: None });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(settings.keep_alive).max_header_size(MAX_HEAD_BYTES);
    let mut connection = pin!(builder.serve_connection(socket, service));
    let silent = async {
        sleep(settings.header_timeout).await;
        if has_asked.load(Ordering::Relaxed) {
            std::future::pending::<()>().await;
        }
    };
    // This polls each only when it is woken, and not with every request.
    let mut endings = FuturesUnordered::from_iter([
        silent.map(|()| Ending::Now).boxed(),
        draining.cancelled().map(|()| Ending::AfterThisRequest).boxed(),
        out_of_time.cancelled().map(|()| Ending::Now).boxed(),
    ]);
    loop {
        tokio::select! {
            biased;
            // Its errors are its client's doing: it went away, was too slow, or spoke something else.
            _ = &mut connection => return,
            ending = endings.next() => match ending {
                Some(Ending::AfterThisRequest) => connection.as_mut().graceful_shutdown(),
                Some(Ending::Now) | None => return,
            },
        }
    }
}

async fn refuse(stream: TcpStream) {
    let problem = || Problem::new(Code::Unavailable, "the server has too many connections").into_response();
    let service = service_fn(|_| async { Ok::<_, Infallible>(problem()) });
    let _ = http1::Builder::new()
        .keep_alive(false)
        .max_header_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

/// A socket whose writes fail once the peer has read nothing for too long.
struct Socket {
    stream: TcpStream,
    write_timeout: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl Socket {
    fn watch(&mut self, context: &mut Context<'_>, write: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if write.is_ready() {
            self.stalled = None;
            return write;
        }
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(self.write_timeout))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut self.stream).poll_write(context, bytes);
        self.watch(context, write)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        // Copying a small reply together costs less than the kernel's way for several slices.
        if slices.iter().map(|slice| slice.len()).sum::<usize>() <= SMALL_WRITE_BYTES {
            let mut joined = io::Cursor::new([0; SMALL_WRITE_BYTES]);
            let size = joined.write_vectored(slices)?;
            return self.poll_write(context, &joined.get_ref()[..size]);
        }
        let write = Pin::new(&mut self.stream).poll_write_vectored(context, slices);
        self.watch(context, write)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
