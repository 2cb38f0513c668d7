//! Threads for long work. They give way to the async workers, so that a large turn does not delay other games' requests.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::JoinHandle;

/// Only its blocking threads are used. Those of the caller's runtime may be an application's, and keep their priority.
static POOL: LazyLock<Option<Runtime>> =
    LazyLock::new(|| Builder::new_current_thread().thread_name("long-work").on_thread_start(give_way).build().ok());

/// Like [`tokio::task::spawn_blocking`].
pub(crate) fn spawn_aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let caller = Handle::current();
    POOL.as_ref().map_or(&caller.clone(), Runtime::handle).spawn_blocking(move || {
        let _tasks_go_to_the_caller = caller.enter();
        work()
    })
}

/// On other systems this would lower the whole process.
fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
