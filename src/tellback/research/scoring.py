"""The figures that we report: ROUGE, confidence intervals, percentages and the area under a curve."""

import functools
from collections.abc import Sequence
from importlib.metadata import version

import numpy as np
from nltk.stem.porter import PorterStemmer
from rouge_score import rouge_scorer, tokenize, tokenizers

ROUGES = ("rouge1", "rouge2", "rougeL")
_RESAMPLES = 1000


class _StemmingTokenizer(tokenizers.Tokenizer):
    """The scorer's own tokenizer, remembering its stems: stemming takes most of its time."""

    stem = staticmethod(functools.cache(PorterStemmer().stem))

    def tokenize(self, text: str) -> list[str]:
        return tokenize.tokenize(text, self)


def scorer_name() -> str:
    return f"rouge-score {version('rouge-score')}, stemmed F1, mean over references; 95% bootstrap intervals"


def rouge(summaries: Sequence[str], references: Sequence[Sequence[str]], kinds: Sequence[str] = ROUGES) -> np.ndarray:
    """Percentages, `[example, kind]`, each the mean over that example's references."""
    scorer = rouge_scorer.RougeScorer(kinds, tokenizer=_StemmingTokenizer())
    rows = []
    for summary, wanted in zip(summaries, references, strict=True):
        scores = [scorer.score(reference, summary) for reference in wanted]
        rows.append([100 * np.mean([score[kind].fmeasure for score in scores]) for kind in kinds])
    return np.array(rows)


def interval(values: np.ndarray) -> dict[str, float]:
    """The mean with its 95% bootstrap interval. Pass differences to compare two systems pair by pair."""
    draws = np.random.default_rng(0).integers(len(values), size=(_RESAMPLES, len(values)))
    low, high = np.percentile(values[draws].mean(axis=1), [2.5, 97.5])
    return {"mean": round(float(values.mean()), 2), "low": round(float(low), 2), "high": round(float(high), 2)}


def rouge_intervals(scores: np.ndarray, kinds: Sequence[str] = ROUGES) -> dict[str, dict[str, float]]:
    return {kind: interval(scores[:, column]) for column, kind in enumerate(kinds)}


def percent(part: float, whole: float, *, digits: int = 1) -> float:
    return round(100 * part / (whole or 1), digits)


def roc_auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive scores above a negative; a tie counts half."""
    negatives, positives = np.sort(scores[~positive]), scores[positive]
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return round(float(below.sum() / (2 * len(negatives) * len(positives) or 1)), 4)
