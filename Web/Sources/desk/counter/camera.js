// Scanning with the device's camera: by the browser where it can, and otherwise by the gateway.
import { call, Failure } from "../data/api.js";
import { pause } from "../data/events.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button } from "../ui/parts.js";
import { explain } from "../values/text.js";
import { deliver } from "./scanner.js";

const LONGEST_SIDE = 960;
/** A code counts again once it has been out of sight for this long. */
const AGAIN_MS = 2500;

/** @returns {Promise<(video: HTMLVideoElement) => Promise<string[]>>} */
async function reader() {
  if ("BarcodeDetector" in window && (await BarcodeDetector.getSupportedFormats()).includes("qr_code")) {
    const detector = new BarcodeDetector();
    return async (video) => (await detector.detect(video)).map((code) => code.rawValue);
  }
  const canvas = h("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  return async (video) => {
    const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = ([canvas.width, canvas.height] = [
      Math.round(video.videoWidth * scale),
      Math.round(video.videoHeight * scale),
    ]);
    context.drawImage(video, 0, 0, width, height);
    const { data } = context.getImageData(0, 0, width, height);
    const grey = new Uint8Array(width * height).map(
      (_, at) => (data[4 * at] + 2 * data[4 * at + 1] + data[4 * at + 2]) >> 2,
    );
    return (await call("gateway.readCodes", { width }, { attachment: new Blob([grey]), timeout: 4000 }))
      .codes;
  };
}

/**
 * @param {HTMLVideoElement} video
 * @param {HTMLElement} status
 */
async function watch(video, status) {
  const read = await reader();
  const seen = new Map();
  for (; video.srcObject; await pause(150)) {
    if (video.readyState < video.HAVE_CURRENT_DATA || document.hidden) continue;
    try {
      const asked = performance.now();
      for (const code of await read(video)) {
        if (asked - (seen.get(code) ?? -Infinity) > AGAIN_MS && video.srcObject) deliver(code);
        seen.set(code, performance.now());
      }
      status.textContent = "Hold a tag in front of the camera.";
    } catch (error) {
      const isCutOff = error instanceof Failure && error.isUnanswered;
      status.textContent = isCutOff
        ? "This browser needs the room to read codes. Use the scanner, or type the tag."
        : explain(error);
      await pause(1000);
    }
  }
}

/**
 * A button that turns the camera on and off, and the place of its picture.
 * @param {AbortSignal} signal
 */
export function camera(signal) {
  const video = h("video", {
    "muted": true,
    "playsInline": true,
    "autoplay": true,
    "aria-label": "What the camera sees",
  });
  const status = h("p.quiet");
  const picture = h("div.camera");
  function stop() {
    for (const track of /** @type {MediaStream | null} */ (video.srcObject)?.getTracks() ?? []) track.stop();
    video.srcObject = null;
    toggle.setAttribute("aria-pressed", "false");
    fill(picture);
  }
  const toggle = button([icon("camera"), h("span.extra", "Camera")], async () => {
    if (video.srcObject) return stop();
    if (!navigator.mediaDevices)
      throw new Error("The camera works only over HTTPS. Use the scanner, or type the tag.");
    video.srcObject = await navigator.mediaDevices
      .getUserMedia({ video: { facingMode: "environment", width: { ideal: 1280 } } })
      .catch((error) => {
        throw new Error(
          error.name === "NotAllowedError"
            ? "The camera is blocked. Allow it in the browser's settings for this site."
            : "No camera could be opened.",
        );
      });
    if (signal.aborted) return stop();
    toggle.setAttribute("aria-pressed", "true");
    fill(picture, video, status);
    watch(video, status);
  });
  toggle.setAttribute("aria-label", "Camera");
  signal.addEventListener("abort", stop);
  stop();
  return { toggle, picture };
}
