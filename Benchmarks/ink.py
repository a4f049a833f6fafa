"""Measures the smoothers, and simplifying beside GEOS. `scripts/bench ink` builds the programs."""
import argparse
import json
import math
import pathlib
import random
import statistics
import struct
import tempfile

from harness import output_of, report

Stroke = list[tuple[float, float, float]]


def handwriting(points: int, chance: random.Random) -> Stroke:
    """A pen that swings on each axis as it drifts, sampled at 60 Hz with some noise."""
    swings = [(chance.uniform(5, 45), chance.uniform(0.002, 0.016), chance.uniform(0, 7))
              for _ in range(6)]
    drift = chance.uniform(0, 0.05)

    def place(time: float, axis: int) -> float:
        sway = sum(size * math.sin(rate * time + phase) for size, rate, phase in swings[axis::2])
        return sway + chance.gauss(0, 0.3) + (0 if axis else drift * time)

    return [(place(time, 0), place(time, 1), time) for time in (16.7 * n for n in range(points))]


def write_packed(strokes: list[Stroke], path: pathlib.Path) -> str:
    with path.open("wb") as file:
        file.write(b"GINK")
        for stroke in strokes:
            numbers = [number for point in stroke for number in point]
            file.write(struct.pack(f"<II{len(numbers)}f", len(stroke), 1, *numbers))
    return str(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench ink")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--drawings", type=pathlib.Path,
                        help='real ink to use: {"strokes": [[[x, y, t], ...], ...]} a line')
    options = parser.parse_args()
    chance = random.Random(1)
    strokes = [handwriting(chance.randint(8, 92), chance) for _ in range(1000)]
    if options.drawings:
        strokes = [[(point[0], point[1], point[2]) for point in stroke]
                   for line in options.drawings.read_text().splitlines() if line.strip()
                   for stroke in json.loads(line)["strokes"] if len(stroke) > 1]
    long = handwriting(1_000_000, chance)

    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        batch = write_packed(strokes, folder / "batch")
        jobs = {"geos": ["geos", batch],
                **{job: ["gearbus-ink", job, batch] for job in ["simplify", "fit", "classic"]},
                "fit100k": ["gearbus-ink", "fit", write_packed([long[:100_000]], folder / "short")],
                "fit1m": ["gearbus-ink", "fit", write_packed([long], folder / "long")],
                "live100k": ["gearbus-ink", "live", str(folder / "short")],
                "live1m": ["gearbus-ink", "live", str(folder / "long")]}
        runs = [{job: float(output_of(command)) for job, command in jobs.items()}
                for _ in range(options.runs)]
    rates = {job: round(statistics.median(run[job] for run in runs), 3) for job in jobs}

    print(f"{'':10}{'million points/s':>17}")
    for job, rate in rates.items():
        print(f"{job:10}{rate:17.2f}")
    report({"fitMillionPointsPerSecond": round(rates["fit"], 2),
            "simplifyVsGeos": round(rates["simplify"] / rates["geos"], 2),
            "growthAt10x": round(rates["fit100k"] / rates["fit1m"], 2)},
           {"millionPointsPerSecond": rates}, options.json)


if __name__ == "__main__":
    main()
