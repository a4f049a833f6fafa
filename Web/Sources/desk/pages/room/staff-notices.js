// Who is told of new requests, bookings at risk and reported problems, and when.
import { call } from "../../data/api.js";
import { h } from "../../ui/dom.js";
import { choice, number, paragraph } from "../../ui/fields.js";
import { form } from "../../ui/forms.js";
import { linesIn } from "../../values/text.js";

/** @param {import("./room-forms.js").Submission} submission */
export async function staffNoticesForm(submission) {
  const old = await call("sharing.stationery", {});
  const fields = {
    staffAddresses: paragraph("Staff's addresses", old.staffAddresses?.join("\n"), {
      hint: "One on each line. Without any, no notice is sent.",
    }),
    staffNotices: choice(
      "Tell them",
      [
        ["at-once", "At once"],
        ["daily", "In a daily digest"],
        ["off", "Never"],
      ],
      old.staffNotices,
    ),
    digestHour: number("Hour of the digest", old.digestHour, {
      max: 23,
      hint: "From 0 to 23, on the room's clock.",
    }),
  };
  const fit = () => (fields.digestHour.node.hidden = fields.staffNotices.read() !== "daily");
  fields.staffNotices.node.addEventListener("change", fit);
  fit();
  return form(
    fields,
    (values) =>
      call("sharing.updateStationery", { ...values, staffAddresses: linesIn(values.staffAddresses) }).then(
        submission.done,
      ),
    { ...submission, intro: h("p.quiet", "They name new requests, bookings at risk and reported problems.") },
  );
}
