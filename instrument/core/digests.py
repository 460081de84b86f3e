"""SHA-256 digests, in lower-case hex."""

from hashlib import sha256

from instrument.core.strict_json import canonical


def digest(value: object) -> str:
    """The digest of a value's canonical JSON."""
    return sha256(canonical(value)).hexdigest()


def digest_bytes(data: bytes) -> str:
    return sha256(data).hexdigest()
