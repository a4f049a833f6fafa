// A sound for each result, so that nobody has to look up while scanning.
import { setting } from "../data/storage.js";

/** Each note's pitch in hertz, and its length in seconds. */
const TUNES = {
  good: [[1320, 0.08]],
  warn: [
    [880, 0.09],
    [880, 0.09],
  ],
  bad: [[220, 0.35]],
};

export const isMuted = setting("muted", false);
/** @type {AudioContext | undefined} */
let audio;

// A browser makes sounds only once somebody has pressed something.
for (const name of ["keydown", "pointerup"]) {
  addEventListener(
    name,
    () => {
      if (!isMuted.get() && audio?.state !== "running")
        (audio = audio ?? new AudioContext()).resume().catch(() => undefined);
    },
    true,
  );
}

/** @param {keyof typeof TUNES} tone */
export function play(tone) {
  if (!audio || isMuted.get()) return;
  let start = audio.currentTime;
  for (const [frequency, seconds] of TUNES[tone]) {
    const note = new OscillatorNode(audio, { frequency, type: tone === "bad" ? "square" : "sine" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.linearRampToValueAtTime(0, start + seconds);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + seconds);
    start += seconds + 0.04;
  }
}
