// The start page: a dropped or chosen file, pasted text, the example, or minutes kept from before.

import { call, callJson } from "./api.js";
import { $, count, fill, h, toast } from "./dom.js";
import { Meeting } from "./meeting.js";
import { forget, savedStates } from "./store.js";
import { period } from "./times.js";

export function showStart() {
  document.title = "Tellback";
  $("#start").hidden = false;
  $("#choices").hidden = $("#problem").hidden = true;
  const rows = savedStates().map(({ key, title, created }) => {
    const day = new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const onclick = () => confirm(`Delete “${title}” and its edits from this browser?`) && forget(key).then(showStart);
    const link = h("a", { href: `#${key}` }, h("b", {}, title), h("small", {}, day));
    return h("li", {}, link, h("button.quiet", { onclick, ariaLabel: `Forget ${title}` }, "Forget"));
  });
  fill($("#saved ul"), rows);
  $("#saved").hidden = !rows.length;
}

function showProblem(error) {
  if ($("#start").hidden) return toast(error.message);
  Object.assign($("#problem"), { textContent: error.message, hidden: false });
}

/** `begin` is given a new meeting, and its minutes if the file already has them. */
export function setUpStart(begin) {
  let status;
  const serverStatus = async () => (status ??= await callJson("status"));

  async function take(file) {
    const limit = (await serverStatus()).max_upload_bytes;
    if (file.size > limit) {
      throw new Error(
        `${file.name} is over the limit of ${limit / 2 ** 20} MB. Use “tellback summarize”, or --max-upload.`,
      );
    }
    if (/^\s*\{\s*"version":\s*\d+,\s*"id"/.test(await file.slice(0, 100).text())) {
      const minutes = await callJson("export", { body: file, query: { format: "json" } });
      return begin(await Meeting.create(minutes, []), minutes);
    }
    const query = [["name", file.name], ...new FormData($("#options"))].filter(([, value]) => value);
    const { conversations, notices } = await callJson("read", { body: file, query });
    const pick = async (conversation) => begin(await Meeting.create(conversation, notices, $("#length").value));
    if (conversations.length === 1) return pick(conversations[0]);
    showChoices(conversations, pick);
  }

  async function attempt(getFile) {
    if ($("#paste").ariaBusy === "true") return;
    $("#problem").hidden = $("#choices").hidden = $("#paste").ariaBusy = true;
    await (async () => take(await getFile()))().catch(showProblem);
    $("#paste").ariaBusy = false;
  }

  $("#choose").onclick = () => $("#file").click();
  $("#file").onchange = ({ target }) => attempt(() => target.files[0]).then(() => (target.value = ""));
  $("#example").onclick = () =>
    attempt(async () => new File([await (await call("example")).blob()], "Planning meeting.vtt"));
  $("#text").onkeydown = (event) =>
    (event.ctrlKey || event.metaKey) && event.key === "Enter" && $("#paste").requestSubmit();
  $("#options").onsubmit = (event) => event.preventDefault();
  $("#paste").onsubmit = (event) => {
    event.preventDefault();
    if ($("#text").value.trim()) attempt(() => new File([$("#text").value], "Pasted text"));
    else showProblem(new Error("Paste a conversation first, or choose a file."));
  };
  takeDrops(attempt);
  serverStatus().then(({ reads, length }) => {
    $(`#length [value=${length}]`).defaultSelected = true;
    $("[name=from]").append(...Object.entries(reads).map(([value, name]) => h("option", { value }, name)));
  }, showProblem);
}

function showChoices(conversations, pick) {
  if ($("#start").hidden) {
    history.pushState(null, "", "#");
    dispatchEvent(new Event("hashchange"));
  }
  const rows = conversations.map((each) => {
    const facts = h("small", {}, [count(each.utterances.length, "message"), ...period(each)].join(" · "));
    return h("li", {}, h("button.choice", { onclick: () => pick(each) }, h("b", {}, each.title ?? each.id), facts));
  });
  fill($("#choices ul"), rows);
  $("#choices").hidden = false;
  $("#choices button").focus();
}

function takeDrops(attempt) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener(
    "dragover",
    (event) => hasFiles(event) && (event.preventDefault(), $("#paste").classList.add("over")),
  );
  addEventListener("dragleave", () => $("#paste").classList.remove("over"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    $("#paste").classList.remove("over");
    const { files, items } = event.dataTransfer;
    if (files.length === 1 && !items[0].webkitGetAsEntry()?.isDirectory) attempt(() => files[0]);
    else
      showProblem(new Error("Drop one file at a time. For a whole folder, use “tellback summarize FOLDER -o OUT/”."));
  });
}
