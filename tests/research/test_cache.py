from tellback.conversation import Conversation, Utterance
from tellback.research.analyses import Analyses
from tellback.research.cache import ParseCache
from tellback.structure.analysis import Analyser


def talk(start=None):
    return Conversation("talk", [Utterance("Ann", text, start) for text in ("The driver", "missed the bus.")])


def test_a_parse_is_kept_for_the_next_run(tmp_path, monkeypatch):
    monkeypatch.setenv("TELLBACK_CACHE", str(tmp_path))
    assert ParseCache("links", "discourse").get(talk(), lambda _: []) == []
    again = ParseCache("links", "discourse")
    assert again.get(talk(), lambda _: ["parsed again"]) == []
    assert again.missing([talk(), talk(1.0), talk(1.0)]) == [talk(1.0)]
    assert ParseCache("links", "syntax").missing([talk()]) == [talk()]


def test_a_recording_does_not_get_the_analysis_of_a_chat_with_its_words(temporary_cache):
    chat, recording = map(Analyser().analyse, [talk(), talk(1.0)])
    assert chat != recording
    assert list(map(Analyses().analyse, [talk(), talk(1.0)])) == [chat, recording]
