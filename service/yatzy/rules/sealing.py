"""Bytes as text that is safe in a URL, with a checksum that tells when it was cut short or mistyped."""

import base64
import zlib


def seal(label: str, packed: bytes) -> str:
    """The checksum also covers a `label` that stands beside the text."""
    checksum = zlib.crc32(label.encode() + packed).to_bytes(4)
    return base64.urlsafe_b64encode(checksum + packed).decode().rstrip("=")


def unseal(label: str, text: str) -> bytes | None:
    try:
        packed = base64.urlsafe_b64decode(text + "==")[4:]
    except ValueError:
        return None
    return packed if seal(label, packed) == text else None
