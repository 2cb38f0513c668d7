//! The `ordertick` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ordertick::cli::main(ordertick::rules::builtin())
}
