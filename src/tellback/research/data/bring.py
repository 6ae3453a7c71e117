"""Bring one corpus into the corpora folder."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tellback.errors import InputError
from tellback.research.corpora import write_lines
from tellback.research.data.catalogue import CORPORA
from tellback.research.data.upstream import Upstream, download, unpack


def bring(name: str, corpora: Path, *, sources: Sequence[Path] = (), replace: bool = False) -> dict[Path, int]:
    """Convert the local `sources`, or else a download. Returns the files written, with their numbers of lines.

    Nothing is written until everything is converted.
    """
    corpus, folder = CORPORA[name], corpora / name
    if not replace and any(folder.glob("*.gz")):
        raise InputError(f"{folder} already holds {name}. Add --force to convert it again.")
    origin = ", ".join(map(str, sources or corpus.urls))
    with TemporaryDirectory(prefix="tellback-") as scratch:
        sources = sources or [download(url, Path(scratch)) for url in corpus.urls]
        upstream = Upstream([unpack(source, Path(scratch, str(number))) for number, source in enumerate(sources)])
        try:
            files = {folder / f"{file}.gz": lines for file, lines in corpus.convert(upstream) if lines}
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"{origin} is damaged, or is not {name} in its upstream form ({type(error).__name__}: {error}). "
                f"It should hold {corpus.expects}."
            ) from error
    if not files:
        raise InputError(f"{origin} holds nothing of {name}. It should hold {corpus.expects}.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, lines in files.items():
        write_lines(lines, path)
    return {path: len(lines) for path, lines in files.items()}
