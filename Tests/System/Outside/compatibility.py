"""Checks that what a release offered and stored still works, by the records in Tests/Compatibility.

`scripts/record-release` makes a folder of them for the present version."""

import json
import pathlib
import re
import shutil
import sqlite3
import subprocess
import tarfile

from cage import user
from room import HOME, PASSWORD, SIGNATURE, Caller, gear, main, request, running

ROOT = pathlib.Path(__file__).parents[3]
RECORDS = ROOT / "Tests/Compatibility"
CLIENT = "Messaging BusContracts BusClient Contracts Offline Client"
# For each library product, the modules whose declarations come with importing it.
EXPORTS = {
    "Messaging": "Messaging",
    "Ink": "Ink",
    "Contracts": "BusContracts Contracts",
    "Client": CLIENT,
    "HTTP": f"{CLIENT} BusHTTP HTTP",
    "ZeroMQ": "BusZeroMQ ZeroMQ",
    "ServiceHost": f"{CLIENT} BusHost ServiceHost",
    "Database": f"{CLIENT} BusHost BusDatabase Database",
}
MODULES = sorted(set(" ".join(EXPORTS.values()).split()))
LISTS = """auth.listAccounts auth.listKeys auth.listDevices inventory.listRooms inventory.listGroups
    inventory.listModels inventory.listUnits inventory.listPeople inventory.listClasses
    inventory.listBookings inventory.listEntries inventory.listRepairs inventory.listHistory
    inventory.listStockTakes inventory.listStepProblems sharing.listLinks sharing.listWebhooks
    sharing.stationery inventory.listRules inventory.listTrainingRecords inventory.listWaitlist
    inventory.listDraws inventory.listProblems""".split()


def compiler_options():
    target = json.loads(subprocess.check_output(["swiftc", "-print-target-info"]))["target"][
        "triple"
    ]
    maps = [
        word
        for path in ROOT.glob("Shared/System/*/module.modulemap")
        for word in ("-Xcc", f"-fmodule-map-file={path}")
    ]
    cache = ["-module-cache-path", ROOT / ".build/debug/ModuleCache"]
    return ["-target", target, "-I", ROOT / ".build/debug/Modules", *maps, *cache]


def swift_api():
    """A line for each public declaration and conformance."""
    (HOME / "graphs").mkdir()
    options = compiler_options()
    for module in MODULES:
        subprocess.run(
            [
                "swift-symbolgraph-extract",
                "-module-name",
                f"Gearbus{module}",
                *options,
                "-skip-synthesized-members",
                "-output-dir",
                HOME / "graphs",
            ],
            check=True,
        )
    graphs = {
        path.name.split(".")[0].split("@")[0] + path.name: json.loads(path.read_text())
        for path in (HOME / "graphs").iterdir()
    }
    paths = {
        symbol["identifier"]["precise"]: symbol["pathComponents"]
        for graph in graphs.values()
        for symbol in graph["symbols"]
    }
    lines = set()
    for graph in graphs.values():
        required = {
            each["source"] for each in graph["relationships"] if each["kind"] == "requirementOf"
        }
        for symbol in graph["symbols"]:
            words = "".join(part["spelling"] for part in symbol["declarationFragments"])
            # A caller cannot tell a convenience initializer from another.
            words = words.removeprefix("convenience ")
            mark = "requires " if symbol["identifier"]["precise"] in required else ""
            lines.add(f"{'.'.join(symbol['pathComponents'][:-1])}: {mark}{' '.join(words.split())}")
        for each in graph["relationships"]:
            protocol = each.get("targetFallback") or ".".join(paths.get(each["target"], []))
            if (
                each["kind"] == "conformsTo"
                and each["source"] in paths
                and not re.search("Metatype|Copyable|Escapable", protocol)
            ):
                lines.add(
                    f"{'.'.join(paths[each['source']])}: conforms to {protocol.split('.')[-1]}"
                )
    return lines


def check_exports():
    """Names every type through each product that has to export it. It follows `swift_api`."""
    probes = []
    for product, modules in EXPORTS.items():
        names = [
            symbol["pathComponents"][0]
            for module in modules.split()
            for symbol in json.loads((HOME / f"graphs/Gearbus{module}.symbols.json").read_text())[
                "symbols"
            ]
            if len(symbol["pathComponents"]) == 1
            and not re.search("func|var", symbol["kind"]["identifier"])
        ]
        assert names, product
        probes.append(HOME / f"Uses{product}.swift")
        probes[-1].write_text(
            f"import Gearbus{product}\n"
            + "".join(f"typealias {product}_{name} = Gearbus{product}.{name}\n" for name in names)
        )
    subprocess.run(["swiftc", "-typecheck", *compiler_options(), *probes], check=True)


def through_aliases(old, new):
    """The old declarations, with each type that has become an alias under its new name."""
    for line in new - old:
        if alias := re.fullmatch(r": typealias (\w+) = (\w+)", line):
            old = {re.sub(rf"\b{alias[1]}\b", alias[2], each) for each in old}
    return old


def parameters(line):
    """What stands before a declaration's parameters, the parameters, and what follows them."""
    depth, parts, start = 0, [], line.find("(") + 1
    head = line[:start]
    for place, character in enumerate(line.replace("->", "-~")[start:], start):
        if depth == 0 and character in ",)":
            parts, start = parts + [line[start:place].strip()], place + 1
            if character == ")":
                return head, [part for part in parts if part], line[start:]
        depth += (character in "([<") - (character in ")]>")
    return line, [], ""


def still_takes(old, new):
    """Whether every call that fitted the old declaration fits the new one."""
    (head, before, tail), (new_head, after, new_tail) = parameters(old), parameters(new)
    kept = [
        part
        for part in after
        if part in before or " = " not in part or part.split(" = ")[0] in before
    ]
    return (
        (head, tail) == (new_head, new_tail)
        and len(kept) == len(before)
        and all(now == then or now.split(" = ")[0] == then for now, then in zip(kept, before))
    )


def broken_declarations(old, new):
    old = through_aliases(old, new)
    added = new - old
    protocols = {line.split(":")[0] for line in old if ": requires " in line}
    # A new requirement breaks every conforming type, unless the protocol gives it a default.
    return sorted(
        [line for line in old - new if not any(still_takes(line, other) for other in added)]
        + [
            line
            for line in added
            if ": requires " in line
            and line.split(":")[0] in protocols
            and not any(
                other.startswith(line.replace("requires ", "").split(" {")[0]) for other in new
            )
        ]
    )


def http_api():
    """A line for each route, and each field that it takes, needs or gives."""
    document, lines = json.loads(request("GET", "/openapi.json").data), set()

    def walk(schema, place, verb):
        while "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].split("/")[-1]]
        kinds = schema.get("type", "any")
        # A request may come to allow null, and a reply may cease to.
        kind = " ".join(
            kind for kind in ([kinds] if isinstance(kinds, str) else kinds) if kind != "null"
        )
        lines.add(f"{place} {verb} {kind}")
        for name, field in schema.get("properties", {}).items():
            if name in schema.get("required", []) and verb == "takes":
                lines.add(f"{place}.{name} is needed")
            walk(field, f"{place}.{name}", verb)
        if "items" in schema:
            walk(schema["items"], f"{place}[]", verb)

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            for verb, part in [
                ("takes", operation.get("requestBody")),
                ("gives", operation["responses"].get("200")),
            ]:
                for media, content in (part or {}).get("content", {}).items():
                    lines.add(f"{method} {path} {verb} {media}")
                    if media == "application/json":
                        walk(content.get("schema", {}), f"{method} {path} ", verb)
    return lines, document


def broken_routes(old, new):
    taken = {line.split(" takes ")[0] for line in old if " takes " in line}
    return sorted(
        [line for line in old - new if not line.endswith("is needed")]
        + [
            line
            for line in new - old
            if line.endswith("is needed") and line.rsplit(".", 1)[0] in taken
        ]
    )


def commands():
    """A line for each command and each of its flags."""
    rows = re.findall(r"'([^']*)'\) echo '([^']*)'", gear("completions", "bash"))
    return {
        f"gear {start} {word}".replace("  ", " ") for start, words in rows for word in words.split()
    }


def contents(admin):
    replies = {operation: admin(operation) for operation in LISTS}
    for booking in replies["inventory.listBookings"]["items"]:
        replies[f"hand-overs of {booking['number']}"] = [
            admin("inventory.listHandOvers", id=each["id"])["items"]
            for each in admin("inventory.listHandOvers", booking=booking["id"])["items"]
        ]
    first, model = (
        replies[name]["items"][0]["id"]
        for name in ("inventory.listBookings", "inventory.listModels")
    )
    for draw in replies["inventory.listDraws"]["items"]:
        replies[f"entries of {draw['name']}"] = admin("inventory.listDrawEntries", draw=draw["id"])
    replies["agreement"] = admin.post("sharing.agreement", {"booking": first}).getheader(
        "Gearbus-Reply"
    )
    replies["photo"] = admin.post("inventory.getPhoto", {"model": model}).data.decode()
    return replies


def holds(old, new):
    """Whether all that was there still is. Later releases may add fields."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(
            name in new and holds(old[name], new[name]) for name in old
        )
    if isinstance(old, list):
        return isinstance(new, list) and len(old) == len(new) and all(map(holds, old, new))
    return old == new


def furnish(admin):
    """One of everything, with nothing that time changes."""
    account = user(admin, "member")
    model = admin(
        "inventory.createModel",
        name="Camera",
        tags=["007", "CAM-2", "CAM-3"],
        dayRate=1000,
        category="Cameras",
        custom={"Mount": "E"},
    )["id"]
    cable = admin("inventory.createModel", name="Kabel für Ton", stock=9)["id"]
    kit = admin("inventory.createModel", name="Kit", contents=[{"model": cable, "quantity": 2}])[
        "id"
    ]
    admin.post(f"inventory.addPhoto?model={model}", b"GIF89a", Content_Type="image/gif")
    person = admin(
        "inventory.createPerson", name="Sample Student 学生", number="S1", account=account
    )["id"]
    loan = admin(
        "inventory.walkUp",
        person=person,
        to=None,
        tags=["007", "CAM-2"],
        signature=SIGNATURE,
        occasion={"id": "first"},
    )["id"]
    admin(
        "inventory.checkIn",
        tags=["CAM-2"],
        damage=[{"tag": "CAM-2", "condition": "noted", "note": "Scuffed"}],
    )
    period = {"from": "2099-03-01T10:00", "to": "2099-03-03T10:00"}
    booking = admin(
        "inventory.createBooking",
        person=person,
        weeks=2,
        **period,
        lines=[{"model": model, "quantity": 1, "tags": ["CAM-2"]}, {"model": kit, "quantity": 1}],
    )["id"]
    admin("inventory.createEntry", booking=booking, kind="payment", amount=500, method="cash")
    admin("inventory.createRepair", tag="CAM-3", **period)
    admin("inventory.createClass", name="Sample class", enrol=[person])
    admin("inventory.createRule", model=cable, mostAtOnce=8, training="Sample training")
    admin("inventory.grantTraining", person=person, training="Sample training", until="2099-12-31")
    admin("inventory.joinWaitlist", person=person, **period,
          lines=[{"model": model, "quantity": 3}])
    later = {"from": "2099-06-01T10:00", "to": "2099-06-03T10:00"}
    draw = admin("inventory.createDraw", name="Sample draw", models=[cable], **later,
                 closesAt="2099-05-01T10:00")["id"]
    wish = {"choices": [{**later, "lines": [{"model": kit, "quantity": 1}]}]}
    admin("inventory.enterDraw", draw=draw, person=person, wishes=[wish])
    admin("inventory.reportProblem", booking=loan, tag="007", note="Sample problem")
    admin("inventory.scanStockTake", id=admin("inventory.startStockTake")["id"], tags=["CAM-3"])
    refused = {"tags": ["CAM-3"], "occasion": {"id": "sample", "at": "2026-01-01T10:00:00Z"}}
    assert admin.post("inventory.checkIn", refused).status == 409
    admin("auth.createKey", name="Sample key", scopes=["read:*"])
    admin(
        "auth.enrolDevice",
        room=admin("inventory.listRooms")["items"][0]["id"],
        name="Sample tablet",
    )
    admin("sharing.createLink", kind="agreement", booking=loan)
    admin("sharing.updateStationery", paper="a4")
    admin("sharing.updateSettings", publicAddress="https://cage.example.edu")


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in sorted(lines)))


def record():
    folder = RECORDS / gear("--version").split()[1]
    folder.mkdir(parents=True, exist_ok=True)
    with running():
        admin = Caller()
        furnish(admin)
        (folder / "contents.json").write_text(json.dumps(contents(admin), indent=1) + "\n")
        write(folder / "http.txt", http_api()[0])
        gear("backup", folder / "backup.tar.gz", "--data", HOME / "room")
    with tarfile.open(folder / "sqlite.tar.gz", "w:gz") as archive:
        for path in sorted((HOME / "room").glob("*/*.sqlite")):
            sqlite3.connect(path).execute(
                "VACUUM INTO ?", [str(HOME / path.name)]
            ).connection.close()
            archive.add(HOME / path.name, f"{path.stem}/{path.name}")
    write(folder / "commands.txt", commands())
    write(folder / "swift.txt", swift_api())
    record_offline()


def open_room(archive):
    shutil.rmtree(HOME / "room", ignore_errors=True)
    if archive.name == "backup.tar.gz":
        gear("restore", archive, "--data", HOME / "room")
    else:
        shutil.unpack_archive(archive, HOME / "room")
    return running()


def offline_folder():
    """Signs the CLI in, and gives the folder in which it keeps its copy and its queue."""
    gear("login", text=PASSWORD)
    gear("sync")
    return max(HOME.rglob("*.offline"), key=lambda path: path.stat().st_mtime)


def record_offline():
    """What the CLI keeps after two steps offline in the recorded room."""
    version = gear("--version").split()[1]
    (HOME / "ink.json").write_text(json.dumps(SIGNATURE))
    with open_room(RECORDS / version / "sqlite.tar.gz"):
        folder = offline_folder()
        gear("checkin", "007", "--offline")
        gear("lend", "S1", "007", "--to", "+47h", "--signature", "ink.json", "--offline")
    shutil.make_archive(RECORDS / f"{version}-offline", "gztar", folder)


def releases():
    folders = sorted(path for path in RECORDS.iterdir() if path.is_dir())
    assert folders
    return folders


def interfaces():
    with running():
        routes = http_api()[0]
    declarations, flags = swift_api(), commands()
    check_exports()
    for folder in releases():
        old = {
            name: set((folder / f"{name}.txt").read_text().splitlines())
            for name in ("swift", "http", "commands")
        }
        broken = (
            broken_declarations(old["swift"], declarations)
            + broken_routes(old["http"], routes)
            + sorted(old["commands"] - flags)
        )
        assert not broken, f"These break release {folder.name}:\n" + "\n".join(broken)
    # The comparisons themselves.
    start = {"A: init(x: Int, y: [String : Int] = [:])", "P: requires func f()"}
    assert not broken_declarations(
        start, {"A: init(x: Int, z: Int? = nil, y: [String : Int] = [:])", "P: requires func f()"}
    )
    for line in (
        "A: init(x: Int, z: Int, y: [String : Int] = [:])",
        "A: init(x: Int, y: [String : Int])",
    ):
        assert broken_declarations(start, {line, "P: requires func f()"})
    assert broken_declarations(start, start | {"P: requires func g()"})
    named, renamed = {": struct A", "A: var x: Int"}, {": struct B", "B: var x: Int"}
    assert broken_declarations(named, renamed)
    assert not broken_declarations(named, renamed | {": typealias A = B"})
    assert broken_declarations(named, {": struct B", ": typealias A = B"})
    assert broken_routes(routes, routes | {"post /api/v1/inventory.listUnits .shelf is needed"})
    assert broken_routes(
        routes, routes - {"post /api/v1/inventory.listUnits .items[].tag gives string"}
    )


def stored_data():
    for folder in releases():
        expected = json.loads((folder / "contents.json").read_text())
        for name in ("sqlite.tar.gz", "backup.tar.gz"):
            with open_room(folder / name):
                admin = Caller()
                found = contents(admin)
                # Later releases send more kinds of mail, each with words of its own.
                kinds = [text["kind"] for text in expected["sharing.stationery"]["texts"]]
                settings = found["sharing.stationery"]
                settings["texts"] = [text for text in settings["texts"] if text["kind"] in kinds]
                lost = [part for part in expected if not holds(expected[part], found.get(part))]
                assert not lost, (folder.name, name, lost, found[lost[0]])
                assert (
                    admin("inventory.checkIn", tags=["007"])["bookings"][0]["status"] == "returned"
                )


def offline_queue():
    for folder in releases():
        with open_room(folder / "sqlite.tar.gz"):
            shutil.unpack_archive(RECORDS / f"{folder.name}-offline.tar.gz", offline_folder())
            assert len(json.loads(gear("queue", "list", "--json"))) == 2
            # This builds on the old copy and on both old steps.
            (loan,) = json.loads(gear("checkin", "007", "--offline", "--json"))["bookings"]
            assert (loan["status"], loan["total"]) == ("returned", 2000), loan
            assert "3 steps sent" in gear("sync")
            first, _, _, last = Caller()("inventory.listBookings", sort="number")["items"]
            assert (first["status"], last["status"], last["total"]) == ("returned",) * 2 + (2000,)


main(globals())
