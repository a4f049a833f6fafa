"""Measures the inventory beside bare SQL. `scripts/bench inventory` builds the programs."""
import argparse
import contextlib
import json
import os
import pathlib
import secrets
import shutil
import sqlite3
import statistics
import sys
import tempfile
from typing import Any, NamedTuple

from harness import Command, Environment, output_of, report, room, wait_for_quiet

MODELS, UNITS_EACH, PAST_LINES = 2000, 10, 500_000
PORTS = {"gearbus": 7600, "gearbusAt10x": 7620}
PASSWORD = secrets.token_hex(12)
DATABASE = "inventory/inventory.sqlite"
HOUR = 3_600_000
JOBS = ["catalogue", "booking", "concurrent", "checkout"]
Figures = dict[str, float]

# Loans that really crossed the desk are copied back in time, each copy 6 hours before the last.
# The stamps within a copy's record stay those of its original.
MULTIPLY = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000;
CREATE TEMP TABLE originals AS SELECT * FROM bookings WHERE status = 'returned' AND number > 0;
CREATE TEMP TABLE copies AS
  WITH RECURSIVE rounds(n) AS (SELECT {last} UNION ALL SELECT n - 1 FROM rounds WHERE n > {first})
  SELECT id AS original, printf('bkg_00%010d%016d', 9999999 - n, number) AS id,
    -(n * 1000 + number) AS number, (n + 4) * 6 * {hour} AS back
  FROM rounds CROSS JOIN originals;
INSERT INTO bookings
  SELECT c.id, room, c.number, person, status, starts - back, ends - back, NULL, NULL, 0, 0,
    json_set(record, '$.id', c.id, '$.number', c.number,
      '$.period.start', strftime('%Y-%m-%dT%H:%M:%SZ', (starts - back) / 1000, 'unixepoch'),
      '$.period.end', strftime('%Y-%m-%dT%H:%M:%SZ', (ends - back) / 1000, 'unixepoch')), lesson
  FROM copies AS c CROSS JOIN bookings ON bookings.id = original;
INSERT INTO holds
  SELECT c.id, position, model, unit, quantity, stage, starts - back, ends - back
  FROM copies AS c CROSS JOIN holds ON booking = original;
INSERT INTO history (sequence, room, at, action, booking)
  SELECT c.number, room, starts, 'created', c.id
  FROM copies AS c CROSS JOIN bookings ON bookings.id = c.id;
PRAGMA journal_mode = WAL;
"""


def seed(environment: Environment, rooms: int = 1) -> None:
    """Divides the models among so many rooms."""
    def call(operation: str, **fields: str) -> Any:
        command = ["gear", "call", operation, json.dumps(fields)]
        return json.loads(output_of(command, "", environment))

    for number in range(1, rooms):
        call("inventory.createRoom", name=f"Room {number}")
    for number, each in enumerate(call("inventory.listRooms")["items"]):
        rows = "".join(
            f"T-{model:04}-{unit},Model {model:04},Category {model % 40},{5 + model % 90}\n"
            for model in range(number, MODELS, rooms) for unit in range(UNITS_EACH))
        output_of(["gear", "import", "-", "--room", each["id"]],
                  "Tag,Model,Category,Day Rate\n" + rows, environment)
    output_of(["gearbus-desk", "seed"], environment=environment)


def grow_history(folder: pathlib.Path, lines: int) -> None:
    with contextlib.closing(sqlite3.connect(folder / DATABASE)) as database:
        def count(condition: str) -> int:
            return int(database.execute(f"SELECT COUNT(*) FROM {condition}").fetchone()[0])

        each = count("holds WHERE stage = 'shelved' AND booking NOT LIKE 'bkg_00%'")
        rounds = count("holds WHERE stage = 'shelved'") // each
        database.executescript(MULTIPLY.format(first=rounds, last=-(-lines // each) - 1, hour=HOUR))
        print(f"{folder.name}: {count('holds'):,} lines", file=sys.stderr)


def peak_megabytes(supervisor: int) -> float:
    service = output_of(["pgrep", "-P", str(supervisor), "gear-inventory"]).strip()
    status = pathlib.Path("/proc", service, "status").read_text().splitlines()
    return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


class Program(NamedTuple):
    command: Command
    jobs: list[str]
    environment: Environment | None = None


def compare(programs: dict[str, Program], runs: int) -> dict[str, Figures]:
    """Runs them in turn, and gives each one's median milliseconds for each of its jobs."""
    # What building left unwritten would otherwise be paid for by the first syncs.
    output_of(["sync"])
    figures: dict[str, Figures] = {name: {} for name in programs}
    # The catalogue comes first, while there are still 10,000 future lines. The bare booking is
    # run again beside the concurrent ones.
    for job in JOBS:
        samples: dict[str, list[float]] = {}
        for run in range(runs):
            for name, (command, jobs, environment) in programs.items():
                if job in jobs:
                    asked = "booking" if job == "concurrent" and not environment else job
                    wait_for_quiet()
                    mean = output_of(command + [asked, str(JOBS.index(job) * runs + run + 1)],
                                     environment=environment)
                    samples.setdefault(name, []).append(float(mean))
        for name, values in samples.items():
            figures[name][job] = round(statistics.median(values), 3)
    print(f"{'milliseconds':24}" + "".join(f"{job:>11}" for job in JOBS))
    for name, found in figures.items():
        print(f"{name:24}" + "".join(f"{found.get(job, ''):>11}" for job in JOBS))
    return figures


def on_sqlite(root: pathlib.Path, runs: int) -> tuple[Figures, dict[str, Figures]]:
    with room(root / "gearbus", PORTS["gearbus"], PASSWORD) as (_, environment):
        seed(environment)
        wait_for_quiet()
    grow_history(root / "gearbus", PAST_LINES)
    shutil.copy(root / "gearbus" / DATABASE, root / "bare.sqlite")
    shutil.copytree(root / "gearbus", root / "gearbusAt10x")
    grow_history(root / "gearbusAt10x", 10 * PAST_LINES)
    with contextlib.ExitStack() as stack:
        rooms = {name: stack.enter_context(room(root / name, port, PASSWORD))
                 for name, port in PORTS.items()}
        times = compare({
            "sqlite": Program(["bare-sqlite", str(root / "bare.sqlite")], JOBS[:3]),
            **{name: Program(["gearbus-desk"], JOBS, environment)
               for name, (_, environment) in rooms.items()}}, runs)
        megabytes = max(peak_megabytes(pid) for pid, _ in rooms.values())
    bare, ours, grown = times.values()
    return {"bookingVsSql": round(bare["booking"] / ours["booking"], 2),
            "concurrentBookingVsSql": round(bare["concurrent"] / ours["concurrent"], 2),
            "catalogueVsSql": round(ours["catalogue"] / bare["catalogue"], 2),
            "growthAt10x": round(max(grown[job] / ours[job] for job in ours), 2),
            "millisecondsFor300Units": round(ours["checkout"], 1),
            "peakMegabytes": round(megabytes, 1)}, times


def on_postgres(root: pathlib.Path, runs: int) -> tuple[Figures, dict[str, Figures]]:
    url = os.environ["GEAR_TEST_DATABASE"]
    with room(root / "bare", 7700, PASSWORD, url) as (_, environment):
        seed(environment)
    schema = environment["GEAR_SCHEMA_PREFIX"] + "_inventory"
    programs = {"postgres": Program(["bare-postgres", url, schema], JOBS[1:3])}
    with contextlib.ExitStack() as stack:
        for rooms, replicas in (1, 1), (1, 3), (8, 1), (8, 3):
            name = f"rooms{rooms}Replicas{replicas}"
            _, environment = stack.enter_context(
                room(root / name, 7700 + 20 * len(programs), PASSWORD, url, replicas))
            seed(environment, rooms)
            programs[name] = Program(["gearbus-desk"], JOBS[1:3], environment)
        # As the server would have done by itself in a room that is not minutes old.
        output_of(["psql", "--quiet", url, "--command", "VACUUM ANALYZE"])
        times = compare(programs, runs)
    return {"postgresBookingVsSql":
            round(times["postgres"]["booking"] / times["rooms1Replicas1"]["booking"], 2),
            **{f"{name}PerSecond": round(1000 / found["concurrent"])
               for name, found in times.items()}}, times


def main() -> None:
    engines = {"sqlite": on_sqlite, "postgres": on_postgres}
    parser = argparse.ArgumentParser(prog="scripts/bench inventory")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--engines", nargs="+", choices=engines, default=list(engines))
    options = parser.parse_args()
    figures: Figures = {}
    times: dict[str, Figures] = {}
    for engine in options.engines:
        with tempfile.TemporaryDirectory(dir=".build") as folder:
            found, measured = engines[engine](pathlib.Path(folder).resolve(), options.runs)
        figures.update(found)
        times.update(measured)
    report(figures, {"milliseconds": times}, options.json)


if __name__ == "__main__":
    main()
