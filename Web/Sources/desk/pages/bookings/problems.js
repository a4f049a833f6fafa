// What borrowers report about gear that they have, and the room's answer.
import { call } from "../../data/api.js";
import { unitTagged } from "../../data/copy.js";
import { may } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { choice, file, paragraph } from "../../ui/fields.js";
import { ask, dialog } from "../../ui/forms.js";
import { badge, button, linkTo, stacked, toast } from "../../ui/parts.js";
import { problemPhoto } from "../../ui/photos.js";
import { asJPEG, readPicture } from "../../ui/pictures.js";
import { when } from "../../values/time.js";

/** @param {Booking} booking */
export async function reportProblem({ id, lines }) {
  const units = lines.flatMap(({ name, pieces }) =>
    pieces.flatMap(({ tag, stage }) => (tag && stage === "out" ? [[tag, `${name}, ${tag}`]] : [])),
  );
  const fields = {
    tag: choice("Which gear?", [...units, ["", "Something else"]]),
    note: paragraph("What is wrong?", "", { required: true }),
    picture: file("A photo, if it helps", { accept: "image/*" }),
  };
  fields.tag.node.hidden = units.length === 0;
  const sent = await ask(
    "Report a problem",
    fields,
    async ({ tag, note, picture }) =>
      call(
        "inventory.reportProblem",
        { booking: id, tag: tag || undefined, note },
        { attachment: picture && (await asJPEG(await readPicture(picture))) },
      ),
    { submit: "Send" },
  );
  if (sent) toast("The staff have your report. Their answer will be on this booking.");
}

/** @param {ProblemReport} problem */
function settle({ id, note, answer, settled }) {
  return ask(
    settled ? "Change the answer" : "Mark it as dealt with",
    { answer: paragraph("Answer, which the borrower sees", answer) },
    (values) => call("inventory.settleProblem", { ...values, id }),
    {
      intro: [
        h("p.words", note),
        !settled && h("p.quiet", "This changes nothing about the unit. Note damage or a repair on its page."),
      ],
      submit: settled ? "Save" : "Dealt with",
    },
  );
}

/**
 * @param {ProblemReport} problem
 * @param {boolean} namesLoan
 */
export function problemRow(problem, namesLoan) {
  const { booking, number, personName, tag, note, photo, reportedAt, settled, answer } = problem;
  const unit = tag && unitTagged(tag);
  const enlarge = button(
    photo && problemPhoto(problem),
    () => dialog(`Reported on booking ${number}`, () => problemPhoto(problem)),
    "plain thumbnail",
  );
  enlarge.setAttribute("aria-label", "Enlarge the photo");
  return h(
    "li",
    photo && enlarge,
    h(
      "div.grow",
      stacked(
        [
          h("span.words", note),
          !namesLoan && [" ", settled ? badge("Dealt with", "good") : badge("Reported", "warn")],
        ],
        [
          namesLoan && [linkTo(`No. ${number} · ${personName}`, `/booking/${booking}`), " · "],
          tag && [unit ? linkTo(tag, `/unit/${unit.id}`) : tag, " · "],
          when(reportedAt),
        ],
      ),
      answer && h("p.words", h("strong", "Answer: "), answer),
    ),
    may("desk") &&
      h(
        "div.actions",
        button(settled ? "Change the answer" : "Answer…", () => settle(problem), "small"),
      ),
  );
}
