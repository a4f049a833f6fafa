"""Measures a room in its busiest week. docs/benchmarks.md describes each figure."""
import argparse
import asyncio
import contextlib
import datetime
import json
import os
import pathlib
import random
import secrets
import statistics
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, NamedTuple

from callers import Bus, Refused, milliseconds
from draw import draw
from harness import report, room, wait_for_quiet

PORT, CROWD, PASSWORD = 7680, 500, secrets.token_hex(12)
START = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(days=1)
Figures = dict[str, float]


class Loan(NamedTuple):
    start: int
    end: int
    pin: int | None


def at(hour: int) -> str:
    return (START + datetime.timedelta(hours=hour)).strftime("%Y-%m-%dT%H:00:00Z")


def timetable(units: int, weeks: int, pinned: float, pause: int = 12) -> list[Loan]:
    """Fills each unit's weeks, so that all fit, and then shuffles them. Pauses of up to 12 hours
    leave it 86% full, and of up to 4 hours 95%."""
    chance, loans = random.Random(1), []
    for unit in range(units):
        hour = chance.randint(0, 12)
        while hour < weeks * 168:
            end = hour + chance.randint(4, 72)
            loans.append(Loan(hour, end, unit if chance.random() < pinned else None))
            hour = end + chance.randint(0, pause)
    chance.shuffle(loans)
    return loans


def as_file(name: str, loans: list[Loan]) -> str:
    return "Booking,Borrower,Model,Quantity,Tag,From,To\n" + "".join(
        f"{name} {n},Sample Student {n % 400},{name},1,{'' if pin is None else f'{name}-{pin}'},"
        f"{at(start)},{at(end)}\n" for n, (start, end, pin) in enumerate(loans))


def gear_file(prefix: str, units: int, models: int) -> str:
    return "Tag,Model,Category,Day Rate\n" + "".join(
        f"{prefix}-{n},{prefix} {n % models:05},Category {n % 20},10\n" for n in range(units))


@contextlib.asynccontextmanager
async def new_room(database: str | None) -> AsyncIterator[Bus]:
    with tempfile.TemporaryDirectory(dir=".build") as folder, \
            room(pathlib.Path(folder).resolve(), PORT, PASSWORD, database) as (_, environment):
        async with Bus(environment) as bus:
            yield bus


async def add_model(bus: Bus, name: str, units: int) -> str:
    await bus.load("Tag,Model\n" + "".join(f"{name}-{unit},{name}\n" for unit in range(units)))
    return str((await bus("inventory.listUnits", tag=f"{name}-0"))["items"][0]["model"])


async def meanwhile(work: Awaitable[object], probe: Callable[[], Awaitable[object]]) -> list[float]:
    """Repeats the probe until the work is done, and gives its times in order of size."""
    task, times = asyncio.ensure_future(work), []
    while not task.done():
        times.append(await milliseconds(probe()))
        await asyncio.sleep(0.01)
    task.result()
    return sorted(times)


async def scarcity(bus: Bus, scale: int) -> Figures:
    units = 30 * scale
    figures: Figures = {}
    person = (await bus("inventory.createPerson", name="Sample Student"))["id"]
    models = {name: await add_model(bus, name, units) for name in ("Booked", "Pinned", "Loose")}
    loans, times, refused = timetable(units, 15, 0.2), [], 0
    for start, end, pin in loans:
        line = {"model": models["Booked"], "quantity": 1,
                "tags": None if pin is None else [f"Booked-{pin}"]}
        try:
            times.append(await milliseconds(bus.send("inventory.createBooking", {
                "person": person, "from": at(start), "to": at(end), "lines": [line]})))
        except Refused:
            refused += 1
    figures.update(bookings=len(loans), refused=refused, bookingMs=statistics.median(times),
                   slowestBookingMs=max(times))
    for name, share in ("Pinned", 0.2), ("Loose", 0):
        rows = as_file(name, timetable(units, 15, share))
        figures[f"import{name}Seconds"] = await milliseconds(bus.load(rows)) / 1000
    wait_for_quiet()
    chance = random.Random(2)
    asked: dict[str, list[float]] = {"Pinned": [], "Loose": []}
    for _ in range(300):
        hour = chance.randrange(15 * 168)
        period = {"from": at(hour), "to": at(hour + chance.randint(2, 72))}
        for name, found in asked.items():
            found.append(await milliseconds(
                bus.send("inventory.availability", {"model": models[name], **period})))
    pinned, loose = (statistics.mean(found) for found in asked.values())
    figures.update(availabilityMs=pinned, availabilityP99Ms=sorted(asked["Pinned"])[296],
                   availabilityWithoutPinsMs=loose, availabilityVsNoPins=pinned / loose)
    return figures


async def brim(bus: Bus, scale: int) -> Figures:
    await add_model(bus, "Camera", 30 * scale)
    rows = as_file("Camera", timetable(30 * scale, 15, 0.2, pause=4)).encode()
    start = time.monotonic()
    errors = json.loads(await bus.send("inventory.import", {}, None, rows, 900))["errors"]
    return {"refusedAt95Percent": len(errors), "importAt95PercentSeconds": time.monotonic() - start}


async def breakage(bus: Bus, scale: int) -> Figures:
    """The bookings ahead are those of 62 weeks."""
    await add_model(bus, "Camera", 30 * scale)
    loans = timetable(30 * scale, 62, 0.2)
    await bus.load(as_file("Camera", loans))
    times = []
    for unit in range(3):
        wait_for_quiet()
        times.append(await milliseconds(
            bus("inventory.reportDamage", tag=f"Camera-{unit}", condition="broken")))
        found = (await bus("inventory.listUnits", tag=f"Camera-{unit}"))["items"][0]
        await bus("inventory.updateUnit", id=found["id"], condition="ok")
    return {"bookingsAhead": len(loans), "brokenUnitMs": statistics.median(times),
            **await calendar(bus)}


async def calendar(bus: Bus) -> Figures:
    link = (await bus("sharing.createLink", kind="calendar"))["url"]

    def fetch(**headers: str) -> tuple[float, Any]:
        start = time.monotonic()
        try:
            response = urllib.request.urlopen(urllib.request.Request(link, headers=headers))
        except urllib.error.HTTPError as error:
            response = error
        response.text = response.read().decode()
        return (time.monotonic() - start) * 1000, response

    whole, first = fetch()
    again, second = fetch(**{"If-None-Match": first.headers["ETag"]})
    soon = f"DTSTART:{START + datetime.timedelta(days=1):%Y%m%d}"
    if soon not in first.text or second.status != 304:
        raise SystemExit("The calendar lacks the coming days, or was sent again unchanged.")
    return {"calendarMs": whole, "unchangedCalendarMs": again}


async def crowd(bus: Bus, scale: int) -> Figures:
    await bus.load(gear_file("T", 20_000, 2000))
    await add_model(bus, "Camera", 30 * scale)
    await bus.load(as_file("Camera", timetable(30 * scale, 15, 0.2)))
    names = [f"student{number}" for number in range(CROWD)]
    await asyncio.gather(*(
        bus.send("auth.register", {"username": name, "password": PASSWORD}, seconds=120)
        for name in names))

    async def sign_in(name: str, key: str | None = None) -> Any:
        fields = {"username": name, "password": PASSWORD, "clientKey": key}
        return json.loads(await bus.send("auth.login", fields, token=""))

    key = (await sign_in("admin"))["clientKey"]
    start = time.monotonic()
    everybody = asyncio.gather(*map(sign_in, names), return_exceptions=True)
    await asyncio.sleep(1)
    known = await milliseconds(sign_in("admin", key))
    tokens = [each["token"] for each in await everybody if isinstance(each, dict)]
    figures = {"signedIn": len(tokens), "signInSeconds": time.monotonic() - start,
               "knownClientMs": known}

    def scan() -> Awaitable[object]:
        return bus("inventory.lookUp", code=f"T-{random.randrange(20_000)}")

    figures["idleScanMs"] = statistics.median([await milliseconds(scan()) for _ in range(100)])
    start = time.monotonic()
    browsing = asyncio.gather(*(
        bus.send("inventory.availability", {"from": at(n), "to": at(n + 48)}, token, seconds=15)
        for n, token in enumerate(tokens)), return_exceptions=True)
    scans = await meanwhile(browsing, scan)
    figures.update(browsersFailed=sum(isinstance(each, Exception) for each in browsing.result()),
                   browsingSeconds=time.monotonic() - start,
                   deskP99Ms=scans[len(scans) * 99 // 100])
    return {**figures, **await followers(bus, tokens)}


async def followers(bus: Bus, tokens: list[str]) -> Figures:
    """Each of them is shown every write, since members see the catalogue's changes."""
    async def follow(token: str, cursor: str) -> None:
        while True:
            cursor = json.loads(await bus.send(
                "inventory.changes", {"cursor": cursor, "waitMs": 20_000}, token))["next"]

    async def writes() -> float:
        times = []
        for _ in range(200):
            times.append(await milliseconds(
                bus("inventory.createModel", name=secrets.token_hex(), stock=1)))
            await asyncio.sleep(0.02)
        return statistics.mean(times)

    alone = await writes()
    cursor = (await bus("inventory.changes"))["next"]
    tasks = [asyncio.create_task(follow(token, cursor)) for token in tokens]
    await asyncio.sleep(1)
    followed = await writes()
    for task in tasks:
        if not task.cancel():
            task.result()
    return {"writeMs": alone, "followersAddMs": followed - alone}


async def imports(bus: Bus, scale: int) -> Figures:
    figures = {}
    count = 6000 * scale
    people = "Name,Email,Number,Renter Type\n" + "".join(
        f"Sample Person {n},p{n}@example.edu,S{n},Year {n % 4}\n" for n in range(count))
    for name, rows in ("models", gear_file("M", count, count)), ("people", people):
        figures[f"{name}ImportSeconds"] = await milliseconds(bus.load(rows)) / 1000
    rows = gear_file("U", 50_000, 500)
    for name, is_dry in ("DryRun", True), ("Import", False):
        times = await meanwhile(
            bus.load(rows, dryRun=is_dry),
            lambda: bus("inventory.createPerson", name="Sample Student"))
        figures[f"slowestWriteDuring{name}Ms"] = times[-1]
    return figures


PARTS = {part.__name__: part for part in (scarcity, brim, breakage, crowd, imports, draw)}


async def measure(parts: list[str], scale: int, database: str | None) -> Figures:
    figures: Figures = {}
    for part in parts:
        async with new_room(database) as bus:
            exact = await PARTS[part](bus, scale)
        found = {name: round(value, 2) for name, value in exact.items()}
        print(f"{scale}x on {'PostgreSQL' if database else 'SQLite'}: {found}", file=sys.stderr)
        figures.update(found)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench week")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--rooms", nargs="+", choices=["sqlite", "postgres", "sqliteAt10x"],
                        default=["sqlite", "postgres", "sqliteAt10x"])
    options = parser.parse_args()
    runs = {}
    for name in options.rooms:
        database = os.environ["GEAR_TEST_DATABASE"] if name == "postgres" else None
        runs[name] = asyncio.run(measure(options.parts, 10 if "10x" in name else 1, database))
    print(f"{'':30}" + "".join(f"{name:>13}" for name in runs))
    first = runs[options.rooms[0]]
    for figure in first:
        print(f"{figure:30}" + "".join(f"{run[figure]:13,}" for run in runs.values()))
    if options.json:
        report(first, runs, True)


main()
