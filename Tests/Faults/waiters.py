"""Borrowers who compete for one scarce model, under a limit and with a waiting list."""

from clients import Borrower

UNITS, LIMIT, PEOPLE = 4, 2, 4


def add_scarce_model(client, id):
    tags = [f"scarce-{unit}{id or ''}" for unit in range(UNITS)]
    model = client("inventory.createModel", room=id, name="scarce", tags=tags)["id"]
    client("inventory.createRule", model=model, mostAtOnce=LIMIT)
    people = [
        client("inventory.createPerson", room=id, name=f"Sample Rival {number}")["id"]
        for number in range(PEOPLE)
    ]
    return {"model": model, "people": people}


def entry_essence(entry):
    """What the checker needs of an entry."""
    names = ("id", "version", "person", "status", "from", "to", "notes", "booking")
    line = entry["lines"][0]
    return {**{name: entry[name] for name in names}, "wants": [line["model"], line["quantity"]]}


def booking_for(entry, version=1, status="confirmed", stage="held"):
    """The booking that the room has to have made of an entry, though no reply shows it."""
    model, quantity = entry["wants"]
    return {
        **{name: entry[name] for name in ("person", "from", "to", "notes")},
        "id": entry["booking"],
        "version": version,
        "status": status,
        "paid": 0,
        "pieces": [[model, None, quantity, stage]],
    }


class Waiter(Borrower):
    """All act for the same few people, so that they race for a person's limit as for the gear."""

    def __init__(self, ports, seed, room):
        super().__init__(ports, seed, room)
        # Its entries as it was last told of them, and the ids of those that it still waits for.
        self.entries, self.waiting = {}, []

    def hear(self, reply):
        entry = entry_essence(reply)
        if entry["id"] not in self.entries:
            self.waiting.append(entry["id"])
        self.entries[entry["id"]] = entry
        if entry["status"] != "waiting":
            self.waiting.remove(entry["id"])
        if entry["booking"]:
            self.note(booking_for(entry))
            if entry["status"] == "left":
                self.note(booking_for(entry, 2, "cancelled", "released"))
        return entry

    def look(self, id):
        return self.hear(self("inventory.listWaitlist", id=id)["items"][0])

    def catch_up(self):
        """Learns of the offers that have come since it last looked."""
        for id in list(self.waiting):
            self.look(id)

    def wish(self):
        return {
            **self.period(within=6, longest=6),
            "lines": [{"model": self.room["model"], "quantity": self.chance.randint(1, 2)}],
        }

    def step(self):
        chance = self.chance
        if len(self.open) + len(self.waiting) < chance.randint(2, 8):
            person, mark = chance.choice(self.room["people"]), f"{self.name} {self.calls}"
            if chance.random() < 0.3:
                self.write("createBooking", person=person, notes=mark, **self.wish())
            elif reply := self.ask("joinWaitlist", person=person, notes=mark, **self.wish()):
                self.hear(reply)
        elif self.open and chance.random() < 0.6:
            id = chance.choice(list(self.open))
            if chance.random() < 0.7:
                self.write("cancelBooking", id=id)
            else:
                # The mark stays in front. The rest makes it a change, even to the same wish.
                notes = f"{self.open[id]['notes'].split(',')[0]}, {self.calls}"
                self.write("changeBooking", id=id, notes=notes, **self.wish())
        elif self.waiting:
            id = chance.choice(self.waiting)
            if chance.random() < 0.2:
                self.hear(self("inventory.leaveWaitlist", id=id))
                self.answered += 1
            elif (entry := self.look(id))["status"] == "offered" and chance.random() < 0.7:
                self.write("acceptOffer", booking=entry["booking"])
