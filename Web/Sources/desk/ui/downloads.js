// Saving a file on this device.
import { fetchFile } from "../data/files.js";
import { h } from "./dom.js";

/** @param {File} file */
export function saveFile(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @template {Operation} Name
 * @param {Name} operation
 * @param {RequestOf<Name>} fields
 */
export const download = async (operation, fields) => saveFile(await fetchFile(operation, fields));
