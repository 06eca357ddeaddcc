"""A benchmark, not a check: how the default marks of `inarow review` compare with those of a deep one.

    INAROW=target/release/inarow python3 .ci/checks/review_stability.py FOLDER RECORD...

Each record is one game that names its rules. FOLDER keeps the deep reviews, which take minutes each.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

INAROW = os.environ["INAROW"]
DEEP_NODES = 2_000_000


def review(record: Path, *flags: str) -> str:
    return subprocess.run([INAROW, "review", record, "--json", *flags], capture_output=True, text=True, check=True).stdout


def marks(review_json: str) -> set[int]:
    return {turn["at"] for turn in json.loads(review_json)["turns"] if turn["mark"]}


def main(folder: Path, records: list[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    given, wanted, shared, seconds = 0, 0, 0, 0.0
    for record in records:
        kept = folder / f"{record.name}.json"
        if not kept.exists():
            kept.write_text(review(record, "--nodes", str(DEEP_NODES)))
        start = time.monotonic()
        default, deep = marks(review(record)), marks(kept.read_text())
        seconds += time.monotonic() - start
        given, wanted, shared = given + len(default), wanted + len(deep), shared + len(default & deep)
        print(f"{record.name}: {len(default)} marks; gone {sorted(default - deep)}; missed {sorted(deep - default)}", flush=True)
    print(f"{shared} of the default's {given} marks are among the deep review's {wanted}. The default took {seconds:.0f} s")


main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
