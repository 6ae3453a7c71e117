import io
import json
from pathlib import Path

import docx
import pytest
import stand_in
from playwright.sync_api import expect

SAMPLES = Path(stand_in.__file__).parent / "samples"
CHAT = "Ann: Shall we ship?\nAnn Lee: Yes, on Friday.\nAnn: Anna agrees.\nAnn Lee: Thank you, Ann.\n"


def paste(page, text):
    page.get_by_label("Conversation", exact=True).fill(text)
    page.get_by_role("button", name="Write minutes").click()


def write_minutes(page, text=CHAT):
    paste(page, text)
    expect(page.locator(".keys")).to_be_attached()


def download(page, name):
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name=f"Download {name}").click()
    return Path(saving.value.path()).read_bytes()


def rename(page, old, new):
    page.get_by_role("tab", name="Speakers").click()
    page.get_by_label(f"Name of {old}", exact=True).fill(new)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text(f"is now {new}")
    page.get_by_role("tab", name="Minutes").click()


def test_the_example_shows_evidence_quotations_and_graphs(page):
    page.get_by_role("button", name="Try the example").click()
    expect(page.locator(".keys")).to_be_attached()
    quotation = page.locator(".notes q").last
    quotation.click()
    expect(page.locator(".line.best p")).to_have_text(quotation.inner_text())
    expect(page.locator(".line.best")).to_be_in_viewport(ratio=1)
    page.get_by_label("Discourse arcs").check()
    expect(page.locator(".line.best .relation")).to_contain_text("continuation")
    page.get_by_role("tab", name="Action graph").click()
    page.get_by_role("button", name="will send").click()
    expect(page.locator(".line").first).to_be_in_viewport()
    page.get_by_role("tab", name="Speakers").click()
    assert sum(int(share[:-1]) for share in page.locator(".speaker strong").all_inner_texts()) == pytest.approx(
        100, abs=2
    )


def test_topics_appear_early_and_cancel_keeps_them_marked_as_incomplete(page, client, gate):
    paste(page, "Ann: Hello.\nBen: GATE.\n" * 10)
    expect(page.locator("#run")).to_contain_text("2 of 3 passages")
    expect(page.locator(".topic")).to_have_count(2)
    page.get_by_role("button", name="Cancel").click()
    stand_in.wait_until(lambda: client.get("/api/status").json()["queued"] == 0)
    assert b"Incomplete minutes: stopped after 2 of 3" in download(page, "Markdown")
    gate.touch()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".topic")).to_have_count(3)
    expect(page.locator("#run")).to_be_hidden()


def test_edits_outlast_a_reload_and_are_in_every_format(page):
    write_minutes(page)
    page.locator(".decisions .item").hover()
    page.locator(".decisions").get_by_role("button", name="Remove").click()
    page.get_by_title("Change the owner").click()
    page.keyboard.type("Grace")
    page.get_by_label("Text", exact=True).fill("Book the hall")
    page.reload()  # With the editor still open.
    expect(page.locator(".actions .item")).to_contain_text("Book the hallGrace")
    expect(page.locator(".summary")).to_contain_text("Grace is to book the hall")
    for name in ("Word", "Web page", "Markdown", "Plain text", "CSV", "JSON"):
        content = download(page, name)
        text = docx.Document(io.BytesIO(content)).element.xml if name == "Word" else content.decode()
        assert ("Book the hall" in text, "Grace" in text, "plan stands" in text) == (True, True, False), name
    page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Copy Web page").click()
    expect(page.locator("#toast")).to_have_text("Copied.")
    assert "Grace: Book the hall" in page.evaluate("navigator.clipboard.readText()")


def test_a_rename_reaches_everything_but_longer_names_and_spoken_words(page):
    write_minutes(page)
    rename(page, "Ann", "Zoë $&")
    minutes = json.loads(download(page, "JSON"))
    assert [line["speaker"] for line in minutes["utterances"]] == ["Zoë $&", "Ann Lee"] * 2
    assert [note["text"] for note in minutes["topics"][0]["notes"]] == [
        "Zoë $& opened part 0.",
        "Ann Lee: Thank you, Ann.",
    ]
    assert minutes["actions"][0]["owner"] == "Zoë $&"
    assert "Zoë $& is to send" in minutes["summary"]
    expect(page.locator(".line b").first).to_have_text("Zoë $&")


def test_it_works_by_keyboard_alone(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.insert_text(CHAT)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".keys")).to_be_attached()
    for key in ["ArrowDown"] * 4:
        page.keyboard.press(key)
    expect(page.locator(".line.best")).to_contain_text("Thank you")
    for key in ("e", "!", "Escape"):
        page.keyboard.press(key)
    expect(page.locator(".notes q")).to_have_text("Thank you, Ann.")
    for key in ("e", "!", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("Ann Lee: Thank you, Ann.!")
    expect(page.locator(".notes q")).to_have_count(0)  # Changed words are no longer a quotation.
    page.keyboard.press("Delete")
    expect(page.locator(".notes .item")).to_have_count(1)
    page.keyboard.press("Control+z")
    expect(page.locator(".notes .item")).to_have_count(2)


def test_an_item_changes_kind_and_a_second_tab_follows(page):
    write_minutes(page)
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".decisions .item")).to_have_count(1)
    page.locator(".decisions .words").click()
    page.keyboard.press("e")
    page.get_by_label("Kind").select_option("Open question")
    page.get_by_role("button", name="Done").click()
    expect(other.locator(".questions .words")).to_have_text("The plan stands.")
    expect(other.locator(".decisions")).to_have_count(0)


def test_markup_in_a_transcript_stays_text(page):
    markup = "<img src=x onerror=alert(1)>"
    write_minutes(page, json.dumps({"id": markup, "utterances": [{"speaker": markup, "text": markup}]}))
    for tab in ("Action graph", "Speakers", "Minutes"):
        page.get_by_role("tab", name=tab).click()
    expect(page.locator(".node.person")).to_have_text(markup)
    expect(page.locator(".line p")).to_have_text(markup)
    expect(page.locator("main img")).to_have_count(0)


def test_files_are_refused_dropped_chosen_from_reopened_and_forgotten(page):
    page.locator("#file").set_input_files(SAMPLES / "refuse_audio_renamed.txt")
    expect(page.get_by_role("alert")).to_contain_text("does not transcribe")
    chats = "\n".join(
        json.dumps({"id": id, "utterances": [{"speaker": "Ann", "text": "Hi."}]}) for id in ("one", "two")
    )
    carry = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.jsonl')); return data; }"
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(carry, chats)})
    page.locator(".choice", has_text="two").click()
    expect(page.locator(".keys")).to_be_attached()
    saved = download(page, "JSON").replace(b"Send the plan", b"Kept as saved")
    page.get_by_role("button", name="New").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget two").click()
    expect(page.locator("#saved")).to_be_hidden()
    page.locator("#file").set_input_files({"name": "m.json", "mimeType": "application/json", "buffer": saved})
    expect(page.locator(".actions .words")).to_have_text("Kept as saved")


def test_a_narrow_window_shows_item_and_evidence_together_in_both_themes(page):
    page.set_viewport_size({"width": 340, "height": 700})
    write_minutes(page, CHAT + f"Ann: See https://example.org/{'x' * 150}\n")
    page.locator(".notes q").click()
    expect(page.locator(".line.best")).to_be_in_viewport()
    expect(page.locator(".item.chosen")).to_be_in_viewport()
    assert page.eval_on_selector_all("html, .scroll", "all => all.every(one => one.scrollWidth <= one.clientWidth)")
    for scheme, is_light in (("light", True), ("dark", False)):
        page.emulate_media(color_scheme=scheme)
        assert (page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]") > 128) == is_light


def test_evidence_is_found_in_a_three_hour_meeting_without_laying_it_all_out(page):
    lines = [{"speaker": f"P{n % 7}", "text": f"Line {n}. " * (1 + n % 23), "start": 3.6 * n} for n in range(3000)]
    page.locator("#file").set_input_files(
        {"name": "long.json", "mimeType": "application/json", "buffer": json.dumps({"utterances": lines}).encode()}
    )
    expect(page.locator(".keys")).to_be_attached()
    for place in (374, 100, 250):
        page.locator(".notes q").nth(place).click()
        expect(page.locator(".line.best")).to_contain_text(f"Line {8 * place + 7}.")
        expect(page.locator(".line.best")).to_be_in_viewport(ratio=1)
    neighbour = page.locator(".notes q").nth(249)
    before = neighbour.bounding_box()
    page.keyboard.press("Delete")
    expect(page.locator(".notes q")).to_have_count(374)
    assert neighbour.bounding_box()["y"] == pytest.approx(before["y"], abs=40)
    drawn = "all => all.filter(line => line.checkVisibility({contentVisibilityAuto: true})).length"
    assert page.eval_on_selector_all(".line", drawn) < 400


def test_the_token_in_the_link_is_used_and_leaves_the_address(page, serve):
    address = str(serve(token="sixteen-letters-long").base_url)
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("needs its token")
    page.goto(f"{address}/#token=sixteen-letters-long")
    write_minutes(page)
    assert "token" not in page.url


def test_short_minutes_say_what_they_left_out_and_lead_to_the_full_ones(page):
    page.get_by_label("Length").select_option("short")
    write_minutes(page)
    expect(page.locator(".omission")).to_contain_text("3 notes left out")
    assert b"3 notes were left out" in download(page, "Markdown")
    with page.expect_request("**/minutes/stream?length=full"):
        page.get_by_role("button", name="Write full minutes").click()
    expect(page.locator(".keys")).to_be_attached()
    expect(page.locator(".omission")).to_have_count(0)
    page.go_back()
    expect(page.locator(".omission")).to_be_visible()
