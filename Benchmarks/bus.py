"""Measures the bus beside libzmq, NATS and gRPC. `scripts/bench bus` builds the programs."""
import argparse
import contextlib
import os
import pathlib
import secrets
import socket
import statistics
import tempfile
import time

from harness import Command, output_of, report, room, running, wait_until

ROOM_PORT, PEER_PORT = 7600, 7620
IDLE_SECONDS = 10
Figures = dict[str, dict[str, float]]

# The servers to start, in order, and the caller.
SYSTEMS: dict[str, tuple[list[Command], Command]] = {
    "floor": ([["floor", f"tcp://127.0.0.1:{PEER_PORT}"]],
              ["floor", f"tcp://127.0.0.1:{PEER_PORT}"]),
    "nats": ([["nats-server", "-a", "127.0.0.1", "-p", str(PEER_PORT)],
              ["nats", f"nats://127.0.0.1:{PEER_PORT}"]],
             ["nats", f"nats://127.0.0.1:{PEER_PORT}"]),
    "grpc": ([["grpc", f"127.0.0.1:{PEER_PORT}"]], ["grpc", f"127.0.0.1:{PEER_PORT}"]),
    "gearbus": ([["gearbus-echo"]], ["gearbus-echo", "echo"]),
    "gearbusTyped": ([["gearbus-echo"]], ["gearbus-echo", "typed"]),
    "gearbusPooled": ([["gearbus-echo"]], ["gearbus-echo", "pooled"]),
}


def peer_listens() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", PEER_PORT)) == 0


def measure(system: str, in_flight: int, seconds: float, is_pinned: bool) -> tuple[float, float]:
    """Calls a second, and the median latency in microseconds, on freshly started servers."""
    servers, caller = SYSTEMS[system]
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if is_pinned else []
    with contextlib.ExitStack() as stack:
        for server in servers:
            stack.enter_context(running(pin + server))
            wait_until(server[0], peer_listens)
        time.sleep(0.2)
        rate, median = output_of(pin + caller + [str(in_flight), str(seconds)]).split()
    return float(rate), float(median)


def compare(runs: int, seconds: float) -> Figures:
    samples: dict[str, dict[str, list[float]]] = {
        system: {"callsPerSecond": [], "p50Microseconds": []} for system in SYSTEMS}
    for _ in range(runs):
        for system, found in samples.items():
            found["callsPerSecond"].append(measure(system, 64, seconds, False)[0])
        for system, found in samples.items():
            found["p50Microseconds"].append(measure(system, 1, seconds / 2, True)[1])
    return {system: {name: round(statistics.median(values), 1) for name, values in found.items()}
            for system, found in samples.items()}


def idle_cost(supervisor: int) -> dict[str, float]:
    """The worst memory and processor use among the room's services while nobody calls."""
    services = [pathlib.Path("/proc", child)
                for child in output_of(["pgrep", "-P", str(supervisor)]).split()]

    def busy_seconds(service: pathlib.Path) -> float:
        fields = (service / "stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = [busy_seconds(service) for service in services]
    time.sleep(IDLE_SECONDS)
    busiest = max(busy_seconds(service) - start for service, start in zip(services, before))
    pages = max(int((service / "statm").read_text().split()[1]) for service in services)
    return {"idleMegabytes": round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, 1),
            "idleCpuPercent": round(100 * busiest / IDLE_SECONDS, 2)}


def gear_call_milliseconds() -> float:
    spans = []
    for _ in range(21):
        start = time.monotonic()
        output_of(["gear", "call", "inventory.listRooms"])
        spans.append(time.monotonic() - start)
    return round(1000 * statistics.median(spans), 1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench bus")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=2)
    options = parser.parse_args()
    if peer_listens():
        raise SystemExit(f"Port {PEER_PORT} is in use.")

    with tempfile.TemporaryDirectory() as folder:
        with room(pathlib.Path(folder), ROOM_PORT, secrets.token_hex(12)) as (pid, environment):
            os.environ.clear()
            os.environ.update(environment)
            result = {"gearCallMilliseconds": gear_call_milliseconds(), **idle_cost(pid)}
            output_of(["gear", "service", "add", "echo"])
            os.environ.update(GEAR_DATA=f"{folder}/echo",
                              GEAR_LISTEN=f"tcp://127.0.0.1:{PEER_PORT}")
            figures = compare(options.runs, options.seconds)

    def ratio(name: str, other: str) -> float:
        return round(figures["gearbus"][name] / figures[other][name], 2)

    result = {"vsNats": ratio("callsPerSecond", "nats"), "vsGrpc": ratio("callsPerSecond", "grpc"),
              "p50VsFloor": ratio("p50Microseconds", "floor"),
              "typedCallsPerSecond": round(figures["gearbusTyped"]["callsPerSecond"]), **result}
    print(f"{'':14}{'calls/s, 64 in flight':>22}{'p50 µs, one core':>18}")
    for system, found in figures.items():
        print(f"{system:14}{found['callsPerSecond']:22,.0f}{found['p50Microseconds']:18.1f}")
    report(result, {"systems": figures}, options.json)


if __name__ == "__main__":
    main()
