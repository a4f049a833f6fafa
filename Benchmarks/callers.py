"""A client of a room's bus that can have very many calls in flight."""
import asyncio
import itertools
import json
import pathlib
import time
from collections.abc import Awaitable
from typing import Any

import zmq
import zmq.asyncio

from harness import Environment


class Refused(Exception):
    """Its arguments are the status, and the failure's body."""


class Bus:
    """One connection to each service."""

    def __init__(self, environment: Environment) -> None:
        self.configuration = json.loads(pathlib.Path(environment["GEAR_CONFIG"]).read_text())
        self.token = environment["GEAR_TOKEN"]
        self.context = zmq.asyncio.Context()
        self.sockets: dict[str, zmq.asyncio.Socket] = {}
        self.readers: list[asyncio.Task[None]] = []
        self.waiting: dict[str, asyncio.Future[tuple[str, bytes]]] = {}
        self.ids = itertools.count()

    async def __aenter__(self) -> "Bus":
        self.connect("registry", self.configuration["registry"][0],
                     self.configuration["registryKey"])
        for service in "auth", "inventory", "sharing":
            instance = (await self("registry.resolve", service=service))["instances"][0]
            self.connect(service, instance["endpoint"], instance["publicKey"])
        return self

    async def __aexit__(self, *_: object) -> None:
        for reader in self.readers:
            reader.cancel()
        self.context.destroy(linger=0)

    def connect(self, service: str, endpoint: str, key: str) -> None:
        socket = self.sockets[service] = self.context.socket(zmq.DEALER)
        socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
        socket.curve_serverkey = key.encode()
        socket.connect(endpoint)
        self.readers.append(asyncio.create_task(self.read(socket)))

    async def read(self, socket: zmq.asyncio.Socket) -> None:
        while True:
            _, header, body, *_ = await socket.recv_multipart()
            first, *lines = header.decode().split("\n")
            reply = self.waiting.pop(next(line[4:] for line in lines if line.startswith("id: ")))
            if not reply.cancelled():
                reply.set_result((first.split()[1], body))

    async def send(self, operation: str, fields: dict[str, Any], token: str | None = None,
                   attachment: bytes | None = None, seconds: int = 30) -> bytes:
        """Gives the reply's body. It waits as a busy service asks, as the CLI and the pages do."""
        while True:
            number = str(next(self.ids))
            header = f"GEAR/1 {operation}\nid: {number}\ntimeout-ms: {seconds * 1000}"
            if token != "":
                header += f"\ntoken: {token or self.token}"
            self.waiting[number] = asyncio.get_running_loop().create_future()
            reply = self.waiting[number]
            await self.sockets[operation.split(".")[0]].send_multipart(
                [b"", header.encode(), json.dumps(fields).encode(),
                 *([attachment] if attachment else [])])
            status, body = await reply
            if status == "ok":
                return body
            failure = json.loads(body)
            if "retryAfterMs" not in failure["details"]:
                raise Refused(status, failure)
            await asyncio.sleep(failure["details"]["retryAfterMs"] / 1000)

    async def __call__(self, operation: str, **fields: Any) -> Any:
        return json.loads(await self.send(operation, fields))

    async def load(self, rows: str, **fields: Any) -> Any:
        """Imports a file, all of whose rows have to be taken."""
        report = json.loads(await self.send("inventory.import", fields, None, rows.encode(), 900))
        if report["errors"]:
            raise SystemExit(f"The import failed: {report['errors'][:3]}")
        return report


async def milliseconds(work: Awaitable[object]) -> float:
    start = time.monotonic()
    await work
    return (time.monotonic() - start) * 1000
