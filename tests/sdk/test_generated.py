"""OpenAPI Generator's clients make a game and edit a queue, with no header set by hand."""

import os
import subprocess

import ordertick_api as sdk
import pytest

from server import ADMIN_TOKEN, ROOT, Server

MOVE = {"to": {"x": 4_000_000_000, "y": -5, "z": 0}}
SPLIT = {"ships": {"frigate": 1}}


def connect(server: Server, token: str | None) -> sdk.ApiClient:
    return sdk.ApiClient(sdk.Configuration(host=server.url, access_token=token))


def name(entry: sdk.Entry) -> sdk.EntryName:
    return sdk.EntryName(order_id=entry.order_id, version=entry.version)


def test_python(server: Server) -> None:
    clock = sdk.NewClock(sdk.TurnClock(mode="turns", turn_seconds=3600))
    players = [sdk.NewPlayer(name="red"), sdk.NewPlayer(name="blue")]
    request = sdk.NewGame(name="SDK", ruleset="minisec", seed=sdk.Seed(7), clock=clock, players=players)
    created = sdk.GamesApi(connect(server, ADMIN_TOKEN)).create_game(request)
    game, client = created.game.id, connect(server, created.players[0].token)
    orders, queues = sdk.OrdersApi(client), sdk.QueuesApi(client)
    objects = sdk.WorldApi(client).list_objects(game).objects
    fleet = next(thing.id for thing in objects if thing.kind == "fleet" and thing.owner == 0)

    move = orders.register_order(game, sdk.NewOrder(type="move", params=MOVE))
    assert orders.get_order(game, move.order_id).params == MOVE

    first = queues.insert_entry(game, fleet, sdk.NewEntry(order_id=move.order_id), idempotency_key="first")
    assert queues.insert_entry(game, fleet, sdk.NewEntry(order_id=move.order_id), idempotency_key="first") == first
    second = queues.insert_entry(game, fleet, sdk.NewEntry(order_id=move.order_id, before=name(first), repeat=True))
    assert second.repeat

    queue = queues.reorder_queue(game, fleet, sdk.Reorder(entries=[name(first), name(second)]), if_revision=2)
    assert [name(entry) for entry in queue.entries] == [name(first), name(second)]

    split = sdk.NewOrder(type="split_fleet", params=SPLIT)
    insert = sdk.InsertEdit(op="insert", object=fleet, order=split, at=sdk.Place.FRONT)
    delete = sdk.DeleteEdit(op="delete", object=fleet, entry=name(second))
    third = queues.submit_edits(game, sdk.Batch(edits=[sdk.Edit(insert), sdk.Edit(delete)])).results[0].entry
    assert third
    assert orders.get_order(game, third.order_id).params == SPLIT

    queues.delete_entry(game, fleet, first.order_id, first.version)
    assert [name(entry) for entry in queues.get_queue(game, fleet).entries] == [name(third)]
    with pytest.raises(sdk.ApiException) as refusal:
        queues.delete_entry(game, fleet, first.order_id, first.version)
    assert refusal.value.data.code == "unknown_entry"

    # A patch sends null only where it was given one.
    host = sdk.ClockApi(connect(server, created.host_token))
    assert host.update_clock(game, sdk.ClockPatch(paused=True)).clock.turn_seconds == 3600
    assert host.update_clock(game, sdk.ClockPatch(turn_seconds=None)).clock.turn_seconds is None
    assert sdk.SyncApi(client).sync(game).full
    assert b"split_fleet" in sdk.HistoryApi(connect(server, created.host_token)).get_replay(game)


def test_java(server: Server) -> None:
    program = ROOT / "tests/sdk/Walkthrough.java"
    command = ["java", "-cp", os.environ["SDK_CLASSPATH"], str(program), server.url, ADMIN_TOKEN]
    outcome = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert outcome.stdout == "done\n", outcome.stderr
