"""Keeps a room under steady load, and checks that its memory and descriptors stay flat."""

import argparse
import concurrent.futures
import json
import os
import pathlib
import statistics
import subprocess
import tempfile
import threading
import time

from clients import Borrower, Client, Follower, furnish
from cluster import PASSWORD

PORT = 7680


def usage(supervisor):
    """Each service's own memory in MB, without mapped files, and its open descriptors."""
    figures = {}
    for pid in subprocess.check_output(["pgrep", "-P", str(supervisor)], text=True).split():
        status = dict(
            line.split(":\t", 1)
            for line in pathlib.Path(f"/proc/{pid}/status").read_text().splitlines()
        )
        figures[f"{status['Name']} {pid}"] = (
            int(status["RssAnon"].split()[0]) / 1024,
            len(os.listdir(f"/proc/{pid}/fd")),
        )
    return figures


def browse(client):
    """What a borrower does between two writes. Now and then it is from a new connection."""
    client("inventory.availability", **client.period())
    client("inventory.listBookings", sort="-number", limit=10)
    if client.chance.random() < 0.1:
        client("smoothing.smooth", strokes=[[[x, x * x % 37] for x in range(200)]])
    if client.chance.random() < 0.05:
        client.connection = client.connection.close()
    client.accepted.clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--clients", type=int, default=200)
    options, over, ports = parser.parse_args(), threading.Event(), [PORT + 10]

    def work(client):
        while not over.wait(client.chance.uniform(0, 20) if isinstance(client, Borrower) else 0):
            client.step()
            browse(client) if isinstance(client, Borrower) else client.changes.clear()

    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
        ["gear", "up", "--data", folder, "--port", str(PORT)],
        stdout=subprocess.DEVNULL,
        env={**os.environ, "GEAR_ADMIN_PASSWORD": PASSWORD},
    ) as room, concurrent.futures.ThreadPoolExecutor(options.clients + 10) as pool:
        try:
            admin = Client(ports, "admin")
            gear = furnish(admin, models=40, units=10)
            clients = [Borrower(ports, n, gear) for n in range(options.clients)] + [
                Follower(ports) for _ in range(3)
            ]
            working, samples = [pool.submit(work, client) for client in clients], []
            for _ in range(40):
                time.sleep(options.minutes * 60 / 40)
                samples.append(usage(room.pid))
            over.set()
            for each in working:
                each.result()
        finally:
            over.set()
            room.terminate()
    # The first half is for caches to fill.
    figures = {
        name.split()[0]: {
            what: [
                round(statistics.median(sample[name][index] for sample in samples[start:][:10]), 1)
                for start in (0, 10, 20, 30)
            ]
            for index, what in enumerate(("megabytes", "descriptors"))
        }
        for name in samples[0]
    }
    print(
        json.dumps(
            {
                "calls": sum(client.calls for client in clients),
                "repeats": sum(client.repeats for client in clients),
                "quarters": figures,
            }
        )
    )
    for name, figure in figures.items():
        for what, (*_, before, after) in figure.items():
            assert (
                after <= before * 1.05 + 2
            ), f"The {what} of {name} grew from {before} to {after}."


main()
