"""The counter in a real browser."""

import datetime
import io
import random

from PIL import Image

from browser import chromium, expect
from cage import ZONE, book, local, pdf_text, reread, stocked, user
from room import HOME, SIGNATURE, Caller, eventually, main, running


def first_day():
    """From a new room to a signed agreement and back, with nothing but the browser."""
    (HOME / "gear.csv").write_text(
        "Sticker;Model;Day Rate\nCAM-1;Camera;45,00\nCAM-2;Camera;45,00\nTRI-1;Tripod;10,50\n"
    )
    Image.new("RGB", (2400, 1800), "grey").save(HOME / "dent.jpg")
    with running(), chromium() as device:
        desk, admin = device("tablet"), Caller()
        desk.context.add_init_script(
            """window.notes = []; const { start } = OscillatorNode.prototype;
            OscillatorNode.prototype.start = function (at) {
              notes.push(this.type); start.call(this, at); };"""
        )
        desk.sign_in()
        page = desk.page
        desk.enter({"Name of the room": "Sample cage", "Time zone": ZONE.key}, "Save and go on")
        desk.enter({"Public address": "https://cage.example.edu"}, "Save and go on")
        desk.press("Send a test message")
        desk.enter({"To": "admin@example.edu"}, "Send")
        desk.shows("mail server", ".notice")
        desk.press("Save and go on")
        page.locator("input[type=file]").set_input_files(HOME / "gear.csv")
        desk.enter({"Meaning of Sticker": "tag"})
        expect(page.locator(".live[aria-busy]")).to_have_count(0)
        desk.shows("3 new rows", ".notice")
        assert admin("inventory.listUnits")["items"] == []
        page.get_by_role("button", name="Import").click()
        desk.press("Open the desk")
        assert admin("sharing.address")["url"] == "https://cage.example.edu"

        desk.press("Check out")
        desk.press("New person")
        desk.enter({"Name": "Sample Borrower", "Number on their card": "S1"}, "Save")
        desk.last_scan("Sample Borrower")
        desk.scan("cam-1", "NOPE")
        desk.last_scan("NOPE is not known", "bad")
        assert page.evaluate("notes") == ["sine", "sine", "square"]
        # In a field, a scan is still a scan.
        page.get_by_role("combobox", name="Scan").fill("half a wor")
        desk.scan("TRI-1")
        desk.last_scan("Tripod")
        expect(page.get_by_role("combobox", name="Scan")).to_have_value("half a wor")
        desk.press("3 days")
        desk.hand_over()
        desk.shows("166.50", ".agreement")
        desk.shows("I have received the equipment", ".agreement")
        pad = page.locator("canvas.pad")
        box, pen = pad.bounding_box(), desk.context.new_cdp_session(page)
        for step, kind in enumerate(["mousePressed", "mouseMoved", "mouseMoved", "mouseReleased"]):
            pen.send(
                "Input.dispatchMouseEvent",
                {
                    "type": kind,
                    "button": "left",
                    "buttons": 1,
                    "pointerType": "pen",
                    "force": (step + 1) / 4,
                    "x": box["x"] + 40 + 30 * step,
                    "y": box["y"] + 50,
                },
            )
        for height in (0.4, 0.6):
            desk.draw(height)
        desk.press("Undo")
        expect(pad).to_have_attribute("data-smoothed", "2 of 2")
        assert desk.findings() == []
        # Neither another address, nor a reload, nor a new tab, nor turning the tablet gets past it.
        page.set_viewport_size({"width": 1180, "height": 820})
        page.goto(f"{desk.origin}/#/people")
        page.reload()
        expect(pad).to_have_attribute("data-smoothed", "2 of 2")
        other = desk.context.new_page()
        other.goto(f"{desk.origin}/#/people")
        expect(other.locator(".signing")).to_be_visible()
        expect(other.locator("nav")).to_have_count(0)
        other.close()
        desk.press("I agree and sign")
        desk.unlock("0000")
        desk.shows("That is not the code")
        desk.scan("2468")
        desk.shows("Checked out to Sample Borrower")
        text = pdf_text(desk.download("Agreement").read_bytes())
        assert "Handed over: CAM-1" in text and "166.50 USD" in text and "offline" not in text, text
        (booking,) = admin("inventory.listBookings")["items"]
        signed = admin("inventory.listHandOvers", booking=booking["id"])["items"][0]["id"]
        strokes = admin("inventory.listHandOvers", id=signed)["items"][0]["signature"]["strokes"]
        assert [point[3] for point in strokes[0]] == [0.25, 0.5, 0.75], strokes
        assert [len(stroke) for stroke in strokes] == [3, 40], strokes

        desk.open("/today")
        desk.scan("CAM-1", "TRI-1")
        desk.last_scan("all back")
        page.locator(".results li").filter(has_text="TRI-1").get_by_text("Damage").click()
        page.locator("input[type=file]").set_input_files(HOME / "dent.jpg")
        desk.draw()
        desk.enter({"What is wrong?": "Dented leg"}, "Save the note")
        desk.last_scan("Dented leg", "warn")
        unit = admin("inventory.listUnits", tag="TRI-1")["items"][0]
        photo = Image.open(
            io.BytesIO(admin.post("inventory.getUnitPhoto", {"unit": unit["id"]}).data)
        )
        assert photo.size == (1600, 1200) and photo.getchannel("R").getextrema()[1] > 220
        assert (unit["condition"], reread(admin, booking)["status"]) == ("minor-fault", "returned")


def two_desks():
    with running(), chromium() as device:
        admin = stocked(cameras=110)
        worker = user(admin, "worker", "desk")
        user(admin, "member", person=1)
        Caller("worker")("auth.setPin", pin="135790")
        admin("auth.setBadge", id=user(admin, "second", "desk"), badge="BADGE-0002-7781")
        front, back = device().sign_in().has_copy(), device().sign_in().has_copy()
        tags = [f"CAM-{n + 1}" for n in range(100)]
        booking = book(admin, quantity=99)
        back.shows("99 × Camera", ".columns")

        front.open("/settings/devices")
        front.press("Enrol this device")
        front.press("Enrol")
        front.shows("This one")
        front.open("/today")
        front.press("admin")
        front.press("worker")
        front.enter({"PIN": "135790"}, "Start work")
        front.shows("worker", ".user")
        expect(front.page.locator("[data-page=settings]")).to_have_count(0)
        front.shows("Going out")

        # Somebody else's card parks the loan, and the first card takes it up again.
        front.scan("S1", *tags[:50], "S2")
        front.shows("Parked: Sample Borrower A, 50 tags")
        front.scan("S1", *tags[50:])
        front.last_scan("Not booked, so it is added", "warn")
        front.sign("135790")
        front.shows("Checked out to Sample Borrower A")
        back.shows("Nothing more is booked to go out today")
        out = admin("inventory.listHistory", booking=booking["id"], action="out", limit=1000)[
            "items"
        ]
        assert sorted(event["tag"] for event in out) == sorted(tags)
        assert {event["account"] for event in out} == {worker}

        front.open("/today")
        front.scan("BADGE-0002-7781")
        front.shows("second", ".user")
        front.open("/in")
        front.scan(*tags)
        expect(front.page.locator(".results li.good:has(button)")).to_have_count(
            100, timeout=60_000
        )
        assert reread(admin, booking)["status"] == "returned"
        front.press("Undo")
        front.last_scan("out again", "warn")
        assert reread(admin, booking)["status"] == "out"

        requests = [book(admin, 1, start=day, caller=Caller("member")) for day in (3, 6, 9)]
        back.shows("Requests 3")
        back.press("Choose all")
        back.shows("Approve 3")
        back.page.get_by_label(f"Choose request {requests[2]['number']} of").uncheck()
        back.press("Approve 2")
        back.shows("2 requests approved")
        back.press("Decline")
        back.enter({"Why? The borrower sees this": "Exams"}, "Decline")
        back.shows("No request is waiting")
        assert [reread(admin, each)["status"] for each in requests] == [
            "confirmed",
            "confirmed",
            "declined",
        ]


def timeline():
    with running(), chromium() as device:
        admin = stocked(cameras=1000)
        admin("inventory.createModel", name="Tripod", tags=[f"TRI-{n:04}" for n in range(1000)])
        booking = book(admin, start=1, tags=["CAM-1"])
        book(admin, person=1, start=9, tags=["CAM-1"])
        desk = device().sign_in()
        desk.open("/timeline")
        page, bar = desk.page, desk.page.locator(f"[data-booking={booking['id']}]")
        day = page.locator(".scale .days div").first.bounding_box()["width"]

        def drag(part, days):
            expect(page.locator(".dragged, .live[aria-busy]")).to_have_count(0)
            part.hover()
            box = part.bounding_box()
            page.mouse.down()
            page.mouse.move(box["x"] + box["width"] / 2 + days * day, box["y"] + 9, steps=4)
            page.mouse.up()

        def shifted():
            return [
                (
                    datetime.date.fromisoformat(reread(admin, booking)[end][:10])
                    - datetime.date.fromisoformat(booking[end][:10])
                ).days
                for end in ("from", "to")
            ]

        drag(bar, 2)
        eventually(lambda: shifted() == [2, 2])
        drag(bar.locator(".handle"), 1)
        eventually(lambda: shifted() == [2, 3])
        drag(bar, 5)
        desk.shows("Sample Borrower B", ".toast.bad")
        expect(page.locator(".dragged, .live[aria-busy]")).to_have_count(0)
        bar.press("ArrowLeft")
        page.keyboard.press("Enter")
        eventually(lambda: shifted() == [1, 2])
        assert reread(admin, booking)["from"][11:16] == booking["from"][11:16]
        page.locator(".timeline").evaluate("grid => grid.scrollTo(0, grid.scrollHeight)")
        expect(page.locator(".track").last).to_have_text("TRI-0999")
        assert page.locator(".track").count() < 60


def camera():
    """Chromium on Linux has no BarcodeDetector, so the gateway reads the frames."""
    with running():
        admin = stocked()
        rows = admin("sharing.qrCode", text="CAM-3")["rows"]
        code = Image.new("L", (len(rows),) * 2)
        code.putdata([30 if module == "1" else 225 for row in rows for module in row])
        frame = Image.new("L", (640, 480), 225)
        frame.paste(
            code.resize((210, 210), Image.NEAREST).rotate(12, expand=True, fillcolor=225), (180, 90)
        )
        (HOME / "camera.y4m").write_bytes(
            b"YUV4MPEG2 W640 H480 F10:1 Ip A1:1 C420jpeg\nFRAME\n"
            + frame.tobytes()
            + b"\x80" * 153_600
        )
        user(admin, "member")
        pixels = {"Content_Type": "application/octet-stream"}
        assert (
            Caller("member").post("gateway.readCodes?width=640", frame.tobytes(), **pixels).status
            == 403
        )
        assert admin.post("gateway.readCodes?width=641", frame.tobytes(), **pixels).status == 400
        for width, height in [(1, 1), (1, 2048), (2048, 1), (7, 9), (300, 300)]:
            noise = random.Random(width).randbytes(width * height)
            assert admin.post(f"gateway.readCodes?width={width}", noise, **pixels).status == 200
        with chromium(
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={HOME / 'camera.y4m'}",
        ) as device:
            desk = device("phone").sign_in().has_copy()
            desk.open("/out")
            desk.press("Camera")
            desk.last_scan("CAM-3")
            for _ in range(3):
                desk.page.wait_for_event("response", lambda reply: "readCodes" in reply.url)
            expect(desk.page.locator(".results li")).to_have_count(1)
            desk.press("Camera")
            desk.page.evaluate("""() => { window.BarcodeDetector = class {
                static async getSupportedFormats() { return ["qr_code"]; }
                async detect() { return [{ rawValue: "CAM-4" }]; } }; }""")
            desk.press("Camera")
            desk.last_scan("CAM-4")


def offline():
    with running(), chromium() as device:
        admin = stocked()
        user(admin, "worker", "desk")
        booked, lent = book(admin), book(admin, person=1)
        admin("inventory.checkOut", id=lent["id"], tags=["CAM-5"], signature=SIGNATURE)
        desk = device()
        # This tablet's clock is three hours fast.
        desk.context.add_init_script("const real = Date.now; Date.now = () => real() + 3 * 3600e3;")
        desk.sign_in("worker").has_copy()
        page = desk.page
        eventually(lambda: page.evaluate("Boolean(navigator.serviceWorker.controller)"))

        # The room takes this one, and its answer is lost.
        def lose_answer(route):
            route.fetch()
            desk.context.set_offline(True)
            route.abort()

        desk.context.route("**/inventory.walkUp", lose_answer, times=1)
        desk.scan("S2", "CAM-4")
        desk.sign()
        desk.shows("Offline · 1 waiting", ".status")

        page.reload()
        desk.open("/today")
        desk.shows("Sample Borrower A", ".columns")
        began = datetime.datetime.now(ZONE)
        desk.has_copy().scan("S1", "CAM-1")
        desk.sign()
        for tag in ("CAM-2", "CAM-3"):
            desk.scan("S1", tag)
            desk.sign()
        desk.scan("CAM-1")
        desk.last_scan("still out to Sample Borrower A", "bad")
        desk.open("/in")
        desk.scan("CAM-5", "CAM-2")
        desk.last_scan("not sent yet")
        ended = datetime.datetime.now(ZONE)
        page.reload()
        desk.shows("Offline · 6 waiting", ".status")

        admin("inventory.updateRoom", terms="Later terms.")
        admin("inventory.priceBooking", id=booked["id"], chargedDays=5)
        admin(
            "inventory.walkUp", person=admin.people[1], to=None, tags=["CAM-3"], signature=SIGNATURE
        )
        desk.press("worker")
        desk.press("Sign out")
        desk.shows("holds 6 steps")
        kept = page.evaluate("""import("/desk/data/storage.js").then(({ transact }) =>
            transact("copy", "readonly", (store) => store.count()))""")
        assert kept == 0
        desk.context.set_offline(False)
        expect(page.get_by_text("cannot be reached")).to_be_hidden()
        assert len(admin("inventory.listBookings")["items"]) == 4

        desk.sign_in("admin")
        desk.shows("2 to settle", ".status")
        desk.open("/outbox")
        desk.shows("CAM-3 is already out")
        desk.shows("signed for US$20.00, and the booking's total is US$50.00")
        assert desk.findings() == []
        out = [unit["tag"] for unit in admin("inventory.listUnits", out=True)["items"]]
        assert (out, len(admin("inventory.listBookings")["items"])) == (
            ["CAM-1", "CAM-3", "CAM-4"],
            5,
        )
        (signed,) = admin("inventory.listHandOvers", booking=booked["id"])["items"]
        assert signed["staff"] == "worker"
        assert began < datetime.datetime.fromisoformat(signed["at"]) < ended, (began, signed["at"])
        text = pdf_text(admin.post("sharing.agreement", {"booking": booked["id"]}).data)
        assert all(
            part in text for part in ("The first terms.", "20.00 USD", "Recorded offline")
        ), text

        admin("inventory.checkIn", tags=["CAM-3"])
        desk.press("Try again")
        desk.shows("1 to settle", ".status")
        desk.press("Mark as settled…")
        desk.enter({"What was done about it?": "Kept the price"}, "Save")
        desk.shows("Online", ".status")
        assert admin("inventory.listUnits", tag="CAM-3")["items"][0]["booking"]


def insecure():
    """Plain HTTP from another machine, through a real stop of the room."""
    with chromium() as device:
        with running():
            admin = stocked()
            desk = device(host="desk.test").sign_in().has_copy()
            desk.shows("This address is not secure")
            desk.open("/out")
            desk.press("Camera")
            desk.shows("only over HTTPS", ".toast")
        desk.shows("Offline", ".status")
        desk.scan("S1", "CAM-1")
        desk.sign()
        desk.open("/in")
        desk.open("/people")
        desk.shows("This needs a connection")
        with running():
            desk.shows("Sample Borrower B")
            desk.shows("Online", ".status")
            eventually(
                lambda: desk.page.wait_for_timeout(1)
                or admin("inventory.listUnits", out=True)["items"]
            )


def borrower():
    with running(), chromium() as device:
        admin = stocked(cameras=3)
        user(admin, "member", person=0)
        user(admin, "mate", person=1)
        book(admin, person=1, start=10)
        phone = device("phone", has_touch=True)
        phone.context.add_init_script(
            "navigator.share = async ({ url, files }) => { window.shared = url ?? files[0].name; };"
            "navigator.canShare = () => true;"
        )
        phone.sign_in("member")
        page = phone.page
        phone.shows("3 free", ".tile")
        phone.enter({"Collect": local(days=10)[:11] + "09:00"})
        phone.enter({"Bring back": local(days=13)[:11] + "09:00"})
        phone.shows("2 free", ".tile")
        phone.press("Add Camera")
        phone.press("One more of Camera")
        expect(page.get_by_label("One more of Camera")).to_be_disabled()
        phone.press("See the cart: 2 pieces")
        phone.shows("Total for 3 daysUS$60.00")
        assert phone.findings() == []
        phone.press("Request it")
        phone.shows("Requested", "h1")
        (booking,) = admin("inventory.listBookings", status="requested")["items"]
        assert (booking["from"][11:16], booking["total"]) == ("09:00", 6000)
        phone.shows("9:00", ".facts")
        admin("inventory.confirmBooking", id=booking["id"])
        phone.shows("Confirmed", "h1")
        phone.press("Cancel")
        phone.press("Cancel the booking")
        phone.shows("Cancelled", "h1")

        loan = book(admin)
        admin("inventory.checkOut", id=loan["id"], tags=["CAM-1"], signature=SIGNATURE)
        phone.open("/bookings")
        phone.press("Camera")
        phone.press("Extend")
        phone.enter({"To": local(days=-1)}, "Save")
        phone.shows("To must be after from", "dialog .alert")
        phone.enter({"To": local(days=4)[:11] + "08:00"}, "Save")
        phone.shows("8:00", ".facts")
        assert "Sample Borrower A" in pdf_text(phone.download("PDF").read_bytes())
        phone.press("Share")
        phone.press("Share the PDF…")
        eventually(lambda: page.evaluate("window.shared") == f"agreement-{loan['number']}.pdf")

        phone.open("/profile")
        phone.enter({"Name": "Sample Member"}, "Save")
        phone.shows("Sample Member", ".user")
        phone.press("Calendar")
        phone.press("Subscribe, or make a link")
        feed = phone.context.request.get(page.get_by_label("Link", exact=True).input_value())
        assert "BEGIN:VEVENT" in feed.text()
        phone.press("Close")
        phone.press("Add a mate")
        phone.enter({"Their username": "mate"}, "Invite")
        phone.shows("Invited")
        Caller("mate")("auth.acceptCrew", username="member")
        phone.open(f"/booking/{loan['id']}")
        phone.press("Crew…")
        phone.enter({"May": "collect"}, "Save")
        phone.shows("may collect")
        phone.open("/people")
        phone.shows("not for your role")


def prices():
    """The counter's own price for a walk-up loan is the room's, whatever the rates and kits."""
    seed = 8
    chance = random.Random(seed)

    def rates(*names):
        return {name: chance.randrange(9000) for name in names if chance.random() < 0.6}

    def model(name, **fields):
        return admin(
            "inventory.createModel",
            name=name,
            **fields,
            **rates("dayRate", "weekRate", "price", "deposit"),
            classRates=[{"priceClass": "Guest", **rates("dayRate", "weekRate")}][
                : chance.randrange(2)
            ],
        )["id"]

    with running(), chromium() as device:
        admin = stocked()
        admin("inventory.updateRoom", taxPercent=8.875, depositCap=20_000, signatures=False)
        admin("inventory.createGroup", kind="price-class", name="Guest")
        admin("inventory.updatePerson", id=admin.people[0], priceClass="Guest")
        loans = []
        for n in range(25):
            tags = [f"{n}-{k}" for k in range(4)]
            part, cable = model(f"Part {n}", tags=tags), model(f"Cable {n}", stock=50)
            model(
                f"Kit {n}",
                tags=[f"{n}-case"],
                contents=[{"model": part, "quantity": 2}, {"model": cable, "quantity": 3}],
            )
            loans.append(
                {
                    "person": chance.choice(admin.people),
                    "stock": {cable: chance.randrange(3)},
                    "tags": chance.sample(tags + [f"{n}-case"], chance.randint(1, 5)),
                    "due": chance.choice(
                        [None, *[local(days=days, hours=5) for days in (0, 3, 6, 7, 15, 200)]]
                    ),
                }
            )
        desk = device().sign_in().has_copy()
        for loan in loans:
            offer = desk.page.evaluate(
                "draft => import('/desk/counter/draft.js').then(({ offerOf }) => offerOf(draft))",
                loan,
            )
            real = admin("inventory.walkUp", **offer["step"]["fields"])
            for figure in ("chargedDays", "subtotal", "tax", "total", "deposit"):
                assert offer["quote"][figure] == real[figure], (seed, figure, offer["quote"], real)


if __name__ == "__main__":
    main(
        {
            scenario.__name__: scenario
            for scenario in (
                first_day,
                two_desks,
                timeline,
                camera,
                offline,
                insecure,
                borrower,
                prices,
            )
        }
    )
