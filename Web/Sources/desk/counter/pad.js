// A surface to draw on. Strokes are kept in the pad's own coordinates, whatever its size on the screen,
// so they outlast scrolling and rotation. Each is drawn as it comes, and replaced once it is smoothed.
import { call, connection } from "../data/api.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";

const POINT_LIMIT = 20000;
const KEY_STEP = 8;
const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/** @param {Stroke} points How far along it each point is. */
function distances(points) {
  let sum = 0;
  return points.map(
    ([x, y], at) => (sum += at > 0 ? Math.hypot(x - points[at - 1][0], y - points[at - 1][1]) : 0),
  );
}

/**
 * Points along a smoothed path, each with the pressure that the pen had as far along its stroke.
 * @param {string} path One M, then L and C.
 * @param {Stroke} stroke
 * @returns {Stroke}
 */
function along(path, stroke) {
  /** @type {Stroke} */
  const points = [];
  for (const command of path.match(/[MLC][^MLC]*/g) ?? []) {
    const numbers = (command.match(/-?[\d.]+(e-?\d+)?/g) ?? []).map(Number);
    const from = points[points.length - 1];
    if (command[0] !== "C") points.push(numbers);
    for (let step = 1; command[0] === "C" && step <= 16; step += 1) {
      const t = step / 16;
      const u = 1 - step / 16;
      points.push(
        [0, 1].map(
          (k) =>
            u ** 3 * from[k] +
            3 * u * u * t * numbers[k] +
            3 * u * t * t * numbers[2 + k] +
            t ** 3 * numbers[4 + k],
        ),
      );
    }
  }
  const drawn = distances(stroke);
  const smooth = distances(points);
  const ratio = drawn[drawn.length - 1] / (smooth[smooth.length - 1] || 1);
  let at = 0;
  return points.map(([x, y], index) => {
    while (at < stroke.length - 1 && drawn[at] < smooth[index] * ratio) at += 1;
    return [x, y, 0, stroke[at][3]];
  });
}

/**
 * @param {object} options
 * @param {string} options.label
 * @param {number} options.width
 * @param {number} options.height
 * @param {string} options.colour
 * @param {HTMLCanvasElement} [options.picture] What is drawn on.
 * @param {Stroke[]} [options.strokes] Drawn earlier. The pad goes on changing this list.
 * @param {() => void} [options.changed]
 */
export function pad({ label, width, height, colour, picture, strokes = [], changed }) {
  const canvas = h("canvas.pad", {
    width,
    height,
    "tabIndex": 0,
    "role": "application",
    "aria-label": `${label}. Arrow keys move the pen, and Space lowers or lifts it.`,
  });
  canvas.style.setProperty("--ratio", String(width / height));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {WeakMap<Stroke, Stroke>} */
  const smoothed = new WeakMap();
  /** @type {{pointer: number, isPen: boolean, stroke: Stroke} | undefined} */
  let drawing;
  let origin = Math.max(0, ...strokes.map((stroke) => stroke[stroke.length - 1][2])) - performance.now();
  let cursor = [width / 4, height / 2];

  /**
   * @param {CanvasRenderingContext2D} onto
   * @param {Stroke} points
   */
  function trace(onto, points, from = 0) {
    Object.assign(onto, { strokeStyle: colour, lineCap: "round", lineJoin: "round" });
    for (let at = from; at < points.length; at += 1) {
      const [x, y, , pressure = 0.5] = points[at];
      const before = points[Math.max(0, at - 1)];
      onto.lineWidth = (width / 600) * (1.2 + 3.2 * pressure);
      onto.beginPath();
      onto.moveTo(before[0], before[1]);
      onto.lineTo(x + 0.01, y);
      onto.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} onto */
  function paint(onto) {
    onto.setTransform(onto.canvas.width / width, 0, 0, onto.canvas.height / height, 0, 0);
    onto.clearRect(0, 0, width, height);
    if (picture) onto.drawImage(picture, 0, 0, width, height);
    for (const stroke of strokes) trace(onto, smoothed.get(stroke) ?? stroke);
  }

  function redraw() {
    paint(context);
    if (canvas.matches(":focus-visible")) trace(context, [[...cursor, 0, 1]]);
    canvas.dataset.smoothed = `${strokes.filter((stroke) => smoothed.has(stroke)).length} of ${strokes.length}`;
    undo.disabled = clear.disabled = strokes.length === 0;
  }

  /** @param {Stroke} stroke Where smoothing is away, it stays as it was drawn. */
  function smooth(stroke) {
    if (!connection.isUp) return;
    call("smoothing.smooth", { strokes: [stroke], tolerance: (1.5 * width) / 600 }).then(
      ({ paths }) => {
        smoothed.set(stroke, along(paths[0], stroke));
        redraw();
      },
      () => undefined,
    );
  }

  /** @param {number[][]} samples Each x, y, time stamp, and maybe pressure. */
  function add(samples) {
    if (!drawing) return;
    const { stroke } = drawing;
    const from = drawing.stroke.length;
    const room = POINT_LIMIT - strokes.reduce((sum, each) => sum + each.length, 0);
    for (const [x, y, time, ...pressure] of samples.slice(0, room)) {
      const place = [Math.max(0, Math.min(width, x)), Math.max(0, Math.min(height, y))].map(
        (value) => Math.round(value * 10) / 10,
      );
      stroke.push([
        ...place,
        Math.max(0, Math.round(time + origin)),
        ...pressure.map((value) => Math.round(value * 100) / 100),
      ]);
    }
    trace(context, stroke, from);
  }

  /** @param {number} pointer @param {boolean} isPen */
  function begin(pointer, isPen) {
    if (strokes.length === 0) origin = -performance.now();
    strokes.push((drawing = { pointer, isPen, stroke: [] }).stroke);
  }

  function end() {
    if (!drawing) return;
    if (drawing.stroke.length > 0) smooth(drawing.stroke);
    else strokes.pop();
    drawing = undefined;
    redraw();
    changed?.();
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (event.pointerId !== drawing?.pointer) return;
    const box = canvas.getBoundingClientRect();
    const events = event.getCoalescedEvents?.() ?? [];
    add(
      (events.length > 0 ? events : [event]).map(({ clientX, clientY, timeStamp, pressure }) => [
        ((clientX - box.left) / box.width) * width,
        ((clientY - box.top) / box.height) * height,
        timeStamp,
        // A mouse or a finger reports a pressure that it does not have.
        ...(drawing?.isPen ? [pressure] : []),
      ]),
    );
  }

  canvas.addEventListener("pointerdown", (event) => {
    const isPen = event.pointerType === "pen";
    // A touch that a pen interrupts was the hand which holds it.
    if (drawing && isPen && !drawing.isPen) drawing.stroke.length = 0;
    else if (drawing || event.button > 0) return;
    end();
    event.preventDefault();
    canvas.setPointerCapture(event.pointerId);
    begin(event.pointerId, isPen);
    follow(event);
  });
  canvas.addEventListener("pointermove", follow);
  // By the Pointer Events specification a browser cancels a pointer that it has taken for a palm, and then
  // releases its capture. One that only loses its capture has drawn what it meant to.
  for (const name of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
    canvas.addEventListener(name, (event) => {
      if (event.pointerId !== drawing?.pointer) return;
      if (name === "pointercancel") drawing.stroke.length = 0;
      end();
    });
  }
  // `touch-action` does not stop iPadOS from taking quick strokes of a Pencil for handwriting (WebKit bug
  // 217430). Cancelling the touch events does.
  for (const name of ["touchstart", "touchmove"])
    canvas.addEventListener(name, (event) => event.cancelable && event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("blur", () => (drawing?.pointer === -1 ? end() : redraw()));
  canvas.addEventListener("keydown", (event) => {
    const move = ARROWS.get(event.key);
    if (!move && event.key !== " ") return;
    event.preventDefault();
    if (move)
      cursor = [width, height].map((most, k) =>
        Math.max(0, Math.min(most, cursor[k] + (move[k] * KEY_STEP * width) / 600)),
      );
    else if (drawing) end();
    else begin(-1, false);
    add([[...cursor, event.timeStamp]]);
    redraw();
  });

  /** @param {number} count */
  const keepOnly = (count) => {
    drawing = undefined;
    strokes.length = count;
    redraw();
    changed?.();
  };
  const undo = button("Undo", () => keepOnly(strokes.length - 1));
  const clear = button("Clear", () => keepOnly(0));
  new ResizeObserver(() => {
    const pixels = Math.max(1, canvas.clientWidth * devicePixelRatio);
    canvas.width = pixels;
    canvas.height = (pixels * height) / width;
    redraw();
  }).observe(canvas);
  strokes.forEach(smooth);

  /** The picture with the ink, at the pad's own size. */
  function flattened() {
    const copy = h("canvas", { width, height });
    paint(/** @type {CanvasRenderingContext2D} */ (copy.getContext("2d")));
    return copy;
  }
  return { canvas, controls: [undo, clear], flattened };
}
