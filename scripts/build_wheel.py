"""Builds the Python wheel, with the engine inside, into `target/wheels`. Any arguments go to `maturin build`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE = ROOT / "crates" / "python"
# Maturin packs the folder of this name, and pip puts its `scripts` on the PATH.
DATA = CRATE / "torres.data"


def build_engine() -> Path:
    command = ["cargo", "build", "--locked", "--release", "--message-format=json-render-diagnostics"]
    environment = {**os.environ, "TORRES_NEEDS_PAGE": "1"}
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT, env=environment).splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def main() -> int:
    engine = build_engine()
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(engine, DATA / "scripts")
        command = [sys.executable, "-m", "maturin", "build", "--locked", "--release", *sys.argv[1:]]
        return subprocess.run(command, cwd=CRATE).returncode
    finally:
        shutil.rmtree(DATA)


if __name__ == "__main__":
    sys.exit(main())
