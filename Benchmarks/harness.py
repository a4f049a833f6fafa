"""What the benchmarks share: running programs and rooms, and printing figures."""
import contextlib
import json
import os
import pathlib
import secrets
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping

Command = list[str]
Environment = dict[str, str]


def output_of(command: Command, text: str = "", environment: Environment | None = None) -> str:
    return subprocess.run(command, input=text, text=True, check=True, timeout=900,
                          stdout=subprocess.PIPE, env=environment).stdout


def wait_until(what: str, is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not is_done():
        if time.monotonic() > deadline:
            raise SystemExit(f"{what} did not start.")
        time.sleep(0.02)


def wait_for_quiet() -> None:
    """Waits until the machine is nearly idle, so that no program pays for the last one's work."""
    def idle() -> int:
        return int(pathlib.Path("/proc/stat").read_text().split()[4])

    ticks = os.sysconf("SC_CLK_TCK") * (os.cpu_count() or 1)
    for _ in range(150):
        before = idle()
        time.sleep(0.2)
        if idle() - before > 0.8 * 0.2 * ticks:
            return


@contextlib.contextmanager
def running(command: Command, environment: Environment | None = None) -> Iterator[int]:
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL, env=environment)
    try:
        yield process.pid
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def room(folder: pathlib.Path, port: int, password: str, database: str | None = None,
         replicas: int = 1) -> Iterator[tuple[int, Environment]]:
    """Runs `gear up`. Gives its process id, and an environment that is signed in as admin."""
    configuration = folder / "client.json"
    configuration.unlink(missing_ok=True)
    environment = {name: text for name, text in os.environ.items() if not name.startswith("GEAR_")}
    environment.update(GEAR_CONFIG=str(configuration), GEAR_ADMIN_PASSWORD=password,
                       XDG_STATE_HOME=str(folder))
    command = ["gear", "up", "--data", str(folder), "--port", str(port),
               "--replicas", f"inventory={replicas}"]
    if database:
        command += ["--database", database]
        environment["GEAR_SCHEMA_PREFIX"] = "b" + secrets.token_hex(6)
    with running(command, environment) as pid:
        wait_until("The room", configuration.exists)
        signed_in = json.loads(output_of(["gear", "login", "--json"], password, environment))
        yield pid, {**environment, "GEAR_TOKEN": signed_in["token"]}


def report(figures: Mapping[str, float], details: Mapping[str, object], as_json: bool) -> None:
    print(json.dumps({**figures, **details}) if as_json
          else "\n".join(f"{name:28}{value}" for name, value in figures.items()))
