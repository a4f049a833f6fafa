"""Measures the inventory beside bare SQLite. `scripts/bench inventory` builds the programs."""
import argparse
import contextlib
import pathlib
import secrets
import shutil
import sqlite3
import statistics
import sys
import tempfile

from harness import Environment, output_of, report, room

MODELS, UNITS_EACH, PAST_LINES = 2000, 10, 500_000
PORTS = {"gearbus": 7600, "gearbusAt10x": 7620}
DATABASE = "inventory/inventory.sqlite"
HOUR = 3_600_000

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
      '$.period.end', strftime('%Y-%m-%dT%H:%M:%SZ', (ends - back) / 1000, 'unixepoch'))
  FROM copies AS c CROSS JOIN bookings ON bookings.id = original;
INSERT INTO holds
  SELECT c.id, position, model, unit, quantity, stage, starts - back, ends - back
  FROM copies AS c CROSS JOIN holds ON booking = original;
INSERT INTO history (sequence, room, at, action, booking)
  SELECT c.number, room, starts, 'created', c.id
  FROM copies AS c CROSS JOIN bookings ON bookings.id = c.id;
PRAGMA journal_mode = WAL;
"""


def seed(folder: pathlib.Path, password: str) -> None:
    rows = "".join(f"T-{model:04}-{unit},Model {model:04},Category {model % 40},{5 + model % 90}\n"
                   for model in range(MODELS) for unit in range(UNITS_EACH))
    with room(folder, PORTS["gearbus"], password) as (_, environment):
        output_of(["gear", "import", "-"], "Tag,Model,Category,Day Rate\n" + rows, environment)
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench inventory")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    password = secrets.token_hex(12)

    with contextlib.ExitStack() as stack:
        root = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory(dir=".build")))
        root = root.resolve()
        seed(root / "gearbus", password)
        grow_history(root / "gearbus", PAST_LINES)
        shutil.copy(root / "gearbus" / DATABASE, root / "bare.sqlite")
        shutil.copytree(root / "gearbus", root / "gearbusAt10x")
        grow_history(root / "gearbusAt10x", 10 * PAST_LINES)
        # What building left unwritten would otherwise be paid for by the first syncs.
        output_of(["sync"])
        rooms = {name: stack.enter_context(room(root / name, port, password))
                 for name, port in PORTS.items()}
        programs: dict[str, tuple[list[str], Environment | None]] = {
            "sqlite": (["bare-sqlite", str(root / "bare.sqlite")], None),
            **{name: (["gearbus-desk"], environment) for name, (_, environment) in rooms.items()}}

        # The catalogue comes first, while there are still 10,000 future lines.
        figures: dict[str, dict[str, float]] = {name: {} for name in programs}
        for job in ["catalogue", "booking", "checkout"]:
            samples: dict[str, list[float]] = {}
            for run in range(options.runs):
                for name, (command, environment) in programs.items():
                    if job != "checkout" or name != "sqlite":
                        mean = output_of(command + [job, str(run + 1)], environment=environment)
                        samples.setdefault(name, []).append(float(mean))
            for name, values in samples.items():
                figures[name][job] = round(statistics.median(values), 3)
        megabytes = max(peak_megabytes(pid) for pid, _ in rooms.values())

    print(f"{'milliseconds':14}{'catalogue':>11}{'booking':>11}{'300 units':>11}")
    for name, found in figures.items():
        print(f"{name:14}" + "".join(f"{value:11.3f}" for value in found.values()))
    bare, ours, grown = figures.values()
    report({"bookingVsSql": round(bare["booking"] / ours["booking"], 2),
            "catalogueVsSql": round(ours["catalogue"] / bare["catalogue"], 2),
            "growthAt10x": round(max(grown[job] / ours[job] for job in ours), 2),
            "millisecondsFor300Units": round(ours["checkout"], 1),
            "peakMegabytes": round(megabytes, 1)}, {"milliseconds": figures}, options.json)


if __name__ == "__main__":
    main()
