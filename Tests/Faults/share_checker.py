"""Judges the limits and the waiting list of a run, by going through its feed again. Like the
checker of the books, it shares no code with the room."""
import collections

from checker import hours


class Shelf:
    """How many of each limited model are taken in each hour, in all and by each person."""

    def __init__(self, sizes, limits):
        self.sizes, self.limits = sizes, limits
        self.taken, self.claims = collections.Counter(), {}

    def put(self, booking):
        new = collections.Counter()
        for model, _, quantity, stage in booking["pieces"]:
            for hour in hours(booking) if stage in ("held", "out") else []:
                new.update({(model, who, hour): quantity for who in (None, booking["person"])})
        self.taken.subtract(self.claims.get(booking["id"], {}))
        self.claims[booking["id"]] = new
        self.taken.update(new)

    def is_over_limit(self, booking):
        return any(
            who and self.taken[model, who, hour] > self.limits[model]
            for model, who, hour in self.claims[booking["id"]]
        )

    def could_serve(self, entry):
        model, quantity = entry["wants"]
        return all(
            self.taken[model, None, hour] + quantity <= self.sizes[model]
            and self.taken[model, entry["person"], hour] + quantity <= self.limits[model]
            for hour in hours(entry)
        )


def check_entries(told, entries, final):
    """Each entry is there once, ended as its client was told, and has no booking but its own."""
    found, held = {}, {entry["id"]: entry for entry in entries}
    for id in held.keys() ^ {entry["id"] for entry in told}:
        found.setdefault("entry lost or doubled", id)
    # An entry's notes are its own, and stay at the front of its booking's.
    made = collections.defaultdict(list)
    for booking in final:
        made[booking["notes"].split(",")[0]].append(booking["id"])
    for entry in told:
        stored = held.get(entry["id"], entry)
        if stored["booking"] != entry["booking"] or (
            not entry["booking"] and stored["status"] != entry["status"]
        ):
            found.setdefault("entry lost or doubled", (entry, stored))
    for entry in entries:
        if set(made[entry["notes"]]) - {entry["booking"]}:
            found.setdefault("entry booked twice", (entry, made[entry["notes"]]))
    return found


def check_shares(accepted, feed, final, sizes, limits, told, entries):
    """Gives each kind of fault that it finds, with a first example."""
    found = check_entries(told, entries, final)
    states = {
        (booking["id"], booking["version"]): booking
        for booking in accepted
        if booking["pieces"][0][0] in limits
    }
    by_id = {entry["id"]: entry for entry in entries}
    by_booking = {entry["booking"]: entry["id"] for entry in entries}
    # Those who wait for each model, in the order in which they joined.
    shelf, lines = Shelf(sizes, limits), collections.defaultdict(dict)
    for id, version in feed:
        if entry := by_id.get(id):
            line = lines[entry["wants"][0]]
            # One that fitted as it joined has its booking already.
            if version == 1 and entry["booking"] not in shelf.claims:
                line[id] = entry
            if version == entry["version"] and entry["status"] != "waiting":
                line.pop(id, None)
        elif booking := states.get((id, version)):
            line = lines[booking["pieces"][0][0]]
            # Whoever gets gear must find nobody ahead who could have had some. A newcomer, and a
            # booking that changes, come after the whole line.
            for other in line.values() if booking["status"] != "cancelled" else []:
                if other["id"] == by_booking.get(id):
                    break
                if shelf.could_serve(other):
                    found.setdefault("passed over", (other, booking))
            line.pop(by_booking.get(id), None)
            shelf.put(booking)
            if shelf.is_over_limit(booking):
                found.setdefault("over the limit", booking)
    for entry in entries:
        if entry["status"] == "waiting" and shelf.could_serve(entry):
            found.setdefault("left waiting", entry)
    return found
