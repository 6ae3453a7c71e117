"""How long reading takes: a huge export, one huge line in each family, and refusals past the limits.

Run `python benchmarks/reading.py [--messages N]`. Each case is timed in CPU seconds.
"""

import argparse
import datetime
import gzip
import io
import time
import zipfile

from tellback.errors import InputError
from tellback.readers import MAX_UNPACKED_BYTES, read_bytes

LINE_BYTES = 10_000_000
OPENINGS = {
    "text": "Ada: Hello.\nBen: ",
    "prose": "x",
    "captions": "WEBVTT\n\n00:01.000 --> 00:02.000\n",
    "blocks": "Ada Voss  0:01\nHello.\nBen Ito  0:02\n",
    "zoom-chat": "00:00:01\tAda:\t",
    "whatsapp": "14/03/2025, 21:05 - Ada: ",
    "irc": "21:05 <ada> ",
    "table": "speaker,text\nAda,",
    "mail": "From: Ada <ada@example.org>\nSubject: Van\n\n",
    "slack": '[{"type": "message", "ts": "1", "text": "',
}
# Runs of what patterns look for, which is where a careless one would backtrack.
FILLERS = ("word ", " ", "<", "1:", "*", "(", "> ")


def whatsapp_export(messages: int) -> bytes:
    start = datetime.datetime(2021, 1, 1)
    texts = ("Who’s bringing the chairs on Saturday?", "I can take eight\nand a table", "<Media omitted>", "Thanks 👍")
    return "".join(
        f"{start + datetime.timedelta(minutes=2 * n):%d/%m/%Y, %H:%M} - Person {n % 9}: {texts[n % 4]}\n"
        for n in range(messages)
    ).encode()


def zip_past_the_limit() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as writer:
        writer.writestr("_chat.txt", b"a" * (MAX_UNPACKED_BYTES + 1))
    return archive.getvalue()


def seconds_to_read(data: bytes) -> float:
    started = time.process_time()
    list(read_bytes(data, "input", on_notice=lambda notice: None))
    return time.process_time() - started


def seconds_to_refuse(data: bytes) -> float:
    started = time.process_time()
    try:
        seconds_to_read(data)
    except InputError:
        return time.process_time() - started
    raise AssertionError("input past a limit was read")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    messages = parser.parse_args().messages
    export = whatsapp_export(messages)
    print(f"WhatsApp, {messages:,} messages, {len(export) / 1e6:.0f} MB: {seconds_to_read(export):.1f} s", flush=True)
    for family, opening in OPENINGS.items():
        closing = 'x"}]' if family == "slack" else "x"
        lines = ((opening + filler * (LINE_BYTES // len(filler)) + closing, filler) for filler in FILLERS)
        seconds, filler = max((seconds_to_read(text.encode()), filler) for text, filler in lines)
        print(f"One 10 MB line, {family}, slowest filler {filler!r}: {seconds:.1f} s", flush=True)
    past_limits = {
        "zip": zip_past_the_limit(),
        "gzip": gzip.compress(b"a" * (MAX_UNPACKED_BYTES + 1), compresslevel=1),
        "nesting": b"[" * LINE_BYTES,
    }
    for kind, data in past_limits.items():
        print(f"Refusal, {kind}: {seconds_to_refuse(data):.2f} s")


if __name__ == "__main__":
    main()
