"""What AMI and ICSI have in common: utterances from dialogue acts, and summaries and topics that point to them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from tellback.research.corpora import Record
from tellback.research.data.nxt import ID, Annotations

_JOINS_LEFT = re.compile(r"[.,?!;:]+|'(?:s|ll|re|ve|d|m)?", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\W*(?:n/?a)?\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Act:
    element: Element
    speaker: str
    label: str | None
    start: float
    end: float


class Meeting:
    """One utterance for each dialogue act that has words, in order of their start."""

    def __init__(self, name: str, annotations: Annotations, acts: Iterable[Act]) -> None:
        self.name = name
        self.utterances: list[Record] = []
        self._annotations = annotations
        self._indices: dict[str, int] = {}
        for act in sorted(acts, key=lambda act: act.start):
            parts = annotations.children(act.element)
            if text := _join(part for part in parts if part.tag == "w"):
                self._indices |= {part.attrib[ID]: len(self.utterances) for part in (act.element, *parts)}
                label = {"act": act.label} if act.label else {}
                self.utterances.append(
                    {"speaker": act.speaker, "text": text, "start": act.start, "end": act.end, **label}
                )

    def index(self, element: Element | None) -> int | None:
        """The utterance that an act or a word is part of."""
        return None if element is None else self._indices.get(element.attrib[ID])

    def indices(self, ids: Iterable[str]) -> list[int]:
        return sorted({self._indices[name] for name in ids if name in self._indices})

    def minutes(self, sections: Sequence[str]) -> dict[str, list[Record]]:
        evidence: dict[str, list[str]] = {}
        for link in self._annotations.root(f"{self.name}.summlink.xml"):
            sentence, act = (self._annotations.pointer(link, role) for role in ("abstractive", "extractive"))
            if sentence is not None and act is not None:
                evidence.setdefault(sentence.attrib[ID], []).append(act.attrib[ID])
        summary = self._annotations.root(f"{self.name}.abssumm.xml")
        return {
            section: [
                {"text": text, "evidence": self.indices(evidence.get(sentence.attrib[ID], []))}
                for sentence in summary.findall(f"{section}/sentence")
                if not _PLACEHOLDER.fullmatch(text := " ".join((sentence.text or "").split()))
            ]
            for section in sections
        }

    def extractive(self) -> list[int]:
        summaries = self._annotations.root(f"{self.name}.extsumm.xml")
        return self.indices(act.attrib[ID] for summary in summaries for act in self._annotations.children(summary))

    def topics(self, title: Callable[[Element], str]) -> dict[str, list[Record]]:
        """`{"topics": ...}`, or nothing where the meeting has none. Top-level topics tile the meeting."""
        found = self._topics(self._annotations.root(f"{self.name}.topic.xml"), title)
        topics = list({topic["start"]: topic for topic in found}.values())
        if not topics:
            return {}
        topics[0]["start"] = 0
        for topic, stop in zip(topics, [*(later["start"] for later in topics[1:]), len(self.utterances)], strict=True):
            _end_before(topic, stop)
        return {"topics": topics}

    def _topics(self, parent: Element, title: Callable[[Element], str]) -> list[Record]:
        topics = []
        for element in parent.findall("topic"):
            parts = [part for topic in element.iter("topic") for part in self._annotations.children(topic)]
            # AMI's topics list words. ICSI's list segments, which list words.
            words = [word for part in parts for word in self._annotations.children(part) or [part] if word.tag == "w"]
            if covered := self.indices(word.attrib[ID] for word in words):
                topic = {"title": title(element).strip(), "start": covered[0], "end": covered[-1]}
                subtopics = self._topics(element, title)
                topics.append(topic | {"subtopics": subtopics} if subtopics else topic)
        return sorted(topics, key=lambda topic: topic["start"])


def summary_of(minutes: dict[str, list[Record]]) -> str:
    return " ".join(sentence["text"] for section in minutes.values() for sentence in section)


def _end_before(topic: Record, stop: int) -> None:
    topic["end"] = stop - 1
    subtopics = [subtopic for subtopic in topic.pop("subtopics", []) if subtopic["start"] < stop]
    for subtopic in subtopics:
        _end_before(subtopic, min(subtopic["end"] + 1, stop))
    if subtopics:
        topic["subtopics"] = subtopics


def _join(words: Iterable[Element]) -> str:
    """Words with their punctuation, clitics and hyphens attached."""
    text, joins_right = "", True
    for word in words:
        form, kind = (word.text or "").strip(), word.get("c")
        joins_left = kind in ("HYPH", "RQUOTE", "APOSS") or _JOINS_LEFT.fullmatch(form)
        text += form if joins_right or joins_left else f" {form}"
        joins_right = kind in ("HYPH", "LQUOTE")
    return " ".join(text.split())
