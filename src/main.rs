//! The `ordertick` command.

use std::time::Duration;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PURGE_PERIOD: Duration = Duration::from_secs(1);

fn main() -> std::process::ExitCode {
    // Without this thread the command still works, and only holds more memory.
    let _ = std::thread::Builder::new().name("purge".to_owned()).spawn(give_back_freed_memory);
    ordertick::cli::main(ordertick::rules::builtin())
}

/// The allocator returns freed memory to the system only in the course of later allocations, so a server that falls
/// idle would stay at its peak.
fn give_back_freed_memory() {
    loop {
        std::thread::sleep(PURGE_PERIOD);
        mimalloc::collect(false);
    }
}
