"""Measures a draw, and sets what it gives beside first come, first served."""
import datetime
import json
import random
import statistics
import time
from typing import Any

from callers import Bus, Refused, milliseconds
from harness import wait_for_quiet

MEMBERS, WISHES, PROBES = 500, 5, 20
# The units of each camera, and how much it is wanted.
CAMERAS = {"Cinema": (15, 5), "Mirrorless": (25, 3), "Camcorder": (30, 2), "Compact": (30, 1)}
TODAY = datetime.datetime.now(datetime.timezone.utc).date()
Choice = dict[str, Any]
Wishes = dict[str, list[list[Choice]]]


def at(hours: int) -> str:
    """From the midnight in UTC that is two days ahead."""
    day = datetime.datetime.combine(TODAY + datetime.timedelta(days=2), datetime.time())
    return f"{day + datetime.timedelta(hours=hours):%Y-%m-%dT%H:%M}:00Z"


async def everything(bus: Bus, operation: str, **fields: Any) -> list[Any]:
    page = await bus(operation, limit=200, **fields)
    items = list(page["items"])
    while page["next"]:
        page = await bus(operation, limit=200, cursor=page["next"], **fields)
        items += page["items"]
    return items


async def furnish(bus: Bus, scale: int) -> tuple[list[str], list[str]]:
    """Gives the cameras, and the people in the order of their numbers."""
    await bus.load("Tag,Model,Category\n" + "".join(
        f"{name}-{unit},{name},Cameras\n"
        for name, (units, _) in CAMERAS.items() for unit in range(units * scale)))
    await bus.load("Name,Number\n" + "".join(
        f"Sample Student {number:03},S{number}\n" for number in range(MEMBERS)))
    await bus("inventory.createRule", category="Cameras", mostAtOnce=1)
    models = {each["name"]: each["id"] for each in await everything(bus, "inventory.listModels")}
    people = sorted((each["name"], each["id"])
                    for each in await everything(bus, "inventory.listPeople") if each["number"])
    return [models[name] for name in CAMERAS], [id for _, id in people]


def wishes_of(people: list[str], models: list[str], start: int) -> Wishes:
    """A wish is one camera for one or two days of a week. Its alternatives are another camera, and
    other days. The same people wish the same in every week."""
    chance, weights = random.Random(3), [weight for _, weight in CAMERAS.values()]

    def choice(model: str, day: int, days: int) -> Choice:
        return {"from": at(start + 24 * day + 10), "to": at(start + 24 * (day + days) + 9),
                "lines": [{"model": model, "quantity": 1}]}

    def wish() -> list[Choice]:
        model, days = chance.choices(models, weights)[0], chance.randint(1, 2)
        other = chance.choice([each for each in models if each != model])
        day, other_day = chance.sample(range(8 - days), 2)
        return [choice(model, day, days), choice(other, day, days), choice(model, other_day, days)]

    return {person: [wish() for _ in range(WISHES)] for person in people}


async def first_come(bus: Bus, wishes: Wishes) -> dict[str, float]:
    """Each arrival books the first choice that the room takes, of each of their wishes."""
    granted = []
    for person in random.Random(4).sample(list(wishes), len(wishes)):
        for choices in wishes[person]:
            for choice in choices:
                try:
                    await bus.send("inventory.createBooking", {"person": person, **choice})
                except Refused as refusal:
                    if refusal.args[0] != "conflict":
                        raise
                else:
                    granted.append(person)
                    break
    return {"firstComeServed": len(set(granted)), "firstComeGranted": len(granted)}


async def hold_draw(bus: Bus, models: list[str], wishes: Wishes) -> tuple[dict[str, float], Any]:
    id = (await bus("inventory.createDraw", name="Sample finals", models=models, seed="sample",
                    closesAt=at(0), **{"from": at(0), "to": at(8 * 24)}))["id"]
    for person, ranked in wishes.items():
        await bus("inventory.enterDraw", draw=id, person=person,
                  wishes=[{"choices": choices} for choices in ranked])
    await bus("inventory.closeDraw", id=id)
    figures: dict[str, float] = {}
    fields = {"id": id}
    for name in "Preview", "Confirm":
        wait_for_quiet()
        start = time.monotonic()
        reply = await bus.send(f"inventory.{name.lower()}Draw", fields, seconds=900)
        figures[f"draw{name}Seconds"] = time.monotonic() - start
        result = json.loads(reply)
        # The confirmation is refused unless it gives what the preview did.
        fields["digest"] = result["digest"]
    return {**figures, "drawServed": result["served"], "drawGranted": result["granted"]}, result


async def with_leftovers(bus: Bus, result: Any, tags: list[str]) -> dict[str, float]:
    """Times the writes after which the waiting list is looked through."""
    outcomes = [outcome for entry in result["entries"] for outcome in entry["outcomes"]]
    booked = [outcome["booking"] for outcome in outcomes if outcome["booking"]]
    wait_for_quiet()
    cancellations = [await milliseconds(bus("inventory.cancelBooking", id=id))
                     for id in random.Random(5).sample(booked, PROBES)]
    check_ins = [await milliseconds(bus("inventory.checkIn", tags=[tag])) for tag in tags]
    offered = await everything(bus, "inventory.listWaitlist", open=True)
    return {"drawWaiting": sum(outcome["waits"] for outcome in outcomes),
            "cancelWithWaitingMs": statistics.median(cancellations),
            "offersAfterCancelling": sum(each["status"] == "offered" for each in offered),
            "checkInWithWaitingMs": statistics.median(check_ins)}


async def draw(bus: Bus, scale: int) -> dict[str, float]:
    models, people = await furnish(bus, scale)
    tags = [f"{name}-{unit}" for name in CAMERAS for unit in range(PROBES // len(CAMERAS))]
    await bus.load("Tag,Borrower Number,Due\n" + "".join(
        f"{tag},S{number},{at(-1)}\n" for number, tag in enumerate(tags)))
    figures, result = await hold_draw(bus, models, wishes_of(people, models, 0))
    figures.update(await with_leftovers(bus, result, tags))
    # Two weeks later the gear is free again, and nobody waits for it.
    return {**figures, **await first_come(bus, wishes_of(people, models, 14 * 24))}
