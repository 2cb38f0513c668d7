//! Registering orders: their shape, and one OrderID for equal ones.

use std::collections::BTreeSet;

use crate::support::*;

const NOWHERE: &str = "0a0b0c0d-0000-4000-8000-00000000000e";

/// A game with an order type for each parameter type, named after it, whose one parameter is `p`.
fn typed() -> Value {
    let params = [
        json!({"type": "integer", "min": -5, "max": 20}),
        json!({"type": "boolean"}),
        json!({"type": "string", "max_length": 3}),
        json!({"type": "choice", "choices": ["cart", "barge"]}),
        json!({"type": "position", "min": -9, "max": 9}),
        json!({"type": "object"}),
        json!({"type": "player"}),
        json!({"type": "quantities", "choices": ["cart", "barge"], "max": 9}),
    ];
    let mut request = errands();
    let order_type = |mut param: Value| {
        param["name"] = json!("p");
        json!({"name": param["type"], "params": [param]})
    };
    request["options"]["order_types"] = params.map(order_type).into_iter().collect();
    request
}

#[tokio::test]
async fn every_spelling_of_a_value_is_one_order() {
    let server = TestServer::start().await;
    let red = server.create(typed()).await.player(0);
    // The first spelling is the one that comes back.
    let cases = [
        ("integer", json!([12, 12.0, "12"])),
        ("integer", json!([-5, "-5"])),
        ("integer", json!([20])),
        ("boolean", json!([true])),
        ("boolean", json!([false])),
        ("string", json!(["é😀\u{0}"])),
        ("string", json!([""])),
        ("string", json!(["12"])),
        ("choice", json!(["barge"])),
        ("position", json!([{"x": 1, "y": -9, "z": 0}, {"y": "-9", "x": 1.0}, {"x": 1, "y": -9, "z": null}])),
        ("position", json!([{"x": 1, "y": -9, "z": 9}])),
        ("object", json!([NOWHERE, NOWHERE.to_uppercase()])),
        ("player", json!([1, "1"])),
        ("quantities", json!([{"cart": 2}, {"barge": 0, "cart": "2"}])),
        ("quantities", json!([{"barge": 9, "cart": 2}])),
        ("quantities", json!([{}, {"cart": 0}])),
    ];
    let mut ids = BTreeSet::new();
    for (kind, spellings) in cases {
        let register = |value: &Value| red.post("orders", json!({"type": kind, "params": {"p": value}}));
        let first = register(&spellings[0]).await.ok();
        assert_eq!(first, json!({"order_id": first["order_id"], "type": kind, "params": {"p": spellings[0]}}));
        assert!(ids.insert(first["order_id"].as_u64().unwrap()), "{first} has another order's ID");
        for spelling in spellings.as_array().unwrap() {
            assert_eq!(register(spelling).await.ok(), first);
        }
    }
}

#[tokio::test]
async fn a_bad_value_names_its_parameter() {
    let server = TestServer::start().await;
    let red = server.create(typed()).await.player(0);
    let cases = [
        ("integer", json!([-6, 21, 1.5, "twelve", true, [1], 1e300, null])),
        ("boolean", json!([1, "true", null])),
        ("string", json!(["four", 12, null])),
        ("choice", json!(["Cart", "", 0, ["cart"]])),
        ("position", json!([[1, 2], {"x": 1}, {"x": 1, "y": 10}, {"x": 1, "y": 0.5}, {"x": 1, "y": 2, "w": 3}])),
        ("object", json!(["red yard", 7, {}])),
        ("player", json!([2, -1, "red", 4_294_967_296_u64])),
        ("quantities", json!([{"raft": 1}, {"cart": -1}, {"cart": 10}, {"cart": 0.5}, ["cart"], 3])),
    ];
    for (kind, values) in cases {
        for value in values.as_array().unwrap() {
            let answer = red.post("orders", json!({"type": kind, "params": {"p": value}})).await;
            assert_eq!(answer.status, 422, "{kind} took {value}");
            assert_eq!(answer.problem(422, "bad_parameters")["parameter"], "p");
        }
    }
    for (order, parameter) in [
        (json!({"type": "boolean"}), "p"),
        (json!({"type": "boolean", "params": {"p": true, "q": 1}}), "q"),
        (json!({"type": "dance", "params": {}}), "type"),
    ] {
        assert_eq!(red.post("orders", order).await.problem(422, "bad_parameters")["parameter"], parameter);
    }
}

#[tokio::test]
async fn equal_orders_share_an_id_between_players_but_not_between_games() {
    let mut server = TestServer::start().await;
    let (game, twin) = (server.errands().await, server.errands().await);
    let short = json!({"type": "build", "params": {"design": "cart"}});
    let first = game.player(0).post("orders", short.clone()).await;
    assert_eq!(first.json["params"], json!({"design": "cart", "name": ""}));

    server.restart().await;
    let spelled_out = r#"{"params": {"name": "", "design": "cart"}, "type": "build"}"#;
    let second = game.player(1).request("POST", "orders").body(spelled_out).await;
    assert_eq!((second.status, &second.text), (200, &first.text));
    assert_eq!(first.status, 200);
    assert_eq!(game.append(1, "blue yard", short.clone()).await["order_id"], first.json["order_id"]);
    assert_ne!(twin.register(0, short).await, first.json["order_id"]);
}

#[tokio::test]
async fn an_order_id_is_good_for_any_player_who_has_it() {
    let server = TestServer::start().await;
    let game = server.errands().await;
    let order = game.player(0).post("orders", wait(4)).await.ok();
    let (id, blue) = (order["order_id"].as_u64().unwrap(), game.editor(1, "blue yard"));
    game.advance_to(3).await;

    assert_eq!(blue.caller.get(format!("orders/{id}")).await.ok(), order);
    assert_eq!(blue.insert(json!({"order_id": id})).await.expect(201)["order_id"], id);
    let lookup = blue.caller.post("orders/lookup", json!({"order_ids": [id + 1, id]})).await.ok();
    assert_eq!(lookup, json!({"orders": [order], "unknown": [id + 1]}));
    blue.caller.get(format!("orders/{}", id + 1)).await.problem(404, "unknown_order");
    blue.insert(json!({"order_id": id + 1})).await.problem(404, "unknown_order");
}

#[tokio::test]
async fn names_are_random_in_range_and_never_reused_even_after_a_restart() {
    let mut server = TestServer::start().await;
    let game = server.errands().await;
    let yard = game.editor(0, "red yard");
    let drawn = async |member, order: fn(u64) -> Value| {
        let orders: Vec<_> = (1..=200).map(|n| json!({"order": order(n)})).collect();
        let edits = json!([{"op": "set", "orders": []}, {"op": "set", "orders": orders}]);
        let receipt = yard.batch(json!({"edits": edits})).await.ok();
        serde_json::from_value::<Vec<u64>>(each(&receipt["results"][1]["entries"], member)).unwrap()
    };
    let order_ids = drawn("order_id", wait).await;
    let mut versions = drawn("version", |_| wait(1)).await;
    server.restart().await;
    versions.extend(drawn("version", |_| wait(1)).await);

    for names in [order_ids, versions] {
        assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), names.len());
        assert!(names.iter().all(|name| (1..=1 << 46).contains(name)));
        let rises = names.windows(2).filter(|pair| pair[0] < pair[1]).count();
        assert!((names.len() / 3..names.len() * 2 / 3).contains(&rises), "{rises} rises among {}", names.len());
    }
}

#[tokio::test]
async fn order_types_describe_their_parameters() {
    let server = TestServer::start().await;
    let types = server.errands().await.player(1).get("order-types").await.ok()["order_types"].take();
    assert_eq!(each(&types, "name"), json!(["wait", "build", "follow"]));
    assert_eq!(each(&types, "kinds"), json!([[], ["yard"], ["cart"]]));
    let (ticks, build) = (&types[0]["params"][0], &types[1]["params"]);
    assert_eq!(json!([ticks["type"], ticks["min"], ticks["max"]]), json!(["integer", 1, 1_000_000]));
    assert_eq!(each(build, "choices"), json!([["cart", "barge"], null]));
    assert_eq!(each(build, "max_length"), json!([null, 80]));
    assert_eq!(each(build, "default"), json!([null, ""]));
}

#[tokio::test]
async fn allowed_says_what_an_append_would() {
    let server = TestServer::with_limits(|limits| limits.max_queue_entries = 3).await;
    let game = server.errands().await;
    let cart = game.editor(0, "red cart");
    let follow = |target| json!({"type": "follow", "params": {"target": game.object(target)}});
    let build = json!({"type": "build", "params": {"design": "cart"}});
    let mut ids = vec![1];
    for order in [build, follow("blue cart"), follow("blue yard"), wait(1)] {
        ids.push(game.register(0, order).await);
    }
    let agrees = async |codes: [Option<&str>; 5], order_types: Value| {
        let allowed =
            cart.caller.post(format!("objects/{}/allowed", cart.object), json!({"order_ids": ids})).await.ok();
        assert_eq!(each(&allowed["results"], "order_id"), json!(ids));
        assert_eq!(each(&allowed["results"], "code"), json!(codes));
        assert_eq!(each(&allowed["results"], "allowed"), json!(codes.map(|code| code.is_none())));
        assert_eq!(allowed["order_types"], order_types);
        for (id, code) in ids.iter().zip(codes) {
            assert_eq!(cart.insert(json!({"order_id": id})).await.code(), code.unwrap_or_default());
        }
    };
    let [unknown, barred, unseen, full] =
        ["unknown_order", "order_not_allowed", "bad_parameters", "queue_full"].map(Some);
    agrees([unknown, barred, unseen, None, None], json!(["wait", "follow"])).await;
    game.change(json!({"op": "phase", "name": "rest", "order_types": ["wait"]})).await;
    agrees([unknown, barred, barred, barred, None], json!(["wait"])).await;
    agrees([unknown, barred, barred, barred, full], json!(["wait"])).await;
}
