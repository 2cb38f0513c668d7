//! Who sees an object, and who may edit its queue.

use crate::support::*;

/// Everything that a player can ask of an object, as problems without their IDs.
async fn refusals(player: &Caller, object: &str) -> Vec<(u16, Value)> {
    let (path, name) = (format!("objects/{object}"), json!({"order_id": 1, "version": 1}));
    let requests = [
        player.get(format!("{path}/queue")),
        player.get(format!("{path}/queue/1/1")),
        player.delete(format!("{path}/queue/1/1")),
        player.post(format!("{path}/queue?if_revision=9"), json!({"order": wait(1), "before": name})),
        player.post(format!("{path}/queue/reorder"), json!({"entries": [name]})),
        player.post(format!("{path}/allowed"), json!({"order_ids": []})),
        player.put(format!("{path}/controllers"), json!({"players": [0]})),
        player.post("edits", json!({"edits": [{"op": "set", "object": object, "orders": []}]})),
    ];
    let mut refusals = Vec::new();
    for request in requests {
        let answer = request.await;
        refusals.push((answer.status, serde_json::from_str(&answer.text.replace(object, "ID")).unwrap()));
    }
    refusals
}

#[tokio::test]
async fn a_hidden_object_is_refused_exactly_as_a_missing_one() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (red, hidden, missing) = (game.player(0), game.object("blue cart"), &uuid::Uuid::new_v4().to_string());
    game.append(1, "blue cart", wait(3)).await;
    let refused = refusals(&red, hidden).await;
    assert_eq!(refused, refusals(&red, missing).await);
    assert!(refused.iter().all(|(status, problem)| *status == 404 && problem["code"] == "unknown_object"));

    let mut problems = Vec::new();
    for id in [hidden, missing] {
        // Registering never looks at the world.
        let order_id = game.register(0, json!({"type": "follow", "params": {"target": id}})).await;
        let insert = game.editor(0, "red cart").insert(json!({"order_id": order_id}));
        problems.push([
            insert.await.problem(422, "bad_parameters"),
            red.get(format!("objects/{id}")).await.problem(404, "unknown_object"),
            red.get(format!("confirmed?objects={id}")).await.problem(404, "unknown_object"),
        ]);
    }
    assert_eq!(problems[0], problems[1]);
    assert_eq!(problems[0][0]["parameter"], "target");
    for (caller, count) in [(red, 3), (game.player(1), 4), (game.host.clone(), 4), (game.spectator.clone(), 4)] {
        assert_eq!(caller.get("objects").await.ok()["objects"].as_array().unwrap().len(), count);
    }
}

#[tokio::test]
async fn seeing_an_object_shows_neither_its_queue_nor_its_secrets() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    game.change(json!({"op": "update", "object": game.object("blue cart"), "seen_by": [0]})).await;
    for name in ["blue yard", "blue cart"] {
        game.append(1, name, wait(3)).await;
        let seen = game.editor(0, name).object().await;
        assert_eq!(
            json!([seen["owner"], seen["controllers"], seen["private"], seen["controls"]]),
            json!([1, [1], null, null])
        );
        for (status, problem) in refusals(&game.player(0), game.object(name)).await {
            assert_eq!(json!([status, problem["code"], problem["queue"]]), json!([403, "forbidden", null]));
        }
    }
    let own = game.editor(1, "blue yard").object().await;
    assert_eq!(json!([own["state"], own["private"], own["controls"]]), json!([{"level": 1}, {"timber": 40}, {}]));
}

#[tokio::test]
async fn sharing_lets_another_player_read_and_edit_until_it_ends() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let (owner, guest) = (game.editor(1, "blue cart"), game.editor(0, "blue cart"));
    let [a] = owner.fill([1]).await;
    assert_eq!(owner.share(&[0, 1, 0]).await.ok()["controllers"], json!([0, 1]));
    let [b] = guest.fill([5]).await;
    assert_eq!(guest.queue().await, owner.queue().await);
    assert_eq!(guest.object().await, owner.object().await);
    guest.share(&[]).await.problem(403, "forbidden");
    owner.share(&[2]).await.problem_naming(400, "bad_request", "players");

    game.advance().await;
    for player in [0, 1] {
        assert_eq!(name_of(&game.events_of(player).await[0]), name_of(&a));
    }
    assert_eq!(owner.share(&[]).await.ok()["controllers"], json!([1]));
    guest.delete(&b).await.problem(404, "unknown_object");
    owner.holds(&[&b]).await;
}

#[tokio::test]
async fn a_change_of_owner_clears_the_queue_the_sharing_and_the_controls() {
    let server = TestServer::start().await;
    let mut request = errands();
    request["players"].as_array_mut().unwrap().push(json!({"name": "green"}));
    let game = server.create(request).await;
    let [red, blue, green] = [0, 1, 2].map(|player| game.editor(player, "red yard"));
    let [old, _] = red.fill([5, 6]).await;
    red.share(&[2]).await.ok();
    red.edit(json!({"op": "control", "name": "throttle", "value": 9})).await.ok();

    game.change(json!({"op": "update", "object": red.object, "owner": 1})).await;
    let (object, queue) = (blue.object().await, blue.queue().await);
    assert_eq!(json!([object["controllers"], object["controls"]]), json!([[1], {}]));
    assert_eq!(json!([queue["entries"], queue["revision"]]), json!([[], 1_000_000]));
    blue.delete(&old).await.problem(404, "unknown_entry");
    for former in [red, green] {
        former.insert(json!({"order": wait(1)})).await.problem(403, "forbidden");
    }
    blue.fill([1]).await;
}
