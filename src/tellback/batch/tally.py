"""What a run has done so far, and its progress bar on standard error."""

import sys
from typing import TYPE_CHECKING

from tqdm import tqdm

from tellback.writers import printable

if TYPE_CHECKING:
    from tellback.summarize.jobs import Progress


class _Log:
    """Turns each redrawing of the bar into a line, for a standard error that is not a terminal."""

    def write(self, text: str) -> None:
        if text.strip():
            print(text.strip(), file=sys.stderr, flush=True)

    def flush(self) -> None:
        sys.stderr.flush()


class Tally:
    def __init__(self) -> None:
        self.done = self.skipped = self.failed = self._expected = 0
        self._is_terminal = sys.stderr.isatty()
        self._bar = tqdm(
            file=sys.stderr if self._is_terminal else _Log(),
            total=1,
            desc="Summarizing",
            bar_format="{l_bar}{bar}| {elapsed}, {remaining} left{postfix}",
            delay=1 if self._is_terminal else 5,
            mininterval=0.2 if self._is_terminal else 5,
            maxinterval=float("inf"),
            miniters=0,
            smoothing=0.05,
            leave=False,
        )

    def expect(self, conversations: int) -> None:
        self._expected = conversations

    def watch(self, progress: "Progress") -> None:
        self._draw(progress.done / max(progress.total, 1))

    def finish(self) -> None:
        self.done += 1
        self._draw()

    def skip(self) -> None:
        self.skipped += 1
        self._draw()

    def fail(self, cause: object) -> None:
        self.failed += 1
        self.tell(f"Error: {cause}")

    def tell(self, message: str) -> None:
        self.clear()
        print(printable(message), file=sys.stderr)

    def clear(self) -> None:
        """Take the bar off the screen until its next step, so that something else can be printed."""
        if self._is_terminal:
            self._bar.clear()

    def close(self) -> None:
        self._bar.close()

    @property
    def count(self) -> int:
        return self.done + self.skipped + self.failed

    def account(self) -> str:
        counts = {"summarized": self.done, "done before": self.skipped, "failed": self.failed}
        return ", ".join(f"{count} {what}" for what, count in counts.items() if count) + "."

    def _draw(self, part: float = 0) -> None:
        bar = self._bar
        bar.total = max(self._expected, self.count + bool(part), 1)
        if bar.total > 1:
            bar.set_postfix_str(f"{self.count} of {bar.total}", refresh=False)
        if bar.update(self.count + part - bar.n) and not self._is_terminal:
            bar.mininterval = min(2 * bar.mininterval, 300)
