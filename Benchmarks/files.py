"""Measures an import of 100,000 rows, beside the sqlite3 shell loading the same file."""
import argparse
import json
import pathlib
import secrets
import statistics
import subprocess
import tempfile
import time

from harness import Command, Environment, output_of, report, room

ROWS, ROW_LIMIT, PORT = 100_000, 200_000, 7660


def write_rows(path: pathlib.Path, count: int) -> None:
    heading = ("Asset Tag,Model,Category,Manufacturer,Serial,Location,Purchase Date,Purchase Cost,"
               "Status,Notes\n")
    path.write_text(heading + "".join(
        f"T-{n:06},Model {n % 2000:04},Category {n % 40},Maker {n % 40},SN{n * 7919:012},"
        f"Shelf {n % 90},{n % 12 + 1}/{n % 28 + 1}/20{n % 20 + 10},"
        f"\"${1 + n % 3},{n % 1000:03}.50\",Ready to Deploy,Bought in batch {n % 50}\n"
        for n in range(count)))


def timed(command: Command, environment: Environment | None = None) -> tuple[float, str]:
    start = time.monotonic()
    output = output_of(command, environment=environment)
    return time.monotonic() - start, output


def measure(file: pathlib.Path, export_to: pathlib.Path | None) -> tuple[float, float, float]:
    """An import into an empty room: its seconds, the peak MB, and the seconds of a repeat."""
    with tempfile.TemporaryDirectory() as name, \
            room(pathlib.Path(name), PORT, secrets.token_hex()) as (pid, environment):
        seconds, output = timed(["gear", "import", str(file), "--json"], environment)
        service = int(output_of(["pgrep", "-P", str(pid), "gear-inventory"]))
        status = pathlib.Path(f"/proc/{service}/status").read_text()
        again, repeat = timed(["gear", "import", str(file), "--json"], environment)
        if (json.loads(output)["created"], json.loads(repeat)["unchanged"]) != (ROWS, ROWS):
            raise SystemExit("Not every row was imported.")
        if export_to:
            output_of(["gear", "export", "units", "--output", str(export_to)], "", environment)
    return seconds, int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6, again


def refusal_seconds(file: pathlib.Path) -> float:
    with tempfile.TemporaryDirectory() as name, \
            room(pathlib.Path(name), PORT, secrets.token_hex()) as (_, environment):
        start = time.monotonic()
        result = subprocess.run(["gear", "import", str(file)], env=environment, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        if not result.returncode or str(ROW_LIMIT) not in result.stdout:
            raise SystemExit(f"The file was not refused for its length: {result.stdout[:500]}")
        return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    runs: list[dict[str, float]] = []
    with tempfile.TemporaryDirectory() as name:
        text, workbook = pathlib.Path(name) / "gear.csv", pathlib.Path(name) / "gear.xlsx"
        too_long = pathlib.Path(name) / "long.csv"
        write_rows(text, ROWS)
        write_rows(too_long, ROW_LIMIT + 1000)
        for run in range(options.runs):
            figures = (*measure(text, None if run else workbook), *measure(workbook, None),
                       timed(["sqlite3", f"{name}/{run}.sqlite", f".import --csv {text} gear"])[0],
                       refusal_seconds(too_long))
            runs.append(dict(zip(["csvSeconds", "csvMB", "csvRepeatSeconds", "xlsxSeconds",
                                  "xlsxMB", "xlsxRepeatSeconds", "sqliteShellSeconds",
                                  "refusalSeconds"], figures)))
    report({name: round(statistics.median(run[name] for run in runs), 2) for name in runs[0]},
           {"runs": runs}, options.json)


main()
