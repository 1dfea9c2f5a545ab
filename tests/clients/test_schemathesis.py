"""Generated requests against the real server. FUZZ_EXAMPLES=1500 makes the run long; -s shows its counts."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.api.contract import OPERATIONS
from tests.server import Server

CONFIG = Path(__file__).with_name("schemathesis.toml")


def test_no_request_gets_an_answer_outside_the_document(data_dir, tmp_path):
    with Server(data_dir) as server:
        run = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "--config-file", CONFIG),
                *("run", f"{server.url}/openapi.json", "--checks", "all"),
                *("--max-examples", os.environ.get("FUZZ_EXAMPLES", "30")),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        entries = [json.loads(line) for line in server.log.splitlines() if '"route"' in line]
    statuses = Counter(entry["status"] for entry in entries)
    served = Counter(entry["route"] for entry in entries if entry["status"] == 200)
    print(run.stdout, f"{len(entries)} requests: {statuses}", f"Answered with 200: {served}", sep="\n")
    assert run.returncode == 0, run.stderr
    assert max(statuses) < 500
    assert {path.replace("{", "<").replace("}", ">") for _, path, _ in OPERATIONS.values()} <= set(served)
    assert statuses[200] > len(entries) / 10
