"""A server of the tests' own, on a free loopback port."""

import json
import os
import subprocess
import urllib.request
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
ADMIN_TOKEN = "the-admin-token-of-the-sdk-tests"


def example(name: str) -> Any:
    return json.loads((ROOT / "examples" / name).read_text())


def call(url: str, token: str, method: str = "GET", body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Authorization": f"Bearer {token}"}, method=method)
    with urllib.request.urlopen(request, timeout=120) as reply:
        return json.loads(reply.read() or "null")


class Server:
    def __init__(self, folder: Path, *flags: str) -> None:
        self.folder, self.flags = folder, flags
        self.start()

    def start(self) -> None:
        binary = os.environ.get("ORDERTICK_BIN", ROOT / "target/debug/ordertick")
        command = [binary, "serve", "--listen", "127.0.0.1:0", "--admin-token", ADMIN_TOKEN, *self.flags]
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=log, text=True)
        assert self.process.stdout
        line = self.process.stdout.readline()
        assert line.startswith("listening on "), self.log()
        self.url = line.split()[-1]

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def log(self) -> str:
        return (self.folder / "server.log").read_text()

    def create_game(self, game: object) -> Any:
        return call(f"{self.url}/v1/games", ADMIN_TOKEN, "POST", game)
