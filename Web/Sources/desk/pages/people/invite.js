// Inviting borrowers to sign in.
import { call } from "../../data/api.js";
import { showAccountLinks } from "../../ui/account-links.js";
import { tick } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { toast } from "../../ui/parts.js";

/** @param {RequestOf<"inventory.invite">} whom */
export async function invite(whom) {
  const reply = await ask(
    "Invite to sign in",
    { mail: tick("Also send the link by e-mail", true) },
    ({ mail }) => call("inventory.invite", { ...whom, mail }),
    {
      intro:
        "Each gets an account, and a link with which to choose its password. They can then book for themselves.",
      submit: "Invite",
    },
  );
  const links = reply?.invitations.flatMap((invitation) => invitation.link ?? []);
  if (links?.length) await showAccountLinks(links);
  else if (reply) toast("There is nobody here who still needs a password.");
}
