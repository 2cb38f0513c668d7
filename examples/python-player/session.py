"""One seat in a turn game, on the generated SDK. Nothing here is particular to Minisec."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID, uuid4

import httpx
from ordertick_client import AuthenticatedClient
from ordertick_client.api.orders import register_order
from ordertick_client.api.queues import submit_edits
from ordertick_client.api.sync import sync
from ordertick_client.models import Batch, Game, GameObject, NewOrder, NewOrderParams, Problem, Queue, SetEdit
from ordertick_client.types import UNSET, Response, Unset

T = TypeVar("T")

WAIT_SECONDS = 30
GIVE_UP_SECONDS = 120


class Refused(Exception):
    """The server said no, and would say so again. Branch on `code`."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(f"{code}: {detail}")
        self.code = code


def retry(send: Callable[[], Response[T | Problem]]) -> T:
    """Sends until the server answers. A write must carry the same idempotency key each time."""
    give_up, pause = time.monotonic() + GIVE_UP_SECONDS, 0.1
    while True:
        pause = min(2 * pause, 5)
        try:
            response = send()
        except httpx.TransportError as error:
            cause = str(error)
        else:
            cause = f"status {response.status_code}"
            if response.status_code in (429, 502, 503, 504):
                pause = max(pause, float(response.headers.get("Retry-After", 0)))
            elif isinstance(response.parsed, Problem):
                raise Refused(response.parsed.code, response.parsed.detail)
            elif response.parsed is None:
                raise Refused("unexpected_reply", cause)
            else:
                return response.parsed
        if time.monotonic() > give_up:
            raise ConnectionError(f"no answer in {GIVE_UP_SECONDS} s: {cause}")
        print(f"retrying: {cause}", file=sys.stderr)
        time.sleep(pause)


class Session:
    """A player's view of the game, and its turns."""

    def __init__(self, server: str, game_id: UUID, token: str) -> None:
        self.client = AuthenticatedClient(server, token, timeout=httpx.Timeout(WAIT_SECONDS + 10))
        self.game_id = game_id
        self.objects: dict[UUID, GameObject] = {}
        self.queues: dict[UUID, Queue] = {}
        self.cursor: str | Unset = UNSET
        self.order_ids: dict[str, int] = {}

    def order_id(self, order_type: str, **params: Any) -> int:
        """An OrderID is good for the whole game, so each order is registered once."""
        name = json.dumps([order_type, params], sort_keys=True)
        if name not in self.order_ids:
            body = NewOrder(type_=order_type, params=NewOrderParams.from_dict(params))
            # Equal orders get the same OrderID, so this write is safe to repeat without a key.
            order = retry(lambda: register_order.sync_detailed(self.game_id, client=self.client, body=body))
            self.order_ids[name] = order.order_id
        return self.order_ids[name]

    def end_turn(self, tick: int, edits: list[SetEdit]) -> None:
        """Sends the turn's edits and says ready, in one request. Naming the tick keeps them out of a later turn."""
        batch, key = Batch(edits=list(edits), tick=tick, atomic=False, ready=True), str(uuid4())
        receipt = retry(
            lambda: submit_edits.sync_detailed(self.game_id, client=self.client, body=batch, idempotency_key=key)
        )
        for edit, result in zip(edits, receipt.results, strict=True):
            if not result.ok:
                print(f"edit of {edit.object_} refused: {result.code}", file=sys.stderr)

    def next_turn(self, after: int) -> Game:
        """Waits until a turn later than `after` is open, or the game is over."""
        game, more = self.sync(WAIT_SECONDS, after + 1)
        while more or not (game.status == "finished" or (game.status == "running" and game.tick > after)):
            game, more = self.sync(0 if more else WAIT_SECONDS, game.tick + 1)
        return game

    def sync(self, wait: int, until_tick: int) -> tuple[Game, bool]:
        """Applies what has changed since the last call. Also tells whether there is more to fetch."""
        delta = retry(
            lambda: sync.sync_detailed(
                self.game_id, client=self.client, cursor=self.cursor, wait=wait, until_tick=until_tick
            )
        )
        if delta.full:
            self.objects, self.queues = {}, {}
        self.objects |= {thing.id: thing for thing in delta.objects}
        self.queues |= {queue.object_: queue for queue in delta.queues}
        for gone in delta.removed_objects:
            self.objects.pop(gone, None)
        for gone in delta.removed_queues:
            self.queues.pop(gone, None)
        self.cursor = delta.cursor
        return delta.game, delta.more
