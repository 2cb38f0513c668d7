"""Creates a game of Conquest and plays it to the end. The server and referee.py must be running."""

import argparse
import secrets
import threading

import players
from api import WAIT_SECONDS, Api, Json, RefusedError, UnavailableError, add_server_flags, admin
from declaration import new_game

COLOURS = ["Red", "Blue", "Green", "Gold"]
NEWS = {"auction", "battle", "player_eliminated", "player_resigned"}


def start(api: Api, request: Json, people: int = 0) -> Json:
    """Creates a game, and puts scripted players in all but its first `people` seats."""
    created = api.post("/v1/games", request)
    for seat in created["players"][people:]:
        arguments = (Api(api.server, seat["token"]), created["game"]["id"])
        threading.Thread(target=players.play, args=arguments, daemon=True).start()
    return created


def watch(api: Api, game: str) -> None:
    """Prints the news until the game ends."""
    view = api.view(game)
    seen = 0
    while True:
        page = api.get(f"/v1/games/{game}/events?after={seen}")
        for event in page["events"]:
            seen = event["seq"]
            if event["kind"] in NEWS:
                print(f"turn {event['tick']:3}  {event['text']}", flush=True)
        if page["next"] is None:
            if view.game["status"] == "finished":
                break
            view.apply(api.get(f"/v1/games/{game}/sync?cursor={view.cursor}&wait={WAIT_SECONDS}"))
    result = view.game["result"]
    winners = " and ".join(view.game["players"][player]["name"] for player in result["winners"]) or "Nobody"
    print(f"{winners} won: {result['reason']}. Territories: {result['scores']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_server_flags(parser)
    parser.add_argument("--players", type=int, choices=range(2, len(COLOURS) + 1), default=3)
    parser.add_argument("--people", type=int, choices=range(len(COLOURS) + 1), default=0, help="seats left to you")
    parser.add_argument("--rounds", type=int, default=20, help="after which the most territories win")
    parser.add_argument("--seed", type=int, default=secrets.randbits(128), help="of the map and the dice")
    flags = parser.parse_args()
    api, request = admin(flags), new_game("Conquest", COLOURS[: flags.players], flags.seed, flags.rounds)
    try:
        created = start(api, request, flags.people)
        print(f"game {created['game']['id']}", flush=True)
        for seat in created["players"][: flags.people]:
            print(f"{seat['name']}: {api.server}/#game={created['game']['id']}&token={seat['token']}", flush=True)
        watch(api, created["game"]["id"])
    except (RefusedError, UnavailableError) as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
