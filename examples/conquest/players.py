"""A scripted player. It has a seat's token, and so knows only what a person there would."""

import random
import time

from api import WAIT_SECONDS, Api, Json, RefusedError, UnavailableError, View
from rules import Territory, read_territories

PAUSE_SECONDS = 1
# The turn ended without us: at its deadline, or by the host.
TOO_LATE = {"tick_closed", "game_not_running", "tick_sealed"}


def play(api: Api, game: str) -> Json:
    """Plays to the end, and gives the game as it ended."""
    while True:
        try:
            view = api.view(game)
            if view.game["status"] == "finished":
                return view.game
            tick, seat = view.game["tick"], view.game["players"][view.game["you"]["player"]]
            if view.game["status"] == "running" and seat["active"] and not seat["ready"]:
                api.post(f"/v1/games/{game}/edits", {"tick": tick, "edits": decide(view), "ready": True})
            api.get(f"/v1/games/{game}/sync?cursor={view.cursor}&until_tick={tick + 1}&wait={WAIT_SECONDS}")
        except UnavailableError:
            time.sleep(PAUSE_SECONDS)
        except RefusedError as error:
            if error.code not in TOO_LATE:
                raise


def decide(view: View) -> list[Json]:
    me = view.game["you"]["player"]
    council = next(it for it in view.of_kind("council") if it["owner"] == me)
    board = {it.name: it for it in read_territories(view).values()}
    mine = [it for it in board.values() if it.owner == me]
    match view.game["phase"]:
        case "auction":
            gold = random.Random(f"{me} {view.game['tick']}").randint(0, council["private"]["gold"])
            return [set_queue(council["id"], [order("bid", gold=gold)] if gold else [])]
        case "muster":
            return [set_queue(council["id"], deployments(mine, council["private"]["reserve"], board))]
        case _:
            return [set_queue(it.id, marches(it, board)) for it in mine]


def deployments(mine: list[Territory], reserve: int, board: dict[str, Territory]) -> list[Json]:
    """Most of the reserve to the strongest front, and the rest to the next."""
    fronts = sorted((it for it in mine if enemies(it, board)), key=lambda it: -it.armies)
    shares = [reserve - reserve // 3, reserve // 3]
    return [order("deploy", to=it.id, armies=share) for it, share in zip(fronts, shares, strict=False) if share]


def marches(source: Territory, board: dict[str, Territory]) -> list[Json]:
    """Attacks every neighbour that it can outnumber, weakest first. From the rear, moves up to the front."""
    spare, targets = source.armies - 1, enemies(source, board)
    if not targets:
        fronts = [board[name] for name in source.borders if enemies(board[name], board)]
        return [order("march", to=it.id, armies=spare) for it in fronts[:1] if spare]
    forces: dict[str, int] = {}
    for target in targets:
        if spare > target.armies:
            forces[target.id] = min(spare, 2 * target.armies + 1)
            spare -= forces[target.id]
    return [order("march", to=target, armies=armies) for target, armies in forces.items()]


def enemies(territory: Territory, board: dict[str, Territory]) -> list[Territory]:
    neighbours = (board[name] for name in territory.borders)
    return sorted((it for it in neighbours if it.owner != territory.owner), key=lambda it: it.armies)


def order(order_type: str, **params: object) -> Json:
    return {"order": {"type": order_type, "params": params}}


def set_queue(object_id: str, orders: list[Json]) -> Json:
    return {"op": "set", "object": object_id, "orders": orders}
