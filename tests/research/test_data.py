"""`tellback data` on tiny invented files in each upstream form."""

import gzip
import json
import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import py7zr
import pytest
from click.testing import CliRunner

from tellback.cli import main
from tellback.research.corpora import load_split
from tellback.research.data.catalogue import CORPORA

CHATS = [{"id": "1", "summary": "Tea at five.", "dialogue": "Zoë: Tea at 5:00?\r\n:\r\nBo: Yes "}]
TURNS = [{"speaker": "Zoë", "text": "Tea at 5:00?"}, {"speaker": "Bo", "text": "Yes"}]


class Desk:
    def __init__(self, folder):
        self.upstream, self.corpora = folder / "upstream", folder / "corpora"
        self.upstream.mkdir()

    def put(self, files):
        for name, content in files.items():
            (self.upstream / name).parent.mkdir(parents=True, exist_ok=True)
            (self.upstream / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())

    def run(self, *arguments):
        return CliRunner().invoke(main, ["data", *map(str, arguments), "--corpora", str(self.corpora)])

    def convert(self, split, files):
        self.put(files)
        result = self.run(split.partition("/")[0], "--from", self.upstream, "--force")
        assert result.exit_code == 0, result.output
        return load_split(self.corpora, split)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def serve(desk, monkeypatch):
    """Makes a file of the upstream folder SAMSum's only address."""

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, target):
            target.write(source.read(10 if "cut" in self.path else -1))

    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=desk.upstream))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    address = f"http://127.0.0.1:{server.server_port}"
    yield lambda name: monkeypatch.setitem(CORPORA, "samsum", replace(CORPORA["samsum"], urls=(f"{address}/{name}",)))
    server.shutdown()
    server.server_close()


def test_without_a_name_it_lists_the_corpora_and_their_licences(desk):
    assert "samsum          CC BY-NC-ND 4.0" in desk.run().stdout.splitlines()


def test_an_archive_is_downloaded_and_converted(desk, serve):
    with py7zr.SevenZipFile(desk.upstream / "corpus.7z", "w") as archive:
        archive.writestr(json.dumps(CHATS), "val.json")
    serve("corpus.7z")
    assert "validation.jsonl.gz: 1 lines" in desk.run("samsum").stdout
    expected = [{"id": "1", "utterances": TURNS, "summaries": ["Tea at five."]}]
    assert load_split(desk.corpora, "samsum/validation") == expected


@pytest.mark.parametrize(("name", "cause"), [("gone.7z", "404"), ("cut.7z", "never came"), ("page.7z", "unpacked")])
def test_a_failed_download_says_why_and_leaves_nothing(desk, serve, name, cause):
    desk.put({"cut.7z": "x" * 100, "page.7z": "<html>"})
    serve(name)
    result = desk.run("samsum")
    assert result.exit_code == 1 and cause in result.stderr and name in result.stderr
    assert not desk.corpora.exists()


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_a_local_archive_with_a_byte_order_mark(desk, tmp_path, kind):
    desk.put({"deep/er/test.json": "\ufeff" + json.dumps(CHATS)})
    desk.run("samsum", "--from", shutil.make_archive(tmp_path / "copy", kind, desk.upstream))
    assert load_split(desk.corpora, "samsum/test")[0]["utterances"] == TURNS


@pytest.mark.parametrize("content", ["{", [{"id": "1"}], [3]])
def test_a_bad_copy_replaces_nothing(desk, content):
    before = desk.convert("samsum/train", {"train.json": CHATS})
    desk.put({"train.json": CHATS * 2, "test.json": content})
    result = desk.run("samsum", "--from", desk.upstream, "--force")
    assert result.exit_code == 1 and "It should hold train.json" in result.stderr
    assert load_split(desk.corpora, "samsum/train") == before


def test_a_corpus_is_replaced_only_when_asked(desk):
    desk.convert("samsum/test", {"test.json": CHATS})
    assert "--force" in desk.run("samsum", "--from", desk.upstream).stderr


@pytest.mark.parametrize("name", CORPORA)
def test_an_empty_copy_is_refused(desk, name):
    assert f"holds nothing of {name}" in desk.run(name, "--from", desk.upstream).stderr


def test_dialogsum(desk):
    chat = {"fname": "t", "dialogue": CHATS[0]["dialogue"], "summary1": "a", "topic1": "x", "summary2": "b"}
    records = desk.convert("dialogsum/test", {"dialogsum.test.jsonl": chat})
    assert records == [{"id": "t", "utterances": TURNS, "summaries": ["a", "b"], "titles": ["x"]}]


def test_adsc_keeps_its_second_phase_apart(desk):
    debate = {
        "key": "a",
        "Dialog": "S1:1-  Tea. S2:1- No.",
        "Summary": "------\n D0\n ------\n A\r\n b ----- D1 ----- C",
    }
    files = {"AllDialogs_phase1_Formatted.json": [debate]}
    files["AllDialogs_phase_1_2_Formatted.json"] = [debate, debate | {"key": "b"}]
    turns = [{"speaker": "S1", "text": "Tea."}, {"speaker": "S2", "text": "No."}]
    assert desk.convert("adsc/extra", files) == [{"id": "b", "utterances": turns, "summaries": ["A b", "C"]}]


def test_stac_numbers_the_dialogues_of_a_game(desk):
    dialogue = {"id": "game", "edus": TURNS, "relations": [{"x": 0, "y": 1, "type": "Question-answer_pair"}]}
    records = desk.convert("stac/test", {"test.json": [dialogue] * 2})
    assert [record["id"] for record in records] == ["game_1", "game_2"]
    assert records[0]["links"] == [{"source": 0, "target": 1, "relation": "question-answer-pair"}]


def test_molweni_trains_on_the_reading_comprehension_release(desk):
    dialogue = {"edus": TURNS, "relations": [{"x": 0, "y": 1, "type": "Q-Elab"}, {"x": 0, "y": 1, "type": "C"}]}
    files = {"DP/train.json": [], "MRC(withDiscourse)/train.json": {"data": {"dialogues": [dialogue]}}}
    links = [{"source": 0, "target": 1, "relation": "question-elaboration"}]
    assert desk.convert("molweni/train", files) == [{"id": "train_0", "utterances": TURNS, "links": links}]


def test_qmsum_takes_each_meeting_once(desk):
    meeting = {
        "topic_list": [{"topic": "Tea", "relevant_text_span": [["1", "1"], ["0", "0"]]}],
        "general_query_list": [{"query": "All?", "answer": "Tea."}],
        "specific_query_list": [{"query": "When?", "answer": "Five.", "relevant_text_span": [["0", "1"]]}],
        "meeting_transcripts": [{"speaker": turn["speaker"], "content": turn["text"]} for turn in TURNS],
    }
    [record] = desk.convert("qmsum/validation", {"ALL/val/Bed001.json": meeting, "Academic/val/Bed001.json": meeting})
    assert (record["domain"], record["utterances"], record["summaries"]) == ("academic", TURNS, ["Tea."])
    assert [topic["start"] for topic in record["topics"]] == [0, 1]
    assert [query["spans"] for query in record["queries"]] == [[], [[0, 1]]]


def test_elitr_carries_a_speaker_over_lines(desk):
    files = {"transcript_MAN_annot01.txt": "Hm.\n(PERSON1) Hi.\n\n(Aside.)\n(PERSON2)\nYes.\n"}
    files |= {"minutes_GENER_annot01.txt": "- Greetings\n", "minutes_en_test_001_TEAM_1.txt": "a system's"}
    [record] = desk.convert("elitr/test", {f"meeting_en_test_001/{name}": text for name, text in files.items()})
    lines = [("UNKNOWN", "Hm."), ("PERSON1", "Hi."), ("PERSON1", "(Aside.)"), ("PERSON2", "Yes.")]
    assert [(u["speaker"], u["text"]) for u in record["utterances"]] == lines
    assert record["summaries"] == ["- Greetings"]


@pytest.mark.parametrize(("name", "file"), [("ud-english-ewt", "en_ewt-ud-dev.conllu"), ("carb", "gold/dev.tsv")])
def test_sentence_corpora_keep_their_own_format(desk, name, file):
    desk.put({file: "1\tHi\n\n"})
    desk.run(name, "--from", desk.upstream)
    [written] = (desk.corpora / name).iterdir()
    assert (written.name, gzip.decompress(written.read_bytes())) == (f"{file.split('/')[-1]}.gz", b"1\tHi\n\n")


def nxt(files):
    return {
        name: f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{xml}</nite:root>' for name, xml in files.items()
    }


def child(file, *ends):
    return f'<nite:child href="{file}.xml#{"..".join(f"id({end})" for end in ends)}"/>'


def pointer(role, file, name):
    return f'<nite:pointer role="{role}" href="{file}.xml#id({name})"/>'


def words(prefix, start, *forms):
    return "".join(
        f'<w nite:id="{prefix}{n}" starttime="{start + n}" endtime="{start + n + 1}" '
        f'c="{"HYPH" if form == "-" else "W"}">{form}</w>'
        for n, form in enumerate(forms)
    )


def summary(name, acts, act):
    sentences = '<abstract><sentence nite:id="s1">They had tea.</sentence></abstract>'
    link = pointer("extractive", acts, act) + pointer("abstractive", f"{name}.abssumm", "s1")
    return {
        f"{name}.abssumm.xml": f'{sentences}<problems><sentence nite:id="s2">NA.</sentence></problems>',
        f"{name}.summlink.xml": f"<summlink>{link}</summlink>",
        f"{name}.extsumm.xml": f"<extsumm>{child(acts, act)}</extsumm>",
    }


def test_ami(desk):
    a, b = "ES2004a.A", "ES2004a.B"
    speakers = '<speaker nxt_agent="A" role="ME"/><speaker nxt_agent="B" role="PM"/>'
    pair = pointer("source", f"{b}.dialog-act", "q") + pointer("target", f"{a}.dialog-act", "r")
    files = {
        "meetings.xml": f'<meeting type="scenario" observation="ES2004a">{speakers}</meeting>',
        "types.xml": '<type nite:id="ask" gloss="Elicit-Inform"/><type nite:id="yes" name="POS"/>',
        f"{a}.words.xml": words("a", 5, "Yes") + '<vocalsound nite:id="a1" starttime="6" endtime="7"/>',
        f"{b}.words.xml": words("b", 0, "Tea", "?"),
        f"{a}.dialog-act.xml": f'<dact nite:id="r">{child(f"{a}.words", "a0")}</dact>'
        f'<dact nite:id="laugh">{child(f"{a}.words", "a1")}</dact>',
        f"{b}.dialog-act.xml": f'<dact nite:id="q">{pointer("da-aspect", "types", "ask")}'
        f"{child(f'{b}.words', 'b0', 'b1')}</dact>",
        "ES2004a.adjacency-pairs.xml": f"<pair>{pair}{pointer('type', 'types', 'yes')}</pair><pair/>",
        "ES2004a.topic.xml": f'<topic other_description="tea">{child(f"{a}.words", "a0")}</topic>',
        **summary("ES2004a", f"{a}.dialog-act", "r"),
    }
    [record] = desk.convert("ami/test", nxt(files))
    assert record["utterances"] == [
        {"speaker": "Project Manager", "text": "Tea?", "start": 0, "end": 2, "act": "elicit-inform"},
        {"speaker": "Marketing Expert", "text": "Yes", "start": 5, "end": 6},
    ]
    assert record["minutes"]["abstract"] == [{"text": "They had tea.", "evidence": [1]}]
    assert (record["summaries"], record["extractive"]) == (["They had tea."], [1])
    assert record["adjacency_pairs"] == [{"source": 0, "target": 1, "type": "POS"}]
    assert record["topics"] == [{"title": "tea", "start": 0, "end": 1}]


def test_icsi_with_a_test_reference(desk):
    a = "Bed004.A"
    said = child(f"{a}.words", "w0", "w4")
    files = {
        f"{a}.words.xml": words("w", 0, "It", "'s", "well", "-", "made"),
        f"{a}.dialogue-acts.xml": f'<act nite:id="d" starttime="1" endtime="4" type="s" participant="me1">{said}</act>',
        f"{a}.segs.xml": f'<segment nite:id="g">{said}</segment>',
        "Bed004.topic.xml": f'<topic><topic description="pot">{child(f"{a}.segs", "g")}</topic></topic>',
        **summary("Bed004", f"{a}.dialogue-acts", "d"),
    }
    [record] = desk.convert("icsi/test", nxt(files) | {"Bed004.beata.abstract": "1\ts\tTea , hot.\nd\t1\t4\tIt\n"})
    assert record["utterances"] == [{"speaker": "me1", "text": "It's well-made", "start": 1, "end": 4, "act": "s"}]
    assert record["summaries"] == ["Tea, hot."]
    assert record["reference_minutes"][0]["abstract"] == [{"text": "Tea, hot.", "evidence": [0]}]
    assert record["topics"][0]["subtopics"] == [{"title": "pot", "start": 0, "end": 0}]
