// When to redraw, so that it delays no scan and loses no click.

/** @type {Promise<unknown> | undefined} */
let press;
addEventListener(
  "pointerdown",
  () => {
    press = new Promise((release) => {
      for (const name of ["pointerup", "pointercancel"])
        addEventListener(name, () => setTimeout(release, 30), { once: true });
      setTimeout(release, 700);
    });
  },
  true,
);

/** A button that was replaced under a finger would lose its click. */
export const pointerReleased = () => press;

/**
 * Puts a redrawing off until what matters more is on the screen, and does it once for many calls.
 * @param {() => void} draw
 */
export function afterPaint(draw) {
  let isDue = false;
  return async () => {
    if (isDue) return;
    isDue = true;
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume, 30)));
    await pointerReleased();
    isDue = false;
    draw();
  };
}
