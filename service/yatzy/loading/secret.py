"""The secret that decides the daily dice, and the one that a machine keeps when none is set."""

import os
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path

from yatzy.errors import SetupError
from yatzy.loading.settings import Settings, parse_secret


def find_daily_secret(settings: Settings, notify: Callable[[str], object]) -> str:
    """The configured secret, or else this machine's own, of which `notify` is told."""
    if settings.daily_secret:
        return settings.daily_secret
    if settings.require_daily_secret:
        raise SetupError("YATZY_DAILY_SECRET must be set, to the same value for every replica.")
    path = settings.data_dir / "daily-secret"
    try:
        verb = "Created" if not path.exists() and _create(path) else "Using"
        # What is not UTF-8 becomes unprintable, as it does in the environment.
        secret = parse_secret(path.read_text("utf-8-sig", "surrogateescape").strip())
    except OSError as error:
        raise SetupError(f"YATZY_DAILY_SECRET is not set, and {path} failed: {error.strerror}.") from None
    except ValueError as error:
        raise SetupError(f"{path} is not valid: {error}") from None
    notify(
        f"YATZY_DAILY_SECRET is not set. {verb} the local secret in {path}; other machines deal other dice."
    )
    return secret


def _create(path: Path) -> bool:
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
