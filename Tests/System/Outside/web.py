"""The gateway in front of the real services. Tests/Gateway has its own behaviour."""
import base64
import hashlib
import http.client
import json
import os
import pathlib
import random
import ssl
import subprocess
import sys

from room import (HOME, PASSWORD, PORT, SIGNATURE, Caller, eventually, gear, main, request,
                  running)

OWN_PAGE = {"Gearbus-CSRF": "1"}


def api():
    with running():
        admin = Caller()
        booking = admin.book()
        assert admin.post("auth.tokenRules").status == 404
        repeats = [admin.post("inventory.createPerson", {"name": "Once"}, Idempotency_Key="k").data
                   for _ in range(2)]
        assert repeats[0] == repeats[1]
        people = admin.post("inventory.listPeople", {"fields": ["name"], "limit": 1},
                            Accept="text/csv")
        assert sorted(people.data.decode().splitlines()) == ["Once", "Sample Student", "name"]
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


def follow(caller):
    connection = http.client.HTTPConnection("127.0.0.1", PORT + 10, timeout=30)
    connection.request("GET", "/api/v1/inventory.changes", headers=caller.headers)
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
        _, _, change = next(staffs)
        assert change["id"] == other and next(members)[2]["id"] == own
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
        authority = request("GET", "/trust/authority.crt").data
        (HOME / "authority.crt").write_bytes(authority)
        context = ssl.create_default_context(cadata=authority.decode())
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        proof = {"username": "admin", "password": PASSWORD}
        response = request("POST", "/session", proof, OWN_PAGE, secure(context))
        assert "__Host-gear_token" in cookies_of(response)
        assert "Secure" in response.getheader("Set-Cookie")
        assert Caller()("sharing.createLink", kind="text", text="x")["url"].startswith(public)
        laptop = {"GEAR_CONFIG": str(HOME / "laptop.json")}
        assert "--ca" in gear("connect", public, status=10, **laptop)
        gear("connect", public, "--key", "x" * 40, status=5, **laptop)
        gear("connect", public, "--ca", "authority.crt", **laptop)
        assert "admin" in gear("login", text=PASSWORD, **laptop)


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
