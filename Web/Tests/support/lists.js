// Handlers for the lists from which the copy is made.

/** @param {Record<string, object[]>} records By the list's noun, such as `People`. */
export function listsOf(given) {
  const records = Object.assign(given, { Repairs: [], Classes: [], Rules: [], TrainingRecords: [], ...given });
  const fits = (item, filters) =>
    ["id", "status", "packedIn"].every((name) => !filters[name] || item[name] === filters[name]) &&
    (!filters.ids || filters.ids.includes(item.id));
  return Object.fromEntries(
    Object.keys(records).map((noun) => [
      `inventory.list${noun}`,
      (filters) => ({ items: records[noun].filter((item) => fits(item, filters)) }),
    ]),
  );
}
