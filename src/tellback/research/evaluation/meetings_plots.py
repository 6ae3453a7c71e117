"""Pictures of the test-time studies and of utterance attention."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tellback.conversation import Conversation, Link
from tellback.research.evaluation.meetings_studies import Row
from tellback.research.scoring import ROUGES
from tellback.summarize.ddams import DdamsSummarizer
from tellback.summarize.ddams_text import SENTENCE_END

_ROUGE_NAMES = dict(zip(ROUGES, ("ROUGE-1", "ROUGE-2", "ROUGE-L"), strict=True))
_DOTS_AN_INCH = 110


def plot_shares(rows: Sequence[Row], path: Path) -> None:
    figure = Figure((9, 2.6), layout="constrained")
    for axes, (kind, name) in zip(figure.subplots(1, len(ROUGES)), _ROUGE_NAMES.items(), strict=True):
        means, errors = _intervals(rows, kind)
        axes.errorbar([100 * row["share"] for row in rows], means, errors, fmt="o-", capsize=3)
        axes.set(title=name, xlabel="Links kept (%)")
    figure.savefig(path, dpi=_DOTS_AN_INCH)


def plot_relations(rows: Sequence[Row], path: Path) -> None:
    """The distribution of relations, beside the scores with each one alone."""
    rows = sorted(rows, key=lambda row: -row["links"])
    scored = [row for row in rows if row["links"]]
    figure = Figure((11, 4.4), layout="constrained")
    distribution, *others = figure.subplots(1, 1 + len(ROUGES), sharey=True)
    distribution.bar_label(distribution.barh([row["relation"] for row in rows], [row["links"] for row in rows]))
    distribution.set(title="Links", xmargin=0.25)
    distribution.invert_yaxis()
    for axes, (kind, name) in zip(others, _ROUGE_NAMES.items(), strict=True):
        means, errors = _intervals(scored, kind)
        axes.errorbar(means, range(len(scored)), xerr=errors, fmt="o", capsize=3)
        axes.set(title=f"{name}, kept alone")
    figure.savefig(path, dpi=_DOTS_AN_INCH)


def plot_attention(summarizer: DdamsSummarizer, meeting: Conversation, links: Sequence[Link], path: Path) -> None:
    """Each summary sentence's mean attention over the meeting's utterances."""
    encoded, vocabulary = summarizer.encode(meeting, links), summarizer.vocabulary
    summary, attention = summarizer.utterance_attention(encoded)
    breaks = np.flatnonzero(np.array(summary[:-1]) == vocabulary.ids[SENTENCE_END]) + 1
    openings = [encoded.text_of(sentence[:9], vocabulary) + " …" for sentence in np.split(np.array(summary), breaks)]
    figure = Figure((11, 1.2 + 0.22 * len(openings)), layout="constrained")
    axes = figure.subplots()
    means = [rows.mean(axis=0) for rows in np.split(attention, breaks)]
    figure.colorbar(axes.imshow(means, aspect="auto", cmap="Blues", interpolation="nearest"), label="Mean attention")
    axes.set_yticks(range(len(openings)), openings, fontsize=8, parse_math=False)
    axes.set_xlabel(f"Utterance of {meeting.id}", parse_math=False)
    figure.savefig(path, dpi=_DOTS_AN_INCH)


def _intervals(rows: Sequence[Row], kind: str) -> tuple[np.ndarray, np.ndarray]:
    means, *bounds = np.array([[row[kind][key] for row in rows] for key in ("mean", "low", "high")])
    return means, np.abs(bounds - means)
