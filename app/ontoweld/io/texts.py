"""Text that is written back as it was read."""

import codecs


def exact_codec(data: bytes, encoding: str) -> str:
    """The codec under which `data` keeps its byte order, and its byte order mark as a character.

    >>> exact_codec("a".encode("utf-8-sig"), "utf-8-sig"), exact_codec(b"\\xfe\\xff\\0a", "UTF-16")
    ('utf-8', 'utf-16-be')
    """
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data[:1] in (b"\xfe", b"\0") else f"{name}-le"
    return name
