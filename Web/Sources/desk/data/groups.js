// The room's categories, renter types and price classes.
import { all } from "./api.js";

/** @param {string} kind */
export const groupNames = async (kind) =>
  (await all("inventory.listGroups", { kind })).map((group) => group.name);
