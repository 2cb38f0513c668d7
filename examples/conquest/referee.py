"""Resolves the turns of every Conquest game on a server.

It keeps nothing but what the server holds, so it may be stopped at any moment, and several may run at once.
"""

import argparse
import contextlib
import logging
import time

from api import WAIT_SECONDS, Api, Json, RefusedError, UnavailableError, add_server_flags, admin
from rules import adjudicate, is_conquest

PAUSE_SECONDS = 1
# Another referee got there first, or the host has ended or deleted the game.
OVERTAKEN = {"tick_closed", "game_not_running", "unknown_game"}

log = logging.getLogger("referee")


def waiting_games(api: Api) -> list[Json]:
    """Waits until there are any. All pages are read, so that other engines' games can't crowd ours out."""
    page = api.get(f"/v1/games?status=resolving&wait={WAIT_SECONDS}")
    games: list[Json] = page["games"]
    while page["next"]:
        page = api.get(f"/v1/games?status=resolving&after={page['next']}")
        games += page["games"]
    return games


def resolve(api: Api, game: str) -> bool:
    """Says whether the game has moved on. A game that can't be resolved must not hold up the others."""
    try:
        view = api.view(game)
        if not is_conquest(view):
            return False
        if view.game["status"] == "resolving":
            # This names its tick, so however often it is sent, it runs one turn.
            api.post(f"/v1/games/{game}/resolve", {"tick": view.game["tick"], "changes": adjudicate(view)})
            log.info("%s: resolved turn %d (%s)", game, view.game["tick"], view.game["phase"])
    except RefusedError as error:
        if error.code not in OVERTAKEN:
            log.error("%s: %s", game, error)
            return False
    except UnavailableError as error:
        log.warning("%s: %s", game, error)
        return False
    except Exception:
        log.exception("%s: the rules failed", game)
        return False
    return True


def serve(api: Api) -> None:
    while True:
        try:
            moved = [resolve(api, game["id"]) for game in waiting_games(api)]
        except UnavailableError as error:
            log.warning("%s", error)
            moved = [False]
        # While a game stays on the list, `wait` does not wait.
        if moved and not any(moved):
            time.sleep(PAUSE_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_server_flags(parser)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        with contextlib.suppress(KeyboardInterrupt):
            serve(admin(parser.parse_args()))
    except RefusedError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
