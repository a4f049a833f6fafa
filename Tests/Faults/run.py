"""Books, waits, lends and returns while the room's processes are maltreated, and then checks the
books. The seed fixes each client's choices and the faults' order, though not their timing."""

import argparse
import collections
import concurrent.futures
import json
import os
import pathlib
import random
import secrets
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import threading
import time

from checker import check
from clients import Borrower, Client, Follower, essence, furnish
from cluster import Cluster
from plants import offers, prove_the_checker, prove_the_share_checker
from share_checker import check_shares
from waiters import LIMIT, UNITS, Waiter, add_scarce_model, entry_essence


def maltreat(cluster, chance, database_control):
    """Does one fault, undoes it, and gives its kind."""
    kinds = ["kill", "kill", "kill two", "pause", "move", "cut off", "part from a registry"]
    kind = chance.choice(
        kinds + ["restart PostgreSQL"] * bool(database_control and chance.random() < 0.4)
    )
    one = chance.choice(cluster.instances + cluster.of("inventory"))
    other = chance.choice([each for each in cluster.instances if each is not one])
    span, mode = chance.uniform(0.05, 1.2), chance.choice(["fast", "immediate"])
    for each in cluster.instances:
        # One that starts while its database is away gives up, for its supervisor to try again.
        if each.process.poll() is not None:
            each.start()
    if kind == "restart PostgreSQL":
        subprocess.run([database_control, "restart", "-m", mode], check=True)
    elif kind == "pause":
        one.process.send_signal(signal.SIGSTOP)
        time.sleep(span * 1.5)
        one.process.send_signal(signal.SIGCONT)
    elif kind in ("cut off", "part from a registry"):
        cables = (
            [one.inward, *one.outward] if kind == "cut off" else (one.outward or [one.inward])[:1]
        )
        for cable in cables:
            cable.is_cut = True
        time.sleep(span * 1.5)
        for cable in cables:
            cable.mend()
    else:
        victims = [one, other] if kind == "kill two" else [one]
        for each in victims:
            each.kill()
        time.sleep(span / 3)
        if kind == "move":
            one.move()
        for each in victims:
            each.start()
    return kind


def run(cluster, options, database_control, plant=None):
    ports = [each.web for each in cluster.of("gateway")]
    admin = Client(ports, f"admin-{secrets.token_hex(4)}")
    # On PostgreSQL two rooms write side by side.
    ids = [None, admin("inventory.createRoom", name=secrets.token_hex(4))["id"]]
    rooms = [furnish(admin, id, models=2) for id in ids]
    follower = Follower(ports)
    borrowers = [
        Borrower(ports, options.seed * 1000 + n, rooms[n % 2]) for n in range(options.clients)
    ]
    scarce = [add_scarce_model(admin, id) for id in ids]
    # A room that forgets its holds would pass people over too, which is not what is planted.
    waiters = [
        Waiter(ports, options.seed * 1000 + 500 + n, scarce[n % 2])
        for n in range(0 if plant else max(4, options.clients // 2))
    ]
    borrowers += waiters
    faults, chance, over = collections.Counter(), random.Random(options.seed), threading.Event()

    def operations():
        return sum(each.answered for each in borrowers)

    def work(client):
        try:
            while not over.is_set():
                client.step()
        finally:
            over.set()

    started = time.monotonic()
    with concurrent.futures.ThreadPoolExecutor(len(borrowers) + 1) as pool:
        working = [pool.submit(work, each) for each in [follower, *borrowers]]
        try:
            while not over.is_set() and (
                faults.total() < options.faults or operations() < options.operations
            ):
                faults[maltreat(cluster, chance, database_control)] += 1
                # This spreads the operations over the faults, unless the room stalls.
                share = options.operations * faults.total() / options.faults
                patience = time.monotonic() + options.patience
                while operations() < share and time.monotonic() < patience:
                    time.sleep(0.02)
                time.sleep(chance.uniform(0, 0.1))
                if plant:
                    plant()
            for each in cluster.instances:
                if each.process.poll() is not None:
                    each.start()
        finally:
            over.set()
        for each in working:
            each.result()
    while follower.step(wait=0):
        pass
    for each in waiters:
        each.catch_up()
    books = {
        "accepted": [booking for each in borrowers for booking in each.accepted],
        "feed": follower.changes,
        "final": [
            essence(booking)
            for id in ids
            for booking in admin.all("inventory.listBookings", room=id)
        ],
        "sizes": {model: len(tags) for room in rooms for model, tags in room["tags"].items()},
    }
    books["sizes"].update({room["model"]: UNITS for room in scarce})
    shares = {
        **books,
        "limits": {room["model"]: LIMIT for room in scarce},
        "told": [entry for each in waiters for entry in each.entries.values()],
        "entries": [
            entry_essence(entry)
            for id in ids
            for entry in admin.all("inventory.listWaitlist", room=id)
        ],
    }
    return books, shares, {
        "seed": options.seed,
        "seconds": round(time.monotonic() - started),
        "faults": faults.total(),
        "operations": operations(),
        "accepted": len(books["accepted"]),
        "entries": len(shares["entries"]),
        "offers": len(offers(shares)),
        "repeats": sum(each.repeats for each in borrowers),
        "kinds": faults,
    }


def forget_holds(folder):
    """Behind the room's back, so that it believes all its gear to be free."""
    with sqlite3.connect(folder / "inventory/inventory.sqlite", timeout=60) as database:
        database.execute("DELETE FROM holds WHERE stage = 'held'")
    database.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["sqlite", "postgres"])
    for name, standard in {"seed": 1, "faults": 500, "operations": 100_000, "clients": 16}.items():
        parser.add_argument(f"--{name}", type=int, default=standard)
    parser.add_argument(
        "--patience", type=int, default=3, help="seconds for an attempt, and at most between faults"
    )
    parser.add_argument(
        "--plant", action="store_true", help="spoil SQLite's data, which has to be found"
    )
    options = parser.parse_args()
    Client.patience = options.patience
    on_postgres = options.engine == "postgres"
    settings = {
        "GEAR_DATABASE": os.environ["GEAR_TEST_DATABASE"] if on_postgres else "",
        "GEAR_SCHEMA_PREFIX": f"faults{secrets.token_hex(4)}",
    }
    folder = pathlib.Path(tempfile.mkdtemp(prefix="gearbus-faults-"))
    with Cluster(folder, settings) as cluster:
        books, shares, figures = run(
            cluster,
            options,
            on_postgres and os.environ["GEAR_TEST_PG_CTL"],
            options.plant and (lambda: forget_holds(folder)),
        )
    found, complaints = {**check(**books), **check_shares(**shares)}, cluster.complaints()
    print(json.dumps({"engine": options.engine, **figures, "found": list(found)}))
    if list(found) != ["double booking"] * options.plant or complaints:
        (folder / "record.json").write_text(json.dumps(shares))
        raise SystemExit(f"{found}\n{complaints[:10]}\nThe logs and the record are in {folder}")
    if not options.plant:
        prove_the_checker(books)
        prove_the_share_checker(shares)
    shutil.rmtree(folder)


main()
