"""Naming the files that are not text, so that the refusal says what to do instead."""

from tellback.errors import InputError

_ADVICE = {
    "audio": "Tellback does not transcribe: make a transcript first, for example with Whisper",
    "video": "Tellback does not transcribe: download the meeting's transcript, or make one with Whisper",
    "image": "Export the conversation as text",
}


def refuse_binary(name: str, signature: bytes) -> None:
    """Raise if the first bytes are those of a known kind of file that is not text."""
    # Some signatures are mere letters (`BM`, `MZ`), and a transcript may open with the same ones.
    if signature.startswith((b"\xff\xfe", b"\xfe\xff")) or not (b"\0" in signature or signature.startswith(b"%PDF-")):
        return
    import filetype

    if (kind := filetype.guess(signature)) and signature[1:8:2] != bytes(4):
        family = kind.mime.split("/")[0]
        described = f"{kind.extension.upper()} {family if family in _ADVICE else 'file'}"
        advice = _ADVICE.get(family, "Save it as text, DOCX or CSV, or unpack it, and try again")
        raise InputError(f"{name}: this is binary data ({described}), not a transcript. {advice}.")
