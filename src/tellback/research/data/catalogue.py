"""The corpora that we can convert, with their terms and addresses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tellback.research.data import ami, chats, discourse, elitr, icsi, qmsum, sentences
from tellback.research.data.layout import Files
from tellback.research.data.upstream import Upstream

_EDINBURGH = "https://groups.inf.ed.ac.uk/ami"
_ADSC = "Summary/src/data_pkg/CSV/gay-rights-debates/MTdata"
_ARCHIVE = "https://github.com/{}/archive/{}.zip".format


@dataclass(frozen=True, slots=True)
class Corpus:
    """`expects` tells the user which upstream files `convert` looks for."""

    convert: Callable[[Upstream], Files]
    licence: str
    expects: str
    urls: tuple[str, ...]


def _github(repository: str, commit: str, folder: str, *names: str) -> tuple[str, ...]:
    return tuple(f"https://raw.githubusercontent.com/{repository}/{commit}/{folder}{name}" for name in names)


def _treebank(code: str, commit: str, licence: str) -> Corpus:
    names = [f"en_{code}-ud-{split}.conllu" for split in sentences.SPLITS]
    urls = _github(f"UniversalDependencies/UD_English-{code.upper()}", commit, "", *names)
    return Corpus(partial(sentences.treebank, code), licence, ", ".join(names), urls)


CORPORA = {
    "adsc": Corpus(
        chats.adsc,
        "none stated",
        "AllDialogs_phase1_Formatted.json",
        _github("amitamisra/Summary_Dialogs", "e0257ba", f"{_ADSC}/", *chats.ADSC_FILES),
    ),
    "ami": Corpus(
        ami.ami,
        "CC BY 4.0",
        "the manual annotations, with corpusResources/meetings.xml",
        (f"{_EDINBURGH}/AMICorpusAnnotations/ami_public_manual_1.6.2.zip",),
    ),
    "carb": Corpus(
        sentences.carb,
        "MIT",
        ", ".join(sentences.CARB_FILES),
        _github("dair-iitd/CaRB", "024e0e9", "data/", *sentences.CARB_FILES),
    ),
    "dialogsum": Corpus(
        chats.dialogsum,
        "CC BY-NC-SA 4.0",
        "dialogsum.train.jsonl, dialogsum.dev.jsonl, dialogsum.test.jsonl",
        (_ARCHIVE("cylnlp/dialogsum", "848cc8c"),),
    ),
    "elitr": Corpus(
        elitr.elitr,
        "CC BY-NC-SA 4.0",
        "folders named meeting_en_<split>_<number>",
        (_ARCHIVE("ufal/automin-2023-data", "0531f61"),),
    ),
    "icsi": Corpus(
        icsi.icsi,
        "CC BY 4.0",
        "the ICSIplus annotations",
        (f"{_EDINBURGH}/ICSICorpusAnnotations/ICSI_plus_NXT.zip", _ARCHIVE("bearblog/CoreRank", "3ee827b")),
    ),
    "molweni": Corpus(
        discourse.molweni,
        "Apache 2.0",
        "train.json, dev.json, test.json",
        (_ARCHIVE("HIT-SCIR/Molweni", "2eb681d"),),
    ),
    "qmsum": Corpus(
        qmsum.qmsum,
        "MIT",
        "a JSON file for each meeting, in the folders train, val and test",
        (_ARCHIVE("Yale-LILY/QMSum", "83d7768"),),
    ),
    "samsum": Corpus(
        chats.samsum,
        "CC BY-NC-ND 4.0",
        "train.json, val.json, test.json",
        ("https://arxiv.org/src/1911.12237v2/anc/corpus.7z",),
    ),
    "stac": Corpus(
        discourse.stac,
        "CC BY-NC-SA 4.0",
        "train.json and test.json in Shi and Huang's layout",
        _github("xcfcode/DDAMS", "8fe17bd", "DialogueDiscourseParser/STAC/", "train.json", "test.json"),
    ),
    "ud-english-ewt": _treebank("ewt", "15d613d", "CC BY-SA 4.0"),
    "ud-english-gum": _treebank("gum", "afb41ee", "CC BY-NC-SA 4.0"),
}
