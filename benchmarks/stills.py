"""A day of stills through `vnutri batch`: its time and memory, and the cooks that it finds.

    python benchmarks/stills.py STEP_S COOK_DIR...

The day lasts 16 hours and has a still every STEP_S. Each COOK_DIR is a run of stills, which is
replayed at its own pace. Between the cooks the camera faces a wall.
"""

import resource
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import IFD, Base

from vnutri.media.cook import Cook
from vnutri.media.frame import to_jpeg
from vnutri.media.paths import media_in

DAY_S = 16 * 3600


def write_day(folder: Path, step_s: int, cooks: list[Path]) -> None:
    times_s = np.arange(0, DAY_S, step_s)
    jpegs = [to_jpeg(Image.new("RGB", (640, 480), "grey"))] * len(times_s)
    for number, source in enumerate(cooks):
        start_s = (number + 0.5) * DAY_S / len(cooks)
        cook = Cook(media_in(source))
        print(f"{source.name} is at {start_s:.0f} to {start_s + cook.duration_s:.0f} s")
        for time_s, jpeg in cook.at_rate(1 / step_s, lambda frame: to_jpeg(frame.picture())):
            jpegs[int((start_s + time_s) / step_s)] = jpeg
    folder.mkdir(parents=True)
    for time_s, jpeg in zip(times_s.tolist(), jpegs, strict=True):
        exif, taken = Image.Exif(), datetime(2024, 3, 4, 6) + timedelta(seconds=time_s)
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        tags = exif.tobytes()
        segment = b"\xff\xe1" + (len(tags) + 2).to_bytes(2) + tags
        (folder / f"IMG_{time_s:05}.jpg").write_bytes(jpeg[:2] + segment + jpeg[2:])


def main(step_s: int, cooks: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in"), Path(folder, "out")
        write_day(source / "day", step_s, cooks)
        for run in ("First run", "Second run"):
            started = time.monotonic()
            command = ["-m", "vnutri", "batch", str(source), "--out", str(out), "--no-cache"]
            subprocess.run([sys.executable, *command], check=True)
            print(f"{run}: {time.monotonic() - started:.0f} s")
        peak_gb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
        print(f"{DAY_S // step_s:,} stills, at most {peak_gb:.1f} GB")
        for result in sorted(out.glob("*.json")):
            print(f"{result.name}: {result.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]), list(map(Path, sys.argv[2:])))
