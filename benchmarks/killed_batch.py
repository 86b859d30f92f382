"""Whether a batch of 200 clips that is killed 10 times ends as an undisturbed one does.

Usage: python benchmarks/killed_batch.py CLIPS_DIR
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def contents(folder: Path) -> dict[Path, bytes]:
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def main(clips: Path, work: Path) -> None:
    (work / "clips").mkdir()
    for path in sorted(clips.glob("*.mp4"))[:200]:
        shutil.copy(path, work / "clips")
    batch = [sys.executable, "-m", "vnutri", "batch", work / "clips", "--out"]
    random.seed(0)
    for finished in sorted(random.sample(range(1, 195), 10)):
        with subprocess.Popen([*batch, work / "killed"]) as process:
            time.sleep(0.5)
            while process.poll() is None and len(list(work.glob("killed/.done/*.json"))) < finished:
                time.sleep(0.02)
            time.sleep(0.2 * random.random())
            process.kill()
        print(f"ended with {process.returncode} after {finished} clips", flush=True)
    for name in ("killed", "calm"):
        subprocess.run([*batch, work / name], check=True)
    killed, calm = contents(work / "killed"), contents(work / "calm")
    differing = [name for name in killed | calm if killed.get(name) != calm.get(name)]
    print(f"{len(calm)} files, of which {len(differing)} differ", *differing[:5])
    sys.exit(bool(differing))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]), Path(name))
