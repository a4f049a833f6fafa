"""Mail and webhooks, received by servers that the scenario starts on loopback."""
import email
import email.policy
import http.server
import logging
import os
import re
import signal
import sqlite3
import ssl
import subprocess
import threading
import warnings

import aiosmtpd.controller
import aiosmtpd.smtp
import icalendar
import standardwebhooks

from room import HOME, PASSWORD, PORT, SIGNATURE, Caller, eventually, main, request, running

logging.disable()
# The server does not count TLS from the first byte as TLS, and warns of a sign-in without it.
warnings.simplefilter("ignore")


class MailServer:
    """It takes mail only over TLS, from somebody who has signed in."""

    def __init__(self):
        self.mails, self.answer, self.on_mail = [], "250 OK", lambda: None
        self.context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.context.load_cert_chain(HOME / "mail.crt", HOME / "mail.key")

    def start(self, implicit=False):
        def check(server, session, envelope, mechanism, proof):
            return aiosmtpd.smtp.AuthResult(
                success=(proof.login, proof.password) == (b"cage", b"se cret"), handled=False)

        tls = ({"ssl_context": self.context, "auth_require_tls": False} if implicit
               else {"tls_context": self.context, "require_starttls": True})
        self.controller = aiosmtpd.controller.Controller(
            self, hostname="127.0.0.1", port=PORT + 18, authenticator=check, auth_required=True,
            **tls)
        self.controller.start()

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.on_mail()
        return self.answer

    def wait_for(self, subject, count=1):
        def found():
            mails = [mail for mail in self.mails if subject in mail["Subject"]]
            return mails if len(mails) >= count else None
        return eventually(found)


def mail():
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=x",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", HOME / "mail.key",
                    "-out", HOME / "mail.crt"], check=True, capture_output=True)
    server = MailServer()
    with running(GEAR_CA_FILE=str(HOME / "mail.crt")) as room:
        admin = Caller()

        def use(scheme, password="se cret", host="127.0.0.1"):
            admin("sharing.updateSettings", mailServer=f"{scheme}://{host}:{PORT + 18}",
                  mailUsername="cage", mailPassword=password, mailFrom="cage@example.edu")
            return admin("sharing.sendTestMail", to="admin@example.edu")

        def deliveries(**filters):
            response = admin.post("sharing.listDeliveries", filters)
            return admin("sharing.listDeliveries", **filters)["items"] \
                if response.status == 200 else []

        # The server is down, and nothing is lost.
        assert use("smtp")["status"] == "failed"
        booking = admin.book()
        assert "connect" in eventually(lambda: deliveries(failing=True))[0]["error"]
        server.start()
        assert "535" in use("smtp", password="wrong")["message"]
        assert "certificate" in use("smtp", host="localhost")["message"]
        assert use("smtp")["status"] == "sent"
        invitation, = server.wait_for("is confirmed")[0].iter_attachments()
        event, = icalendar.Calendar.from_ical(invitation.get_content()).walk("VEVENT")
        assert event["UID"] == f"{booking}@gearbus"

        # The service is killed after the server has the mail, and before it has heard so.
        def kill():
            server.on_mail = lambda: None
            os.kill(int(subprocess.check_output(["pgrep", "-P", str(room.pid), "gear-sharing"])),
                    signal.SIGKILL)
        server.on_mail = kill
        admin("inventory.checkOut", id=booking, tags=["Sample Student"], signature=SIGNATURE)
        server.wait_for("Your agreement")
        held, = eventually(lambda: deliveries(status="waiting"))
        # Its lease has a minute to run, which the test does not wait out.
        with sqlite3.connect(HOME / "room/sharing/sharing.sqlite") as database:
            assert database.execute("UPDATE jobs SET due_at = 0 WHERE id = ? AND lease NOT NULL",
                                    [held["id"]]).rowcount == 1
        first, second = server.wait_for("Your agreement", count=2)
        assert first["Message-ID"] == second["Message-ID"]
        assert next(second.iter_attachments()).get_content() == \
            admin.post("sharing.agreement", {"booking": booking}).data

        server.controller.stop()
        server.start(implicit=True)
        assert use("smtps")["status"] == "sent"
        person = admin("inventory.listPeople")["items"][0]["id"]
        for ask, subject in [
            (lambda: admin("inventory.invite", people=[person]), "Your account"),
            (lambda: admin("auth.requestReset", username="student@example.edu"), "new password"),
        ]:
            ask()
            link = re.search(r"http\S+", server.wait_for(subject)[0].get_content())[0]
            assert admin("auth.useLink", link=link, password=PASSWORD)["user"]["role"] == "member"
            for stored in (HOME / "room").glob("*/*.sqlite*"):
                assert link.split("#")[1].encode() not in stored.read_bytes()

        server.answer = "550 No such user"
        admin.book("Gone")
        refused, = eventually(lambda: deliveries(status="failed"))
        assert "550 No such user" in refused["error"]
        server.answer = "250 OK"
        admin("sharing.retryDelivery", id=refused["id"])
        eventually(lambda: not deliveries(failing=True) and not deliveries(status="waiting"))
    server.controller.stop()


def webhooks():
    calls, answers = [], []

    class Receiver(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            calls.append((self.path, dict(self.headers), body))
            self.send_response(answers.pop(0) if answers else 204)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *words):
            pass

    listener = http.server.HTTPServer(("127.0.0.1", PORT + 18), Receiver)
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    hook = {"name": "Sample", "url": f"http://127.0.0.1:{PORT + 18}/hook", "kinds": ["booking"]}
    with running(GEAR_WEBHOOK_NETWORKS="127.0.0.1"):
        admin = Caller()
        made = admin("sharing.createWebhook", **hook)
        verify = standardwebhooks.Webhook(made["secret"]).verify
        answers.append(307)
        booking = admin.book()
        eventually(lambda: len(calls) == 2)
        assert [path for path, _, _ in calls] == ["/hook", "/hook"]
        assert calls[0][1]["webhook-id"] == calls[1][1]["webhook-id"]
        payload = verify(calls[1][2], calls[1][1])
        assert (payload["type"], payload["data"]["id"]) == ("booking.changed", booking)
        admin("sharing.share", content={"kind": "text", "text": "Hello"}, channel="webhook")
        eventually(lambda: len(calls) == 3)
        url = verify(calls[2][2], calls[2][1])["data"]["url"]
        assert request("GET", "/s/" + url.split("/")[-1]).data == b"Hello"

    # Without the setting, even a webhook that is there already may not call this machine.
    with running():
        admin = Caller()
        assert admin.post("sharing.createWebhook", hook).status == 400
        admin("inventory.cancelBooking", id=booking)
        failing = eventually(lambda: admin("sharing.listDeliveries", failing=True)["items"])
        assert "GEAR_WEBHOOK_NETWORKS" in failing[0]["error"] and len(calls) == 3


main(globals())
