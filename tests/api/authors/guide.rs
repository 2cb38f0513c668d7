//! The code in `docs/authors.md` is code that is compiled and tested here.

#[expect(dead_code, reason = "its `main` is for the reader's binary")]
#[path = "guide_main.rs"]
mod main;

#[test]
fn the_guides_rust_is_what_is_compiled() {
    let blocks = include_str!("../../../docs/authors.md").split("```rust\n").skip(1);
    let blocks: Vec<_> = blocks.map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(blocks.join("\n"), include_str!("guide_main.rs"));
}
