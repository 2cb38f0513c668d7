//! The README's walk-through, run as it is written. It needs a POSIX shell and curl.

use crate::support::*;

const README: &str = include_str!("../../README.md");

#[tokio::test]
async fn the_walk_through_reaches_a_finished_turn() {
    let section = README.split_once("## A first turn").unwrap().1;
    let script = section.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    let (serve, script) = script.split_once('\n').unwrap();
    assert!(serve.starts_with("cargo run --release -- serve --admin-token secret"), "{serve}");

    let server = TestServer::with(|builder| builder.admin_token("secret")).await;
    let mut shell = tokio::process::Command::new("sh");
    shell.args(["-ec", &script.replace("http://127.0.0.1:6923", &server.url)]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = shell.output().await.unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));

    let replies: Vec<Value> = serde_json::Deserializer::from_str(&printed).into_iter().map(Result::unwrap).collect();
    let [entry, red_ready, blue_ready, events] = &replies[..] else { panic!("{printed}") };
    assert_eq!((&entry["final_tick"], &red_ready["tick"], &blue_ready["tick"]), (&json!(1), &json!(1), &json!(2)));
    assert_eq!(
        (&events["events"][0]["kind"], &events["events"][0]["version"]),
        (&json!("order_completed"), &entry["version"])
    );
}
