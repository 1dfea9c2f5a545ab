"""What may serve as a secret. It stands apart so that reading the settings imports no solver."""

REQUIREMENT = "A secret has 32 printable characters or more."


def is_strong(secret: object) -> bool:
    return isinstance(secret, str) and len(secret) >= 32 and secret.isprintable()
