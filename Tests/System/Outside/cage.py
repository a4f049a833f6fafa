"""A small stocked room, and what scenarios do in it through the API."""
import datetime
import subprocess
import zoneinfo

from room import PASSWORD, Caller

ZONE = zoneinfo.ZoneInfo("America/Chicago")


def local(**offset):
    return (datetime.datetime.now(ZONE) + datetime.timedelta(**offset)).strftime("%Y-%m-%dT%H:%M")


def stocked(cameras=5):
    """An admin, in a room with cameras CAM-1 and on, and the borrowers S1 and S2."""
    admin = Caller()
    admin.room = admin("inventory.updateRoom", timeZone=ZONE.key, terms="The first terms.")["id"]
    admin.camera = admin(
        "inventory.createModel",
        name="Camera",
        dayRate=1000,
        tags=[f"CAM-{n + 1}" for n in range(cameras)],
    )["id"]
    admin.people = [
        admin("inventory.createPerson", name=f"Sample {name}", number=number)["id"]
        for name, number in [("Borrower A", "S1"), ("Borrower B", "S2")]
    ]
    return admin


def book(admin, person=0, quantity=1, start=0, caller=None, **line):
    return (caller or admin)(
        "inventory.createBooking",
        person=admin.people[person],
        to=local(days=start + 2),
        lines=[{"model": admin.camera, "quantity": quantity, **line}],
        **{"from": local(days=start)},
    )


def reread(admin, booking):
    return admin("inventory.listBookings", id=booking["id"])["items"][0]


def user(admin, username, role="member", person=None):
    account = admin("auth.register", username=username, password=PASSWORD, role=role)["id"]
    if person is not None:
        admin("inventory.updatePerson", id=admin.people[person], account=account)
    return account


def pdf_text(pdf):
    return " ".join(subprocess.check_output(["pdftotext", "-", "-"], input=pdf).decode().split())
