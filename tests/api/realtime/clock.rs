//! A real-time game on the wall clock. Nothing here depends on how fast the machine is.

use super::*;

/// Aims by the clock that the game advertises, and waits for the input to run.
async fn play_by_the_clock(yard: &Editor) {
    let game = yard.caller.get("").await.ok();
    let aim = game["tick"].as_u64().unwrap() + game["clock"]["playout_ticks"].as_u64().unwrap();
    let receipt = aimed(yard, aim, 0, throttle(1)).await.expect(202);
    let ran =
        eventually("the input runs", async || Some(outcome(&yard.caller, &receipt).await).filter(Value::is_array));
    assert_eq!(ran.await, json!(["input_applied", receipt["tick"], [null]]));
}

#[tokio::test]
async fn an_input_aimed_by_the_advertised_clock_runs_after_a_pause_a_new_rate_and_a_restart() {
    let mut server = TestServer::start().await;
    let mut request = errands();
    // A stalled test may be late, but is never outside the window.
    request["clock"] = json!({"mode": "realtime", "tick_ms": 40, "max_late": 1000});
    let game = server.create(request).await;
    let yard = game.editor(0, "red yard");
    play_by_the_clock(&yard).await;

    let paused = game.host.patch("clock", json!({"paused": true})).await.ok();
    tokio::time::sleep(std::time::Duration::from_millis(150)).await;
    assert_eq!(game.host.get("").await.ok(), paused);
    game.host.patch("clock", json!({"paused": false})).await.ok();
    play_by_the_clock(&yard).await;

    assert_eq!(game.host.patch("clock", json!({"tick_ms": 25})).await.ok()["clock"]["tick_ms"], 25);
    play_by_the_clock(&yard).await;

    let tick = game.tick().await;
    server.restart().await;
    assert!(game.tick().await >= tick);
    play_by_the_clock(&yard).await;
}

#[tokio::test]
async fn being_ready_does_not_hurry_a_real_time_tick() {
    let server = TestServer::start().await;
    let mut request = errands();
    request["clock"] = json!({"mode": "realtime", "tick_ms": 3_600_000});
    let game = server.create(request).await;
    for (player, name) in [(0, "red yard"), (1, "blue yard")] {
        game.editor(player, name).batch(json!({"edits": [], "ready": true, "seal": true})).await.expect(202);
    }
    let form = game.host.get("").await.ok();
    assert_eq!(json!([form["tick"], form["deadline"]]), json!([1, null]));
    let clock = ["playout_ticks", "max_late", "max_early", "overruns"].map(|field| &form["clock"][field]);
    assert_eq!(json!(clock), json!([2, 4, 30, 0]));
    assert_eq!(game.advance().await["tick"], 2);
}
