"""What release 0.1.0 answered, with a secret that it made and rule files that it read, still holds."""

import json
import re
import shutil

from tests.released.record import EXCHANGES, SECRET_FILE, SERIES, SETTINGS, exchange, series
from tests.server import Server

FREE = {
    "detail",  # its wording is no promise
    "casual",  # in par; the changelog has its new way to play
}
# What an edited file can change is now revalidated, as the changelog says.
EDITABLE = re.compile(r"/v1/rulesets|/v1/daily/[^/]*ruleset=(doubtful|family|joker-yatzy|pocket)$")


def as_released(value, recorded):
    """`value` without the fields that responses have gained since."""
    if isinstance(value, dict) and isinstance(recorded, dict):
        return {
            key: recorded[key] if key in FREE else as_released(inner, recorded[key])
            for key, inner in value.items()
            if key in recorded
        }
    if isinstance(value, list) and isinstance(recorded, list) and len(value) == len(recorded):
        return list(map(as_released, value, recorded))
    return value


def test_recorded_requests_get_the_recorded_answers_and_metrics(own_data_dir):
    shutil.copy(SECRET_FILE, own_data_dir)
    exchanges = [json.loads(line) for line in EXCHANGES.read_text("utf-8").splitlines()]
    assert len(exchanges) > 150
    with Server(own_data_dir, **SETTINGS) as server:
        for recorded in exchanges:
            if EDITABLE.match(recorded["request"]["path"]):
                recorded["headers"]["Cache-Control"] = "no-cache"
            assert as_released(exchange(server, **recorded["request"]), recorded) == recorded
        recorded = {(name, *map(tuple, labels)) for name, *labels in json.loads(SERIES.read_bytes())}
        assert recorded - series(server) == set()
