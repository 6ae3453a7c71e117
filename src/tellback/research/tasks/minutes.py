"""S-BART for minutes: one passage in, its title and cited items out, in either style."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tellback.conversation import Conversation
from tellback.research.corpora import Record, require_fields
from tellback.research.labels import cite_lines, load_labels, reference_drafts, restored, utterances_of
from tellback.research.tasks.sbart import Analyse, Example, SBartTask
from tellback.structure.lines import split_lines
from tellback.summarize.cast import ALIAS, Roster
from tellback.summarize.drafts import Draft, Style, heading, numbered, write_drafts
from tellback.summarize.jobs import Job
from tellback.summarize.meeting import MinutesWriter
from tellback.summarize.passage import Passage, Script
from tellback.summarize.wording import Wordsmith
from tellback.summarize.words import content

_EXCERPTS, _UNPUNCTUATED = 0.25, 0.04


class MinutesTask(SBartTask):
    """A record's `minutes` teach the styles in `data.styles`; the files in `data.close_labels` add the close one."""

    data_keys = (*SBartTask.data_keys, "styles", "close_labels", "barred_licences")

    def examples(self, records: Sequence[Record], *, augment: bool) -> Iterator[Example]:
        require_fields(records, "minutes")
        records = self.licensed(records)
        close, shuffler = load_labels(self.recipe.data.get("close_labels", [])), random.Random(0)
        passages = [split_lines(Conversation("", utterances_of(record))) for record in records]
        self.analyses.prepare(lines.conversation for lines in passages)
        for record, lines in zip(records, passages, strict=True):
            styles = dict.fromkeys(self.recipe.data.get("styles", ["free"]), reference_drafts(record))
            if record["id"] in close:
                styles["close"] = [restored(item, utterances_of(record)) for item in close[record["id"]]]
            script = Script(lines.conversation.utterances, self.analyse(lines.conversation))
            roster, title = Roster(lines.conversation.speakers), record.get("title") or "Discussion"
            whole = script.passage(range(len(script.lines)), roster)
            for style, labelled in styles.items() if script.lines else ():
                drafts = [cite_lines(draft, lines) for draft in labelled]
                yield from self._example(
                    whole, style, title, drafts, bare=augment and shuffler.random() < _UNPUNCTUATED
                )
                if augment and shuffler.random() < _EXCERPTS and (excerpt := _excerpt(whole, title, drafts, shuffler)):
                    yield from self._example(script.passage(excerpt[0], roster), style, title, excerpt[1], bare=False)

    def _example(
        self, passage: Passage, style: Style, title: str, drafts: list[Draft], *, bare: bool
    ) -> Iterator[Example]:
        lines = [replace(line, text=_unpunctuated(line.text)) for line in passage.hidden] if bare else passage.hidden
        source = self.builder.build(numbered(lines), passage.structure, heading=heading(style))
        hidden = [draft.reworded(passage.cast.hide_name) for draft in drafts]
        return self.example(source, write_drafts(passage.cast.hide(title), hidden))

    def lines(self, conversation: Conversation) -> Conversation:
        return split_lines(conversation).conversation

    def jobs(self, conversations: Iterable[Conversation], analyse: Analyse) -> Iterator[Job]:
        return map(MinutesWriter(analyse, self.builder, Wordsmith("prose", None)).job, conversations)


def _excerpt(
    whole: Passage, title: str, drafts: list[Draft], shuffler: random.Random
) -> tuple[range, list[Draft]] | None:
    """A few lines around one item, since users bring shorter conversations than the corpus has."""
    if not (anchors := [draft for draft in drafts if draft.lines]):
        return None
    anchor = shuffler.choice(anchors).lines
    span = whole.span[max(0, min(anchor) - shuffler.randint(0, 2)) : max(anchor) + shuffler.randint(1, 4)]
    said = content(" ".join(f"{line.speaker} {line.text}" for line in whole.lines[span.start : span.stop]))
    touched = [draft for draft in anchors if any(line in span for line in draft.lines)]
    elsewhere = content(" ".join(line.text for line in whole.lines)) - said
    self_contained = all(set(d.lines) <= set(span) and len(content(d.wording) & elsewhere) <= 1 for d in touched)
    if not self_contained or 2 * len(content(title) & said) < len(content(title)):
        return None
    return span, [replace(draft, lines=tuple(line - span.start for line in draft.lines)) for draft in touched]


def _unpunctuated(text: str) -> str:
    """As automatic captions have it."""
    bare = re.sub(r"[.,?!;:]+(?=\s|$)", "", text)
    return " ".join(word if ALIAS.match(word) else word.lower() for word in bare.split())
