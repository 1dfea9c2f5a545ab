"""The document's examples. `python -m tests.api.examples` records their responses again."""

import json
import re
import tempfile
from urllib.parse import urlencode

from tests.api.contract import OPERATIONS, Api
from tests.server import Server
from yatzy.api.spec import EXAMPLES


def abridge(value):
    """Long lists of objects or lists keep their first two, and metrics the build's lines."""
    if isinstance(value, dict):
        return {key: abridge(inner) for key, inner in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        return [abridge(inner) for inner in (value[:2] if len(value) > 3 else value)]
    if isinstance(value, str) and "\n" in value:
        return "".join(re.findall(r".*yatzy_build_info.*\n", value))
    return value


def run(api, name, example):
    method, path, _ = OPERATIONS[name]
    url = f"{path.format(**example.get('path', {}))}?{urlencode(example.get('query', {}))}"
    response = api.send(method, url, **({"json": example["body"]} if "body" in example else {}))
    assert api.response.status_code == 200, response
    return abridge(response)


def _compact(value, indent=""):
    """JSON that breaks only what does not fit on a line."""
    line, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    if len(indent + line) <= 100 or isinstance(value, str):
        return line
    if isinstance(value, dict):
        parts = [f"{json.dumps(key)}: {_compact(part, inner)}" for key, part in value.items()]
    else:
        parts = [_compact(part, inner) for part in value]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{line[-1]}"


if __name__ == "__main__":
    examples = json.loads(EXAMPLES.read_bytes())
    with tempfile.TemporaryDirectory() as data_dir, Server(data_dir) as server:
        verify = server.get("/openapi.json").json()["paths"]["/v1/daily/{date}/verify"]["post"]
        examples["verifyDaily"]["body"] = verify["requestBody"]["content"]["application/json"]["example"]
        for name, example in examples.items():
            example["response"] = run(Api(server), name, example)
    EXAMPLES.write_text(_compact(examples) + "\n", encoding="utf-8")
