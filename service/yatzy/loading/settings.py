"""The YATZY_* settings. click's types parse them, as they do the commands' options."""

import difflib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

import click
import platformdirs

from yatzy.errors import SetupError, unknown
from yatzy.loading.machine import cores
from yatzy.loading.zones import zone_named, zone_names
from yatzy.play.daily import secrecy


class _Between(click.IntRange):
    name = "whole number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        value = ascii(value)[1:-1]  # escaped, or int() would read the digits of any script
        return super().convert(value, param, ctx)


def _directory(existing: bool) -> Callable[[str], Path]:
    check: Any = click.Path(exists=existing, file_okay=False, readable=existing, executable=existing)
    return lambda text: Path(check(os.path.expanduser(text))).absolute()  # noqa: PTH111 (pathlib's can raise)


def parse_secret(text: str) -> str:
    if not secrecy.is_strong(text):
        raise ValueError(secrecy.REQUIREMENT)
    return text


def _origins(text: str) -> tuple[str, ...]:
    origins = () if text == "none" else tuple(origin.strip().rstrip("/") for origin in text.split(","))
    if origins != ("*",) and not all(re.fullmatch(r"[a-z][a-z0-9-]*://[\w.-]+(:\d+)?", o) for o in origins):
        raise ValueError("Give *, none, or origins such as https://example.com with commas between.")
    return origins


def _ids(text: str) -> tuple[str, ...]:
    return () if text == "none" else tuple(dict.fromkeys(text.replace(",", " ").split()))


def _zone(text: str) -> ZoneInfo:
    if text not in zone_names():
        raise ValueError(
            f"{unknown('time zone', text, zone_names())} Give an IANA name, such as Europe/Oslo."
        )
    return zone_named(text)


def _user_data_dir() -> Path:
    try:
        return platformdirs.user_data_path("yatzy")
    except RuntimeError:
        raise SetupError("YATZY_DATA_DIR must be set, as this user has no home directory.") from None


def _setting(parse: Callable[[str], Any], default: Any = None, **options: Any) -> Any:
    return field(default=default, metadata={"parse": parse}, **options)


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=_user_data_dir, metadata={"parse": _directory(existing=False)})
    prebuilt_dir: Path | None = _setting(_directory(existing=True))
    rulesets_dir: Path | None = _setting(_directory(existing=True))
    chance_tables: tuple[str, ...] = _setting(_ids, ("yatzy",))
    custom_rulesets: bool = _setting(click.BOOL, True)
    custom_cache_mb: int = _setting(_Between(32, 1000), 48)
    daily_secret: str | None = _setting(parse_secret, repr=False)
    require_daily_secret: bool = _setting(click.BOOL, False)
    daily_zone: ZoneInfo | None = _setting(_zone)
    operator_token: str | None = _setting(parse_secret, repr=False)
    host: str = _setting(str, "127.0.0.1")
    port: int = _setting(_Between(1, 65535), 8000)
    workers: int = _setting(_Between(1, 256), min(cores(), 8))
    threads: int = _setting(_Between(1, 256), cores())
    cors_origins: tuple[str, ...] = _setting(_origins, ("*",))
    game: bool = _setting(click.BOOL, True)
    access_log: bool = _setting(click.BOOL, True)
    idle_timeout: int = _setting(_Between(1, 3600), 75)
    read_timeout: int = _setting(_Between(1, 3600), 10)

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
                except (click.BadParameter, ValueError) as error:
                    source = f"--{setting.name}" if option else name
                    raise SetupError(f"{source} is not valid: {error}") from None
        return cls(**values)
