"""The gateway, as clients that know only HTTP see it."""
import base64
import csv
import hashlib
import http.client
import io
import json
import os
import pathlib
import random
import socket
import ssl
import subprocess
import sys
import time
import xml.etree.ElementTree

from room import (HOME, PASSWORD, PORT, SIGNATURE, Caller, eventually, gear, main, request,
                  running)

OWN_PAGE = {"Gearbus-CSRF": "1"}


def api():
    with running():
        admin = Caller()
        booking = admin.book()
        admin("auth.register", username="member", password=PASSWORD)
        for response, code, status in [
            (admin.post("inventory.createPerson", b"{"), 400, "invalid"),
            (request("POST", "/api/v1/inventory.listUnits"), 401, "unauthenticated"),
            (Caller("member").post("inventory.listUnits"), 403, "forbidden"),
            (admin.post("auth.tokenRules"), 404, "not-found"),
            (admin.post("sharing.agreement", {"booking": booking}), 409, "conflict"),
        ]:
            assert (response.status, json.loads(response.data)["status"]) == (code, status)
        twin = {"name": "Twin", "number": "S1"}
        first = admin("inventory.createPerson", **twin)["id"]
        again = admin.post("inventory.createPerson", twin, Idempotency_Key="r", Gearbus_Repeat="1")
        admin("inventory.deletePerson", id=first)
        late = admin.post("inventory.createPerson", twin, Idempotency_Key="r")
        assert (again.status, late.status) == (409, 409) and b"new key" in late.data, late.data
        repeats = [admin.post("inventory.createPerson", {"name": "Once"}, Idempotency_Key="k").data
                   for _ in range(2)]
        assert repeats[0] == repeats[1]
        imported = admin.post("inventory.import?dryRun=true&dateOrder=dmy",
                              b"Tag,Model,Purchased\nA,M,1/2/2030", Content_Type="text/csv")
        assert json.loads(imported.data)["changes"][1]["message"].startswith("New unit A")

        admin("inventory.checkOut", id=booking, tags=["Sample Student"], signature=SIGNATURE)
        pdf = admin.post("sharing.agreement", {"booking": booking})
        reply = json.loads(base64.urlsafe_b64decode(pdf.getheader("Gearbus-Reply") + "=="))
        assert pdf.getheader("Content-Type") == "application/pdf"
        assert hashlib.sha256(pdf.data).hexdigest() == reply["sha256"]
        link = admin("sharing.createLink", kind="agreement", booking=booking)
        path = link["url"].removeprefix(f"http://127.0.0.1:{PORT + 10}")
        page = request("GET", path, headers={"Accept": "text/html,*/*;q=0.8"})
        assert b"Sample Student" in page.data
        assert "script-src 'self'" in page.getheader("Content-Security-Policy")
        assert request("GET", path).data == pdf.data == request("GET", path + "/0").data
        admin("sharing.revokeLink", id=link["id"])
        assert request("GET", path).status == 404

        key = admin("auth.createKey", name="Prometheus", scopes=["read:*"])["secret"]
        metrics = request("GET", "/metrics", headers={"Authorization": f"Bearer {key}"}).data
        assert metrics.count(b"\ngearbus_up{") == 6
        assert b'operation="inventory.checkOut"} 1.0' in metrics
        assert [request("GET", "/metrics", headers=headers).status
                for headers in ({}, Caller("member").headers)] == [401, 403]

        # A service that starts later shows up by itself.
        gear("service", "add", "probe")
        probe = subprocess.Popen(["GearbusProbe"], stderr=subprocess.DEVNULL,
                                 env={**os.environ, "GEAR_DATA": str(HOME / "room/probe")})
        try:
            eventually(lambda: admin.post("probe.ping").status == 200)
            paths = json.loads(request("GET", "/openapi.json").data)["paths"]
            assert "/api/v1/probe.ping" in paths and "/api/v1/registry.register" not in paths
        finally:
            probe.terminate()
            probe.wait()


def lists():
    with running():
        admin = Caller()
        rows = "".join(f"T{n:04},\"=Cam, \"\"<&>\"\"\",x\n" for n in range(1200))
        admin.post("inventory.import", f"Tag,Model,Custom: a b\n{rows}", Content_Type="text/csv")
        tags, name = [f"T{n:04}" for n in range(1200)], '=Cam, "<&>"'

        def fetch(kind, **fields):
            response = admin.post("inventory.listUnits", fields, Accept=kind)
            assert response.getheader("Transfer-Encoding") == "chunked"
            return response.data.decode()

        assert [json.loads(line)["tag"] for line in fetch("application/jsonl").splitlines()] == tags
        table = list(csv.DictReader(io.StringIO(fetch("text/csv", fields=["tag", "modelName"]))))
        assert table == [{"tag": tag, "modelName": "'" + name} for tag in tags]
        items = xml.etree.ElementTree.fromstring(fetch("text/html, application/xml;q=0.9"))
        assert [item.findtext("tag") for item in items] == tags
        assert items[0].findtext("modelName") == name
        assert items[0].findtext("custom/entry[@key='a b']") == "x"
        assert admin.post("inventory.listUnits", {"sort": "x"}, Accept="text/csv").status == 400


def peak_memory(room):
    pid = int(subprocess.check_output(["pgrep", "-P", str(room.pid), "gear-gateway"]))
    status = pathlib.Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def files():
    with running() as room:
        admin = Caller()
        content = b"<script>" + random.Random(1).randbytes(100 << 20)
        before = peak_memory(room)
        headers = {**admin.headers, "Content-Type": "text/html"}
        stored = json.loads(request("PUT", "/api/v1/files/sharing?name=a+b.html", content,
                                    headers).data)
        link = admin("sharing.createLink", kind="file", file=stored["id"])["url"]
        for path in f"/api/v1/files/sharing/{stored['id']}", "/s/" + link.split("/")[-1]:
            response = request("GET", path, headers=admin.headers)
            assert response.data == content
            assert response.getheader("Content-Type") == "application/octet-stream"
            assert response.getheader("Content-Disposition").startswith("attachment")
        assert peak_memory(room) - before < 50 << 20
        empty = request("PUT", "/api/v1/files/sharing", b"", headers)
        assert json.loads(empty.data)["size"] == 0
        # A refusal comes before the body does.
        assert b" 401 " in raw(b"PUT /api/v1/files/sharing HTTP/1.1\r\nHost: x\r\n"
                               b"Content-Length: 99999999\r\n\r\n").recv(100)


def raw(start):
    line = socket.create_connection(("127.0.0.1", PORT + 10), timeout=20)
    line.sendall(start)
    return line


def follow(caller, last=None):
    connection = http.client.HTTPConnection("127.0.0.1", PORT + 10, timeout=30)
    connection.request("GET", "/api/v1/inventory.changes",
                       headers={**caller.headers, **({"Last-Event-ID": last} if last else {})})
    response = connection.getresponse()
    assert response.getheader("Content-Type") == "text/event-stream"

    def read():
        fields = {}
        while line := response.readline().decode():
            if line == "\n" and "event" in fields:
                yield fields["event"], fields["id"], json.loads(fields["data"])
            elif line != "\n":
                fields.update([line.strip().split(": ", 1)])
    return read()


def events():
    with running():
        admin = Caller()
        account = admin("auth.register", username="member", password=PASSWORD)["id"]
        member = Caller("member")
        staffs, members = follow(admin), follow(member)
        assert [next(staffs)[0], next(members)[0]] == ["position", "position"]
        other = admin("inventory.createPerson", name="Other")["id"]
        own = admin("inventory.createPerson", name="Own", account=account)["id"]
        _, cursor, change = next(staffs)
        assert change["id"] == other and next(members)[2]["id"] == own
        assert next(follow(admin, last=cursor))[2]["id"] == own
        assert next(follow(admin, last="elsewhere.1"))[0] == "reset"
        member("auth.logout")
        eventually(lambda: member.post("inventory.listRooms").status == 401)
        admin("inventory.updatePerson", id=own, name="Renamed")
        assert list(members) == []
        # The room has to stop with the admin's streams still open.


def cookies_of(response):
    lines = response.msg.get_all("Set-Cookie") or []
    assert all("HttpOnly" in line and "SameSite=Strict" in line for line in lines)
    return dict(line.split(";")[0].split("=", 1) for line in lines)


def with_cookies(jar, **headers):
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in jar.items()), **headers}


def browser():
    with running():
        proof, rooms = {"username": "admin", "password": PASSWORD}, "/api/v1/inventory.listRooms"
        assert request("POST", "/session", proof).status == 403
        response = request("POST", "/session", proof, OWN_PAGE)
        jar = cookies_of(response)
        assert jar["gear_token"].encode() not in response.data
        for headers, code in [(OWN_PAGE, 200), ({}, 403),
                              ({**OWN_PAGE, "Origin": "https://elsewhere.example"}, 403),
                              ({**OWN_PAGE, "Origin": f"http://127.0.0.1:{PORT + 10}"}, 200)]:
            assert request("POST", rooms, {}, with_cookies(jar, **headers)).status == code
        stale = with_cookies({**jar, "gear_token": "stale"}, **OWN_PAGE)
        renewed = request("POST", rooms, {}, stale)
        assert renewed.status == 200 and cookies_of(renewed)["gear_refresh"] != jar["gear_refresh"]
        jar.update(cookies_of(renewed))

        def send(method, path, body=None):
            response = request(method, path, body, with_cookies(jar, **OWN_PAGE))
            jar.update(cookies_of(response))
            return json.loads(response.data)

        room = json.loads(renewed.data)["items"][0]["id"]
        send("POST", "/api/v1/auth.setPin", {"pin": "4821"})
        assert send("POST", "/session/device", {"room": room, "name": "Tablet"})["secret"] is None
        signed_in = dict(jar)
        send("DELETE", "/session")
        session = send("GET", "/session")
        assert session["account"] is None and session["desk"]["workers"][0]["username"] == "admin"
        eventually(lambda: request("POST", rooms, {},
                                   with_cookies(signed_in, **OWN_PAGE)).status == 401)
        user = send("POST", "/session", {"username": "admin", "pin": "4821"})["user"]
        assert user["rooms"] == {room: "staff"}
        page = request("GET", "/account")
        assert "unsafe" not in page.getheader("Content-Security-Policy")
        assert request("GET", "/account",
                       headers={"If-None-Match": page.getheader("ETag")}).status == 304


def campus():
    with running(GEAR_TRUSTED_PROXIES="127.0.0.2", GEAR_CAMPUS_HEADER="X-Remote-User"):
        Caller()("inventory.createPerson", name="Sample Student", username="sstudent")

        def visit(name, source):
            line = http.client.HTTPConnection("127.0.0.1", PORT + 10, source_address=(source, 0))
            return request("GET", "/session/campus", None, {"X-Remote-User": name}, line)

        assert visit("sstudent", "127.0.0.1").status == 401
        assert visit("stranger", "127.0.0.2").status == 403
        jar = cookies_of(visit("sstudent", "127.0.0.2"))
        people = request("POST", "/api/v1/inventory.listPeople", {}, with_cookies(jar, **OWN_PAGE))
        assert [person["name"] for person in json.loads(people.data)["items"]] == ["Sample Student"]


def tls():
    def secure(context, host="localhost"):
        return http.client.HTTPSConnection(host, PORT + 19, context=context)

    public = f"https://localhost:{PORT + 19}"
    with running("--public", public):
        assert b"iPad" in request("GET", "/trust").data
        authority = request("GET", "/trust/authority.crt").data
        (HOME / "authority.crt").write_bytes(authority)
        context = ssl.create_default_context(cadata=authority.decode())
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        proof = {"username": "admin", "password": PASSWORD}
        response = request("POST", "/session", proof, OWN_PAGE, secure(context))
        assert "__Host-gear_token" in cookies_of(response)
        assert "Secure" in response.getheader("Set-Cookie")
        assert Caller()("sharing.createLink", kind="text", text="x")["url"].startswith(public)
        text = subprocess.check_output(["openssl", "x509", "-noout", "-text"], input=authority)
        assert b"Name Constraints: critical" in text and b"DNS:localhost" in text
        laptop = {"GEAR_CONFIG": str(HOME / "laptop.json")}
        assert "--ca" in gear("connect", public, status=10, **laptop)
        gear("connect", public, "--key", "x" * 40, status=5, **laptop)
        gear("connect", public, "--ca", "authority.crt", **laptop)
        assert "admin" in gear("login", text=PASSWORD, **laptop)
    with running("--public", public):
        assert request("GET", "/healthz", connection=secure(context)).status == 200

    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=x",
                    "-addext", "subjectAltName=DNS:localhost", "-keyout", HOME / "own.key", "-out",
                    HOME / "own.crt"], check=True, capture_output=True)
    with running("--public", public, GEAR_TLS_CERT=str(HOME / "own.crt"),
                 GEAR_TLS_KEY=str(HOME / "own.key")):
        own = ssl.create_default_context(cafile=HOME / "own.crt")
        assert request("GET", "/trust", connection=secure(own)).status == 404


def limits():
    with running(GEAR_HTTP_PATIENCE="2", GEAR_HTTP_RATE="10"):
        start = b"POST /api/v1/auth.ping HTTP/1.1\r\nHost: x\r\n"
        assert b" 413 " in raw(start + b"Content-Length: 17000000\r\n\r\n").recv(100)
        endless = request("POST", "/api/v1/auth.ping", (b" " * 1000000 for _ in range(18)))
        assert json.loads(endless.data)["status"] == "too-large"
        # Clients that send a byte now and then are cut off, and hold nobody else up.
        slow = [raw(start + b"X: "), raw(start + b"Content-Length: 9999\r\n\r\n")]
        idle = [raw(b"") for _ in range(300)]
        assert request("GET", "/healthz").status == 200

        def is_cut(line):
            try:
                line.sendall(b" ")
                time.sleep(0.2)
                return False
            except OSError:
                return True

        for line in slow:
            eventually(lambda: is_cut(line), seconds=15)
        assert idle[0].recv(1) == b""
        connection = http.client.HTTPConnection("127.0.0.1", PORT + 10)
        codes = [request("GET", "/", connection=connection).status for _ in range(400)]
        assert codes[:90] == [200] * 90 and codes.count(429) > 100


def schemathesis():
    with running():
        admin = Caller()
        admin.book()
        key = admin("auth.createKey", name="Fuzzing", scopes=["*"])["secret"]
        # Left out: what would end the key, wait on purpose, or call an address that it made up.
        left_out = r"Webhook|Settings|TestMail|changes|logout|revokeKey"
        done = subprocess.run(
            [pathlib.Path(sys.executable).with_name("schemathesis"), "run",
             f"http://127.0.0.1:{PORT + 10}/openapi.json", "--header",
             f"Authorization: Bearer {key}", "--exclude-path-regex", left_out, "--seed", "1",
             "--max-examples", "8", "--phases", "examples,fuzzing", "--workers", "2",
             "--suppress-health-check", "all", "--generation-database", "none", "--checks",
             "not_a_server_error,status_code_conformance,content_type_conformance,"
             "response_schema_conformance"], cwd=HOME, text=True, capture_output=True)
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr


main(globals())
