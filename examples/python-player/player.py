"""A Minisec player that builds frigates and colonises the nearest free planets."""

import argparse
import math
import os
import sys
from uuid import UUID

from ordertick_client.models import GameObject, GameResult, SetEdit, SetItem

from session import Refused, Session


def place(thing: GameObject) -> tuple[int, int, int]:
    position = thing.state["position"]
    return position["x"], position["y"], position["z"]


def nearest(thing: GameObject, others: list[GameObject]) -> GameObject:
    return min(others, key=lambda other: math.dist(place(thing), place(other)))


def plan(session: Session, me: int, claimed: dict[UUID, UUID]) -> list[SetEdit]:
    """Gives work to every idle object. This is the part to replace. `claimed` maps a fleet to its planet."""
    edits = []
    for queue in session.queues.values():
        thing = session.objects[queue.object_]
        if queue.entries or thing.owner != me:
            continue
        if thing.kind == "planet":
            orders = [session.order_id("build_fleet", ships={"frigate": 1})]
        else:
            taken = {planet for fleet, planet in claimed.items() if fleet in session.objects and fleet != thing.id}
            planets = [other for other in session.objects.values() if other.kind == "planet" and other.owner != me]
            free = [planet for planet in planets if planet.owner is None and planet.id not in taken]
            if not planets:
                continue
            target = nearest(thing, free or planets)
            claimed[thing.id] = target.id
            orders = [session.order_id("move", to=target.state["position"]), session.order_id("colonise")]
        edits.append(SetEdit(object_=thing.id, orders=[SetItem(order_id=order) for order in orders]))
    return edits


def play(session: Session) -> None:
    claimed: dict[UUID, UUID] = {}
    game = session.next_turn(after=0)
    me = game.you.player
    if me is None:
        sys.exit("error: the token is not a player's")
    while not isinstance(game.result, GameResult) and game.players[me].active:
        try:
            edits = plan(session, me, claimed)
            session.end_turn(game.tick, edits)
            print(f"turn {game.tick}: {len(edits)} edits", flush=True)
        except Refused as refusal:
            # The deadline came first: plan again from the next view.
            if refusal.code not in ("tick_closed", "game_not_running"):
                raise
        game = session.next_turn(after=game.tick)
    print(f"game over: winners {game.result.winners}" if isinstance(game.result, GameResult) else "out of the game")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="ORDERTICK_TOKEN holds the player's token.")
    parser.add_argument("game", type=UUID, help="the game's ID")
    parser.add_argument("--server", default="http://127.0.0.1:6923", help="default: %(default)s")
    arguments = parser.parse_args()
    token = os.environ.get("ORDERTICK_TOKEN") or parser.error("set ORDERTICK_TOKEN to a player's token")
    try:
        play(Session(arguments.server, arguments.game, token))
    except (Refused, ConnectionError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
