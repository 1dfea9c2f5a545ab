"""Reading rule sets from TOML: the built-in ones, and an operator's house rules."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from yatzy.errors import Refusal, SetupError, invalid, unknown
from yatzy.rules import slips
from yatzy.rules.documents import Document, build, extend, validate
from yatzy.rules.format import RULESET_ID
from yatzy.rules.ruleset import RuleSet

BUILTIN = Path(__file__).with_name("builtin")
DEFAULT_RULESET = "yatzy"
MAX_FILE_BYTES = 64 * 1024

Notify = Callable[[str], object]


def load_rulesets(
    house_rules: Path | None = None, notify: Notify = lambda notice: None
) -> dict[str, RuleSet]:
    """Every rule set by id, the default and its family first."""
    files = RuleFiles(house_rules, notify)
    rulesets = {name: files[name] for name in files}
    return {
        name: rulesets[name] for name in sorted(rulesets, key=lambda n: not n.startswith(DEFAULT_RULESET))
    }


class RuleFiles(Mapping[str, RuleSet]):
    """The built-in files and those in a folder, by id. Each is read when it is first needed.

    A bad file raises SetupError. `notify` hears of what is allowed, and yet may not be what was meant.
    """

    def __init__(self, house_rules: Path | None, notify: Notify) -> None:
        self._builtin, self._notify = {path.stem: path for path in _files(BUILTIN, notify)}, notify
        own: dict[str, Path] = {}
        for path in _files(house_rules, notify) if house_rules else ():
            if (name := _id_of(path)) in own:
                raise SetupError(f"{path}: there is already a rule set {name!r}. Rename the file.")
            own[name] = path
        self._paths = self._builtin | own
        self._loaded: dict[Path, tuple[RuleSet, Document]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __getitem__(self, name: str) -> RuleSet:
        return self.load_file(self._paths[name])

    def load_file(self, path: Path) -> RuleSet:
        """A file from anywhere."""
        return self._load(path, ())[0]

    def _load(self, path: Path, heirs: tuple[Path, ...]) -> tuple[RuleSet, Document]:
        if path not in self._loaded:
            try:
                self._loaded[path] = self._load_anew(path, heirs)
            except Refusal as refusal:
                key = repr(".".join(map(str, refusal.path)))[1:-1]  # one line, whatever a key holds
                raise SetupError(f"{path}: {key}: {refusal.detail}") from None
        return self._loaded[path]

    def _load_anew(self, path: Path, heirs: tuple[Path, ...]) -> tuple[RuleSet, Document]:
        name = _id_of(path)
        own, parent, inherited = _read(path), None, Document(family=name)
        if (extends := own.pop("extends", None)) is not None:
            known = self._parents(path)
            if extends not in known:
                raise invalid(unknown("rule set", extends, known), "extends")
            if known[extends] in (*heirs, path):
                raise invalid(f"{name} would extend itself.", "extends")
            parent, inherited = self._load(known[extends], (*heirs, path))
        document = extend(inherited, own)
        if path.parent == BUILTIN:
            return build(name, "built-in", document), document
        rules = build(name, "file", document)
        for notice in slips.review(rules, parent, own):
            self._notify(f"{path}: {notice}")
        if name in self._builtin:
            self._notify(f"{path}: It replaces the built-in {name}. Other built-ins stay as they are.")
        return rules, document

    def _parents(self, path: Path) -> dict[str, Path]:
        """What a file can extend. One beside it comes first, but its own id means the built-in."""
        if path.parent == BUILTIN:
            return self._builtin
        beside = {other.stem.lower(): other for other in path.parent.glob("*.[tT][oO][mM][lL]")}
        return self._paths | beside | {(name := _id_of(path)): self._builtin.get(name, path)}


def _id_of(path: Path) -> str:
    if not (match := re.fullmatch(rf"({RULESET_ID})\.toml", path.name.lower())):
        raise SetupError(f"{path}: name the file ID.toml, with an ID of up to 64 of a-z, 0-9 and '-'.")
    return match[1]


def _files(directory: Path, notify: Notify) -> Iterator[Path]:
    """Those that are meant to be rule sets."""
    unread = []
    for path in sorted(directory.iterdir(), key=lambda path: path.stem):
        # Hidden entries are editors' lock files and the innards of a Kubernetes ConfigMap.
        if path.name.startswith("."):
            continue
        if path.name.lower().endswith((".toml", ".toml.txt")):
            yield path
        else:
            unread.append(repr(path.name + "/" * path.is_dir()))
    if unread:
        notify(
            f"{directory}: not read: {', '.join(unread)}. A rule set is a file ID.toml in this very folder."
        )


def _read(path: Path) -> Document:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SetupError(f"{path}: a rule set file is at most {MAX_FILE_BYTES} bytes.")
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise SetupError(f"{path}: the file is not UTF-8. Save it with that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{path}: not valid TOML: {error}") from None
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    return validate(document)
