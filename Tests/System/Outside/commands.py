"""What the command line does across real processes. Tests/CLI has the rest."""

import json
import re

from room import HOME, PASSWORD, SIGNATURE, eventually, gear, main, running


def accounts():
    with running(GEAR_ADMIN_PASSWORD=""):
        link = eventually(lambda: re.search(r"http\S+#\S+", (HOME / "up.log").read_text()))[0]
        assert "admin (admin)" in gear("account", "accept", link, text="a forgotten password")
        gear("account", "recover", text=PASSWORD)
        gear("login", text=PASSWORD)

        gear("account", "add", "sample.worker", "--role", "desk", text=PASSWORD)
        worker, counter = ({"XDG_STATE_HOME": str(HOME / name)} for name in ("worker", "counter"))
        gear("login", "sample.worker", text=PASSWORD, **worker)
        gear("pin", text="4821", **worker)
        gear("login", text=PASSWORD, **counter)
        gear("device", "enrol", "Counter", **counter)
        gear("switch", "sample.worker", text="4821", **counter)
        gear("export", "units", status=5, **counter)

        gear("account", "rotate-key", "--distrust-old")
        gear("export", "all", "--output", "all.xlsx")
        assert (HOME / "all.xlsx").read_bytes().startswith(b"PK")


def offline():
    (HOME / "ink.json").write_text(json.dumps(SIGNATURE))
    signed = ("--signature", "ink.json", "--offline")
    with running():
        gear("login", "admin", text=PASSWORD)
        gear(
            "model",
            "add",
            "Camera",
            "--tag",
            "C1",
            "--tag",
            "C2",
            "--tag",
            "C3",
            "--day-rate",
            "10",
        )
        gear("person", "add", "Sample Student", "--number", "S1")
        gear("book", "S1", "Camera", "--to", "+2d")
        assert "Sync once" in gear("today", "--offline", status=10)
        gear("sync")
    assert "Sample Student" in gear("today", "--offline")
    assert "Booking 1 for Sample Student: out" in gear("checkout", "1", "C1", *signed)
    assert "Queued loan" in gear("lend", "S1", "C2", "--to", "+1d", *signed)
    assert "already out" in gear("lend", "S1", "C2", "--to", "+1d", *signed, status=7)
    assert "all back" in gear("scan", "in", "--offline", text="C2\n")
    gear("checkin", "C3", "--offline")
    gear("sync", status=10)
    assert gear("queue", "list").count("waiting") == 4
    with running():
        assert "still has 4 steps" in gear("logout")
        assert "Sync once" in gear("today", "--offline", status=10)
        gear("login", "admin", text=PASSWORD)
        assert "refused 1 step" in gear("sync", status=7)
        assert "C3 is not out" in gear("queue", "list")
        gear("queue", "settle", "4")
        assert "0 steps sent" in gear("sync")
        bookings = json.loads(gear("booking", "list", "--json"))
        assert [(each["status"], each["total"]) for each in bookings] == [
            ("out", 2000),
            ("returned", 1000),
        ]


main(globals())
