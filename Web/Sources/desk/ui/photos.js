// Pictures: fetching those of the room, and making a camera's own small enough to keep.
import { fetchFile } from "../data/api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const LONGEST_SIDE = 1600;
const KEPT = 300;
/** @type {Map<string, Promise<string>>} */
const addresses = new Map();
/** @type {WeakMap<Element, () => void>} */
const loaders = new WeakMap();
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) loaders.get(target)?.();
  },
  { rootMargin: "300px" },
);

/**
 * It is fetched when it comes near the screen. Without one, a plain tile stands in.
 * @param {Model | Unit} owner
 * @param {string} [id]
 */
export function photo(owner, id = owner.photos?.[0]) {
  const frame = h("div.photo", icon("camera"));
  if (!id) return frame;
  const load = () => {
    watcher.unobserve(frame);
    const address =
      addresses.get(id) ??
      ("tag" in owner
        ? fetchFile("inventory.getUnitPhoto", { unit: owner.id, photo: id })
        : fetchFile("inventory.getPhoto", { model: owner.id, photo: id })
      ).then(URL.createObjectURL);
    addresses.set(id, address);
    const alt = "tag" in owner ? `Damage to ${owner.tag}` : `Photo of ${owner.name}`;
    address.then(
      (src) => frame.replaceChildren(h("img", { src, alt })),
      () => addresses.delete(id),
    );
    if (addresses.size <= KEPT) return;
    const [[oldest, unused]] = addresses;
    addresses.delete(oldest);
    unused.then(URL.revokeObjectURL, () => undefined);
  };
  if (addresses.has(id)) load();
  else watcher.observe((loaders.set(frame, load), frame));
  return frame;
}

/**
 * A file's picture, upright and no larger than is worth keeping. Its place and date are left behind.
 * @param {Blob} file
 */
export async function readPicture(file) {
  const image = h("img", { src: URL.createObjectURL(file) });
  await image
    .decode()
    .catch(() => {
      throw new Error("That file is no picture that this browser can open. Use a JPEG or a PNG.");
    })
    .finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.naturalWidth, image.naturalHeight));
  const canvas = h("canvas", {
    width: Math.ceil(image.naturalWidth * scale),
    height: Math.ceil(image.naturalHeight * scale),
  });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<Blob>}
 */
export function asJPEG(canvas) {
  return new Promise((resolve, reject) => {
    canvas.toBlob(
      (blob) => (blob ? resolve(blob) : reject(new Error("The picture could not be saved."))),
      "image/jpeg",
      0.85,
    );
  });
}
