"""The YATZY_* settings, and the secret that a machine keeps when none is set."""

import difflib
import os
import re
import secrets
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import platformdirs

from yatzy.errors import SetupError
from yatzy.loading.machine import cores

SECRET_LENGTH = 32


def _secret(text: str) -> str:
    if len(text) < SECRET_LENGTH or not text.isprintable():
        raise ValueError(f"must be {SECRET_LENGTH} printable characters or more")
    return text


def _flag(text: str) -> bool:
    yes, no = ("true", "1", "yes", "on"), ("false", "0", "no", "off")
    if text.lower() not in yes + no:
        raise ValueError("must be true or false")
    return text.lower() in yes


def _between(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", text) or not low <= int(text) <= high:
            raise ValueError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return parse


def _place(text: str) -> Path:
    path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (pathlib's raises on an unknown user)
    if os.path.exists(path) and not path.is_dir():  # noqa: PTH110 (pathlib's raises without permission)
        raise ValueError(f"must be a directory, and {path} is a file")
    return path


def _directory(text: str) -> Path:
    if not os.access(path := _place(text), os.R_OK | os.X_OK):
        raise ValueError(f"must be a readable directory, and {path} is not")
    return path


def _origins(text: str) -> tuple[str, ...]:
    origins = () if text == "none" else tuple(origin.strip().rstrip("/") for origin in text.split(","))
    if origins != ("*",) and not all(re.fullmatch(r"[a-z][a-z0-9-]*://[\w.-]+(:\d+)?", o) for o in origins):
        raise ValueError("must be *, none, or origins such as https://example.com with commas between")
    return origins


def _user_data_dir() -> Path:
    try:
        return platformdirs.user_data_path("yatzy")
    except RuntimeError:
        raise SetupError("YATZY_DATA_DIR must be set, as this user has no home directory.") from None


def _setting(parse: Callable[[str], Any], default: Any = None, **options: Any) -> Any:
    return field(default=default, metadata={"parse": parse}, **options)


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=_user_data_dir, metadata={"parse": _place})
    prebuilt_dir: Path | None = _setting(_directory)
    rulesets_dir: Path | None = _setting(_directory)
    daily_secret: str | None = _setting(_secret, repr=False)
    require_daily_secret: bool = _setting(_flag, False)
    operator_token: str | None = _setting(_secret, repr=False)
    host: str = _setting(str, "127.0.0.1")
    port: int = _setting(_between(1, 65535), 8000)
    workers: int = _setting(_between(1, 256), min(cores(), 8))
    threads: int = _setting(_between(1, 256), cores())
    cors_origins: tuple[str, ...] = _setting(_origins, ("*",))
    game: bool = _setting(_flag, True)
    access_log: bool = _setting(_flag, True)
    idle_timeout: int = _setting(_between(1, 3600), 75)
    read_timeout: int = _setting(_between(1, 3600), 10)

    @classmethod
    def load(cls, environment: Mapping[str, str] = os.environ, **options: str | None) -> Self:
        """From the environment and command-line `options`, which win. An empty value counts as unset."""
        known = {f"YATZY_{setting.name.upper()}": setting for setting in fields(cls)}
        # Kubernetes adds YATZY_* variables of its own for a Service of that name, so only near misses count.
        for name in sorted(environment.keys() - known):
            if name.startswith("YATZY_") and (nearest := difflib.get_close_matches(name, known, 1, 0.9)):
                raise SetupError(f"{name} is not a setting. Did you mean {nearest[0]}?")
        values = {}
        for name, setting in known.items():
            option = options.get(setting.name)
            text = (option or environment.get(name, "")).strip()
            if text and (option or name != "YATZY_PORT" or not text.startswith("tcp://")):  # Kubernetes again
                try:
                    values[setting.name] = setting.metadata["parse"](text)
                except (ValueError, OSError) as error:
                    raise SetupError(f"{f'--{setting.name}' if option else name} {error}.") from None
        return cls(**values)

    def find_daily_secret(self, notify: Callable[[str], object]) -> str:
        """The configured secret, or else this machine's own, of which `notify` is told."""
        if self.daily_secret:
            return self.daily_secret
        if self.require_daily_secret:
            raise SetupError("YATZY_DAILY_SECRET must be set, to the same value for every replica.")
        path = self.data_dir / "daily-secret"
        try:
            verb = "Created" if not path.exists() and _create_secret(path) else "Using"
            secret = _secret(path.read_text(encoding="utf-8-sig").strip())
        except OSError as error:
            raise SetupError(f"YATZY_DAILY_SECRET is not set, and {path} failed: {error.strerror}.") from None
        except ValueError:
            raise SetupError(f"{path} must hold {SECRET_LENGTH} printable characters or more.") from None
        notify(
            f"YATZY_DAILY_SECRET is not set. {verb} the local secret in {path}; "
            "other machines deal other dice."
        )
        return secret


def _create_secret(path: Path) -> bool:
    """Linking a finished file into place lets exactly one of several racing processes win."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=".secret") as file:  # mode 0600
        print(secrets.token_hex(32), file=file, flush=True)
        os.fsync(file.fileno())
        try:
            os.link(file.name, path)
        except FileExistsError:
            return False
    return True
