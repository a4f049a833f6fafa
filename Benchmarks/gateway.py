"""Measures a small read through the gateway beside the same on the bus, and an agreement."""
import argparse
import pathlib
import re
import secrets
import statistics
import tempfile

from harness import Environment, output_of, report, room

PORT, SECONDS = 7640, "3"


def through_gateway(script: pathlib.Path, environment: Environment) -> float:
    output = output_of([
        "wrk", "--threads", "1", "--connections", "64", "--duration", f"{SECONDS}s", "--script",
        str(script), "--header", f"Authorization: Bearer {environment['GEAR_TOKEN']}",
        f"http://127.0.0.1:{PORT + 10}/api/v1/inventory.listRooms"])
    rate = re.search(r"Requests/sec:\s+(\S+)", output)
    if rate is None or "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(f"Some requests failed:\n{output}")
    return float(rate[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, \
            room(pathlib.Path(name), PORT, secrets.token_hex()) as (_, environment):
        script = pathlib.Path(name) / "post.lua"
        script.write_text('wrk.method = "POST"\nwrk.body = "{}"\n')
        runs = [(float(output_of(["gearbus-caller", "reads", SECONDS], environment=environment)),
                 through_gateway(script, environment)) for _ in range(options.runs)]
        agreement = float(output_of(["gearbus-caller", "agreements"], environment=environment))
    report({
        "busCallsPerSecond": round(statistics.median(bus for bus, _ in runs)),
        "httpCallsPerSecond": round(statistics.median(http for _, http in runs)),
        "httpVsBus": round(statistics.median(http / bus for bus, http in runs), 2),
        "agreementMs": round(agreement, 1),
    }, {"runs": runs}, options.json)


main()
