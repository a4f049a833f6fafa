"""A client that knows only the protocol page and shares no code with Gearbus.

Usage: GEAR_CONFIG=client.json outside_client.py SCENARIO
"""
import collections
import json
import os
import socket
import sys
import urllib.error
import urllib.request

import zmq

with open(os.environ["GEAR_CONFIG"], encoding="utf-8") as file:
    CONFIG = json.load(file)
CONTEXT = zmq.Context()
Reply = collections.namedtuple("Reply", "status lines body attachments")


def connect(endpoint, key, kind=zmq.REQ, **options):
    peer = CONTEXT.socket(kind)
    peer.curve_publickey, peer.curve_secretkey = zmq.curve_keypair()
    peer.curve_serverkey = key.encode()
    peer.linger, peer.rcvtimeo, peer.sndhwm = 0, 20000, 0
    for name, value in options.items():
        setattr(peer, name, value)
    peer.connect(endpoint)
    return peer


def locate(service):
    registry = connect(CONFIG["registry"][0], CONFIG["registryKey"])
    instance = call(registry, "registry.resolve", {"service": service}).body["instances"][0]
    return instance["endpoint"], instance["publicKey"]


def frames(operation, body, **lines):
    header = [f"GEAR/1 {operation}"] + [f"{k.replace('_', '-')}: {v}" for k, v in lines.items()]
    return ["\n".join(header).encode(), json.dumps(body).encode()]


def parse(message):
    first, *rest = message[0].decode().split("\n")
    assert first.startswith("GEAR/1 "), first
    lines = dict(line.split(": ", 1) for line in rest)
    return Reply(first[7:], lines, json.loads(message[1]), message[2:])


def exchange(peer, message):
    peer.send_multipart(message)
    return parse(peer.recv_multipart())


def call(peer, operation, body, **lines):
    return exchange(peer, frames(operation, body, **lines))


def sign_in():
    credentials = {"username": "admin", "password": os.environ["GEAR_ADMIN_PASSWORD"]}
    reply = call(connect(*locate("auth")), "auth.login", credentials)
    assert reply.body["user"]["role"] == "admin" and reply.body["refreshToken"], reply
    return reply.body["token"]


def booking_request(inventory, token):
    model = {"name": "Camera", "tags": ["C1"], "dayRate": 1000}
    model_id = call(inventory, "inventory.createModel", model, token=token).body["id"]
    person = call(inventory, "inventory.createPerson", {"name": "Borrower"}, token=token).body["id"]
    return {"person": person, "from": "2031-03-08T10:00", "to": "2031-03-10T10:00:00Z",
            "lines": [{"model": model_id, "quantity": 1}]}


def lend():
    token, inventory = sign_in(), connect(*locate("inventory"))
    request = booking_request(inventory, token)
    assert call(inventory, "inventory.createBooking", request).status == "unauthenticated"

    lines = {"token": token, "id": "7", "idempotency_key": "k", "timeout_ms": 5000, "x_new": "1"}
    booked = call(inventory, "inventory.createBooking", request, **lines)
    assert (booked.status, booked.lines["id"]) == ("ok", "7"), booked
    assert (booked.body["status"], booked.body["total"]) == ("confirmed", 2000), booked
    assert call(inventory, "inventory.createBooking", request, **lines) == booked
    other = {**request, "to": None}
    assert call(inventory, "inventory.createBooking", other, **lines).status == "invalid"
    assert call(inventory, "inventory.createBooking", request, token=token).status == "conflict"

    hand_over = {"id": booked.body["id"], "tags": ["C1"],
                 "signature": {"strokes": [[[0, 0], [30, 20], [60, 0]]]}}
    assert call(inventory, "inventory.checkOut", hand_over, token=token).body["status"] == "out"
    sharing = connect(*locate("sharing"))
    agreement = call(sharing, "sharing.agreement", {"booking": booked.body["id"]}, token=token)
    assert agreement.attachments[0].startswith(b"%PDF-"), agreement
    assert call(inventory, "inventory.checkIn", {"tags": ["C1"]}, token=token).status == "ok"
    page = call(inventory, "inventory.listBookings", {}, token=token).body
    assert [item["status"] for item in page["items"]] == ["returned"] and page["next"] is None


def bad_input():
    token, place = sign_in(), locate("inventory")
    inventory = connect(*place)
    instance = call(inventory, "inventory.ping", {}).body["instance"]
    request = booking_request(inventory, token)
    header, body = frames("inventory.createBooking", request, token=token)
    not_a_number = {**request, "lines": [{**request["lines"][0], "quantity": float("nan")}]}
    cases = [
        ([b"GET / HTTP/1.1", body], "invalid", "GEAR/1"),
        ([b"\xff\x00\xfe"], "invalid", "GEAR/1"),
        ([b""], "invalid", "GEAR/1"),
        ([header], "invalid", "body"),
        ([header, body[:-9]], "invalid", "JSON"),
        ([header, b'{"person": "\xff"}'], "invalid", "`person`"),
        ([header, b"[" * 100000], "invalid", "nesting"),
        ([header, json.dumps(not_a_number).encode()], "invalid", "`lines[0].quantity`"),
        ([header, json.dumps({**request, "to": "2031-03-01T10:00"}).encode()], "invalid", "`to`"),
        ([header + b"\nx: " + b"y" * 20000, body], "too-large", "header"),
        ([header, body, bytes(17 << 20)], "too-large", "bytes"),
        ([header, body] + [b"x"] * 500, "too-large", "attachments"),
        (frames("inventory.noSuchThing", {}), "not-found", "noSuchThing"),
        (frames("auth.login", {}), "not-found", "auth.login"),
    ]
    for message, status, cause in cases:
        reply = exchange(inventory, message)
        assert reply.status == status and cause in reply.body["message"], (cause, reply)
    ping = frames("inventory.ping", {})
    assert exchange(inventory, ping + [bytes((16 << 20) - sum(map(len, ping)))]).status == "ok"

    dealer = connect(*place, zmq.DEALER)
    dealer.send_multipart([b"hop", b"another", b""] + ping)
    echoed = dealer.recv_multipart()
    assert echoed[:3] == [b"hop", b"another", b""] and parse(echoed[3:]).status == "ok", echoed
    dealer.send_multipart(ping)
    assert "delimiter" in parse(dealer.recv_multipart()[1:]).body["message"]

    with socket.create_connection(("127.0.0.1", int(place[0].rsplit(":", 1)[1]))) as stray:
        stray.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20)
    plain = CONTEXT.socket(zmq.DEALER)
    plain.linger = 0
    plain.connect(place[0])
    plain.send_multipart([b""] + ping)
    assert not plain.poll(300), "a connection without CURVE got an answer"

    assert call(inventory, "inventory.ping", {}).body["instance"] == instance
    assert call(inventory, "inventory.listBookings", {}, token=token).body["items"] == []


def health():
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(CONFIG["web"] + "/healthz") as response:
        assert json.load(response)["status"] == "ok"
    for path, data, code in [("/other", None, 404), ("/healthz", b"x" * 100000, 405)]:
        try:
            opener.open(CONFIG["web"] + path, data)
            raise AssertionError(f"{path} was not refused")
        except urllib.error.HTTPError as error:
            assert error.code == code and json.load(error)["message"]


def overload():
    dealer = connect(*locate("probe"), zmq.DEALER)
    for number in range(1500):
        dealer.send_multipart([b""] + frames("probe.work", {"sleepMs": 3000}, id=number))
    replies = [parse(dealer.recv_multipart()[1:]) for _ in range(1500)]
    # The refusals come at once, before any of the work is done.
    assert [reply.status for reply in replies] == ["rate-limited"] * 476 + ["ok"] * 1024
    assert len({reply.lines["id"] for reply in replies}) == 1500


def expiry():
    probe = connect(*locate("probe"))
    assert call(probe, "probe.count", {}, timeout_ms=0).status == "timeout"
    assert call(probe, "probe.work", {"blockMs": 300}, timeout_ms=100, id=1).status == "timeout"
    # A second reply to that call would arrive here, in place of this one's.
    assert call(probe, "probe.work", {"sleepMs": 500}, id=2).lines["id"] == "2"
    assert call(probe, "probe.tally", {}).body["counted"] == 0


def stalled_client():
    place = locate("probe")
    stalled, other = connect(*place, zmq.DEALER, rcvhwm=1), connect(*place)
    for number in range(2048):
        stalled.send_multipart([b""] + frames("probe.work", {"replyBytes": 1 << 20}))
        if number % 16 == 0:
            assert len(call(other, "probe.work", {"replyBytes": 9000}).attachments[0]) == 9000
    statuses = {parse(stalled.recv_multipart()[1:]).status for _ in range(2048)}
    assert {"ok", "rate-limited"} <= statuses <= {"ok", "rate-limited", "unavailable"}, statuses


globals()[sys.argv[1]]()
print(f"{sys.argv[1]}: done")
