// Makes a camera's picture small enough to keep.
import { h } from "./dom.js";

const LONGEST_SIDE = 1600;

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
