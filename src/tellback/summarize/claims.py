"""What the checker reads: an item as a claim, and the lines that have to bear it out."""

from collections.abc import Iterable, Sequence

from tokenizers import Tokenizer

from tellback.conversation import Utterance
from tellback.summarize.drafts import Draft
from tellback.summarize.words import content, covering

MAX_TOKENS = 512
_MOST_CLAIM_TOKENS = 128
_REPLIES = 2


def claim(draft: Draft) -> str:
    if draft.kind == "actions":
        task = " ".join(filter(None, (draft.text[0].lower() + draft.text[1:].rstrip("."), draft.due)))
        return f"After the meeting, {draft.owner or 'someone'} will {task}."
    return {"decisions": "It was decided: ", "questions": "This was left open: "}.get(draft.kind, "") + draft.text


def grounds(draft: Draft, lines: Sequence[Utterance]) -> list[int]:
    """The cited lines, those that the item's other words come from, and the lines that may qualify them."""
    vocabularies = [content(line.text) for line in lines]
    missing = content(draft.wording).difference(*(vocabularies[line] for line in draft.lines))
    nearest = sorted(range(len(lines)), key=lambda line: abs(line - draft.lines[0]) if draft.lines else 0)
    found = covering(missing, [vocabularies[line] for line in nearest], 2 if draft.lines else 4)
    chosen = {*draft.lines, *(nearest[place] for place in found)} or {0}
    core = draft.lines or tuple(chosen)
    if draft.kind != "notes":
        # Whether a request was accepted or a question answered shows only in the replies.
        chosen |= {min(core) - 1, *range(max(core), max(core) + _REPLIES + 1)}
    return sorted(chosen & set(range(len(lines))))


def premise(lines: Sequence[Utterance], chosen: Iterable[int]) -> str:
    parts, previous = [], None
    for number in chosen:
        line, follows = lines[number], previous == number - 1
        same_turn = follows and lines[number - 1].speaker == line.speaker
        parts += ["..."] * (previous is not None and not follows) + [f"{line.speaker}:"] * (not same_turn) + [line.text]
        previous = number
    return " ".join(parts)


def pair_tokens(tokenizer: Tokenizer, premise_text: str, claim_text: str) -> list[int]:
    """A premise that is too long loses its end, which can only make the checker doubt the claim."""
    tokenizer.encode_special_tokens = True
    first, second = (tokenizer.encode(text, add_special_tokens=False) for text in (premise_text, claim_text))
    second.truncate(_MOST_CLAIM_TOKENS)
    first.truncate(MAX_TOKENS - 3 - len(second))
    return tokenizer.post_process(first, second).ids
