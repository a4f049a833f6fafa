// Has the service worker keep the desk's files, and offers a new version of them.
import { may } from "../data/session.js";
import { activeOffer } from "../counter/active-offer.js";
import { toast } from "../ui/parts.js";

/** A new version waits until somebody asks for it, so that no page changes under a worker's hands. */
export async function keepFilesForOffline() {
  const registration = await navigator.serviceWorker.register("/worker.js");
  const offerUpdate = () => {
    if (!registration.waiting || !navigator.serviceWorker.controller || activeOffer.get()) return;
    toast("A new version of the desk is ready.", {
      stays: true,
      action: ["Reload", () => registration.waiting?.postMessage(null)],
    });
  };
  offerUpdate();
  registration.addEventListener("updatefound", () =>
    registration.installing?.addEventListener("statechange", offerUpdate),
  );
  if (navigator.serviceWorker.controller)
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  setInterval(() => registration.update().catch(() => undefined), 3600000);
  if (may("desk")) await navigator.storage?.persist?.();
}
