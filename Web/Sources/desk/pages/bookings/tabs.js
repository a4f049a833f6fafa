// The desk's way between bookings, the waiting list and draws.
import { tabs } from "../../ui/parts.js";

/** @param {"bookings" | "waiting-list" | "draws"} current */
export const bookingTabs = (current) =>
  tabs(
    "",
    [
      ["bookings", "Booked"],
      ["waiting-list", "Waiting list"],
      ["draws", "Draws"],
    ],
    current,
  );
