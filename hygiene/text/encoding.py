"""Which encoding a file has."""

import codecs

from hygiene.errors import InputError

_BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]


def unreadable(place: str, cause: str) -> InputError:
    return InputError(
        f"{place}: {cause}. Save it as UTF-8, or name its encoding in the policy, as in `encoding: cp1251`."
    )


def encoding_of(data: bytes, given: str = "") -> tuple[bytes, str]:
    """Returns the byte order mark, which is written back, and the encoding. `given` is for what is not UTF-8."""
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return bom, encoding
    # UTF-16 with no mark passes for UTF-8, but for the NUL beside each line end.
    if b"\0\n" not in data and data.decode("utf-8", "ignore").encode() == data:
        return b"", "utf-8"
    if given:
        return b"", given
    import chardet

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    return b"", codecs.lookup(found or "utf-8").name


def known_encoding(name: str) -> str:
    """Its usual name. Raises ValueError unless it is an encoding that Markdown can be saved in."""
    try:
        name = codecs.lookup(name).name
        if "- a\n".encode(name) == b"- a\n" or name.endswith(("-le", "-be")):
            return name
    except (LookupError, ValueError):
        pass
    raise ValueError("write the name of an encoding, such as cp1251 or shift_jis")
