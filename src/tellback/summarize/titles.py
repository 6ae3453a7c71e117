"""A title for each topic, from those that the model gave its passages."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tellback.summarize.salience import Salience, Told
from tellback.summarize.sections import Section
from tellback.summarize.words import content

_ALIKE = 0.7  # a cosine
_SECOND_SUBJECT_SHARE = 0.3


def topic_titles(topics: Sequence[Sequence[Section]], salience: Salience) -> Iterator[str]:
    """No two are the same, and one that is like an earlier one is used only for want of another."""
    told = Told()
    uses: Counter[str] = Counter()
    for sections in topics:
        if not any(section.entries for section in sections):
            yield sections[0].title
            continue
        titles = _fitting_titles(sections, told, salience)
        for title in titles:
            told.add(salience.vector(title))
        title = "; ".join(titles)
        uses[title.lower()] += 1
        yield title if uses[title.lower()] == 1 else f"{title}, part {uses[title.lower()]}"


def _fitting_titles(sections: Sequence[Section], told: Told, salience: Salience) -> list[str]:
    """The title that tells of most of the topic's items, and a second if that one tells of many others."""
    items = [(section, content(e.text)) for section in sections for e in section.entries]
    notes = [(section, content(e.text)) for section in sections for e in section.entries if e.kind == "notes"] or items
    vectors = {section.title: salience.vector(section.title) for section in sections if section.entries}

    def fit(title: str, among: Sequence[tuple[Section, set[str]]]) -> float:
        shared = (sum(weight for word, weight in vectors[title].items() if word in said) for _, said in among)
        return sum(min(weight, 1) for weight in shared) + sum(section.title == title for section, _ in among) / 2

    fresh = [title for title in vectors if told.closeness(vectors[title]) < _ALIKE]
    first = max(fresh or vectors, key=lambda title: fit(title, notes) + fit(title, items))
    untold = [(section, said) for section, said in notes if section.title != first and said.isdisjoint(vectors[first])]
    others = [title for title in fresh if vectors[title].keys().isdisjoint(vectors[first])]
    if others and len(untold) >= _SECOND_SUBJECT_SHARE * len(notes):
        second = max(others, key=lambda title: fit(title, untold))
        if fit(second, untold) >= 1:
            return [title for title in vectors if title in (first, second)]
    return [first]
