"""Runs the models of a generated Dart client, with the SDK alone."""

import json
import re
import subprocess

# The client's HTTP layer needs packages from Dart's registry. The models only name these classes of them.
_OUTSIDE = re.compile(
    r"^(import 'package:|part '(api/|auth/|api_client)|var defaultApiClient).*", re.MULTILINE
)
_STAND_INS = """
class DeepCollectionEquality {
  const DeepCollectionEquality();
  bool equals(a, b) => throw UnimplementedError();
}
class DateFormat { DateFormat(String pattern); }
abstract class Response { get headers; get body; get bodyBytes; }
"""
_MAIN = """
void main() {
  final pairs = jsonDecode(stdin.readLineSync()!);
  for (final pair in pairs) print(jsonEncode(models[pair[0]]!(pair[1])));
}
"""


def through_models(client, pairs):
    """For each pair of a model's name and a JSON value, what that model writes after reading the value."""
    library = _OUTSIDE.sub("", (client / "lib/api.dart").read_text(encoding="utf-8"))
    models = ", ".join(f"'{name}': {name}.fromJson" for name in dict(pairs))
    program = client / "lib/main.dart"
    program.write_text(f"{library}{_STAND_INS}final models = {{{models}}};{_MAIN}", encoding="utf-8")
    command = "dart", "--enable-asserts", program
    done = subprocess.run(
        command, input=json.dumps(pairs), capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
