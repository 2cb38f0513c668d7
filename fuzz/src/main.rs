//! libFuzzer on the target that `FUZZ_TARGET` names. See `run`.
#![no_main]

use std::sync::LazyLock;

use ordertick::fuzzing::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

fn write_seeds() {
    for (index, seed) in (TARGET.seeds)().into_iter().enumerate() {
        std::fs::write(format!("corpus/{}/seed-{index}", TARGET.name), seed).expect("the corpus folder exists");
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));
