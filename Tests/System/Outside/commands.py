"""Accounts, files and sharing, at the command line."""

import json
import re

from room import HOME, PASSWORD, SIGNATURE, eventually, gear, main, running


def accounts():
    with running(GEAR_ADMIN_PASSWORD=""):
        link = eventually(lambda: re.search(r"http\S+#\S+", (HOME / "up.log").read_text()))[0]
        assert "admin (admin)" in gear("account", "accept", link, text="a forgotten password")
        gear("account", "recover", text=PASSWORD)
        gear("login", text=PASSWORD)

        gear("import", "-", text="Tag,Model,Location\nC1,Camera,A\nC2,Camera,A")
        gear("import", "-", "--class", "Film", text="Name,Student ID\nSam Sample,1\nKim Sample,2")
        shown = gear("invite", "--class", "Film", "--qr", "--print", "cards.pdf")
        assert "█" in shown and (HOME / "cards.pdf").read_bytes().startswith(b"%PDF")
        kim, sam = ({"XDG_STATE_HOME": str(HOME / name)} for name in ("kim", "sam"))
        for link, student in zip(re.findall(r"http\S+", shown), (kim, sam)):
            gear("account", "accept", link, text=PASSWORD, **student)
        gear("crew", "invite", "kim.sample", **sam)
        gear("crew", "accept", "sam.sample", **kim)
        gear("book", "Sam Sample", "Camera", "--from", "now", "--to", "+1d", **sam)
        gear("booking", "crew", "1", "Kim", "--may", "collect", **sam)
        gear("share", "booking:1", "--by", "crew", "--to", "Kim", **sam)
        assert "Booking 1" in gear("received", **kim)

        gear("account", "role", "kim.sample", "desk", "--room", "Equipment", "--until", "+90d")
        gear("login", "kim.sample", text=PASSWORD, **kim)
        gear("pin", text="4821", **kim)
        counter = {"XDG_STATE_HOME": str(HOME / "counter")}
        gear("login", text=PASSWORD, **counter)
        gear("device", "enrol", "Counter", **counter)
        gear("switch", "kim.sample", text="4821", **counter)
        gear("booking", "confirm", "1", **counter)
        gear(
            "checkout",
            "1",
            "C1",
            "--by",
            "Kim",
            "--signature",
            "-",
            text=json.dumps(SIGNATURE),
            **counter
        )
        gear("export", "units", status=5, **counter)
        gear("checkin", "C1", **counter)

        gear("account", "rotate-key", "--distrust-old")
        key = gear("key", "add", "Reader", "--scope", "read:inventory.*").strip()
        assert "C2" in gear("export", "units", GEAR_TOKEN=key)
        gear("person", "add", "Somebody", status=5, GEAR_TOKEN=key)
        gear("stocktake", "start")
        gear("stocktake", "scan", "--location", "B", text="C1\n")
        assert re.search(r"missing +C2.*\nmisplaced +C1", gear("stocktake", "finish"))
        assert "Camera" in gear("report", "use")
        gear("export", "all", "--output", "all.xlsx")
        assert "0 created, 0 updated" in gear("import", "all.xlsx")

        gear("person", "export", "Sam Sample", "--output", "request")
        assert len(list((HOME / "request").glob("agreement-*.pdf"))) == 1
        gear("person", "erase", "Sam Sample")
        assert "Erased person" in gear("booking", "show", "1")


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
