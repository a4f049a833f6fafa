// Sample records, as the room sends them.

export const sampleRoom = (fields) => ({
  id: "room",
  name: "Sample room",
  timeZone: "America/Chicago",
  currency: "USD",
  terms: "Sample terms.",
  openingHours: [],
  closedDays: [],
  taxPercent: 0,
  graceMinutes: 0,
  lateFeePercent: 0,
  ...fields,
});

export const sampleAccount = (role, rooms = []) => ({ id: "account", username: "worker", role, rooms });

export const model = (id, fields) => ({
  id,
  name: id,
  kind: "tagged",
  units: 1,
  contents: [],
  classRates: [],
  ...fields,
});

export const unit = (tag, model, fields) => ({
  id: `id-${tag}`,
  room: "room",
  tag,
  model,
  condition: "ok",
  ...fields,
});

/** A tag, or a quantity of units yet to be chosen or of counted gear. */
export const piece = (what, stage = "held") =>
  typeof what === "number"
    ? { quantity: what, stage, pinned: false }
    : { unit: `id-${what}`, tag: what, quantity: 1, stage, pinned: stage === "held" };

export function line(model, pieces, fields = {}) {
  const quantity = pieces.reduce((sum, each) => sum + each.quantity, 0);
  return {
    model,
    name: model,
    kind: "tagged",
    quantity,
    pieces,
    amount: 0,
    ...fields,
    terms: { pooled: true, ...fields.terms },
  };
}

/** From noon on 1 March 2031, for two days. */
export const booking = (lines, fields) => ({
  ...{ id: "booking", number: 1, version: 1, room: "room", person: "a", personName: "Sample Borrower A" },
  ...{
    status: "confirmed",
    from: "2031-03-01T12:00:00-06:00",
    to: "2031-03-03T12:00:00-06:00",
    chargedDays: 2,
  },
  ...{ currency: "USD", subtotal: 0, discount: 0, taxPercent: 0, tax: 0, total: 0, deposit: 0, terms: {} },
  ...{ depositHeld: 0, fees: 0, paid: 0, balance: 0 },
  lines: lines.map((each, index) => ({ id: index + 1, ...each })),
  ...fields,
});

/** Each line's pieces, as "TAG stage" or "3 stage". */
export const stages = ({ lines }) =>
  lines.map(({ pieces }) => pieces.map(({ tag, quantity, stage }) => `${tag ?? quantity} ${stage}`).sort());
