// Files to and from the room.
import { exchange, parsed, request } from "./api.js";

/**
 * A reply's attachment, or the large file that it names in its place.
 * @template {Operation} Name
 * @param {Name} operation
 * @param {RequestOf<Name>} fields
 * @returns {Promise<File>}
 */
export async function fetchFile(operation, fields) {
  const timeout = 300000;
  const { headers, content } = await exchange(operation, fields, { timeout }, (response) => response);
  const about = headers.get("Gearbus-Reply");
  if (about) {
    const bytes = Uint8Array.from(atob(about.replace(/-/g, "+").replace(/_/g, "/")), (byte) =>
      byte.charCodeAt(0),
    );
    const reply = await parsed(new Blob([bytes]));
    return new File([content], reply.fileName ?? reply.name ?? reply.files?.[0].fileName, {
      type: content.type,
    });
  }
  if (headers.has("Content-Disposition")) return new File([content], "download", { type: content.type });
  const { file, fileName, contentType } = await parsed(content);
  const large = await request("GET", `/api/v1/files/${operation.split(".")[0]}/${file}`, { timeout });
  return new File([large.content], fileName, { type: contentType });
}

/**
 * @param {string} service
 * @param {File} file
 * @returns {Promise<StoredFile>}
 */
export async function upload(service, file) {
  const path = `/api/v1/files/${service}?name=${encodeURIComponent(file.name)}`;
  const headers = { "Content-Type": "application/octet-stream" };
  return parsed((await request("PUT", path, { body: file, headers, timeout: 600000 })).content);
}
