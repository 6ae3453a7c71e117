// The minutes, where choosing an item shows its evidence.

import { $, count, h, isTyping, patch, toast } from "./dom.js";
import { editItem, editText } from "./editors.js";
import { takeOut } from "./edits.js";
import { runInFull } from "./run.js";
import { period, when } from "./times.js";
import { showEvidence } from "./transcript.js";

const OUTCOMES = { decisions: "Decisions", actions: "Tasks", questions: "Open questions" };
const STEPS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const panel = $("#minutes");
const sheet = panel.appendChild(h("article.sheet"));
const drawn = new WeakMap();
const stops = () => [...panel.querySelectorAll(".stop")];

// Stops are the items, and the Edit buttons of titles and the summary. A place among them outlasts a redrawing.
let chosen = { item: null, place: -1 };

export function forgetChoice() {
  chosen = { item: null, place: -1 };
  panel.scrollTop = 0;
}

export function drawMinutes(meeting) {
  const { state } = meeting;
  const hadFocus = panel.contains(document.activeElement);
  const outcomes = Object.entries(OUTCOMES).filter(([kind]) => state[kind].length);
  const topics = state.topics.filter((topic) => topic.notes.length);
  const isBlank = !state.summary && !outcomes.length && !topics.length;
  const details = [...period(meeting.conversation), meeting.names.length && count(meeting.names.length, "speaker")];
  const title = {
    label: "Title",
    value: state.title,
    write: (text) => (state.title = text || meeting.conversation.id),
  };
  const section = (kind, name) =>
    h(`section.${kind}`, {}, heading(name, state[kind]), list(meeting, state[kind], kind));
  patch(sheet, [
    editable(meeting, h("h1", {}, state.title), title),
    h("p.details", {}, details.filter(Boolean).join(" · ")),
    ...state.notices.map((notice) => h("p.notice", {}, notice)),
    !isBlank && summary(meeting),
    ...outcomes.map(([kind, name]) => reuse(meeting, state[kind], () => section(kind, name))),
    topics.length && heading("Topics", topics),
    ...topics.map((each) => reuse(meeting, each, () => topic(meeting, each))),
    state.notes_left_out && !meeting.isRunning && omission(meeting),
    meeting.isRunning && h("div.coming", { ariaHidden: true }, h("i"), h("i"), h("i")),
    isBlank && !state.unfinished && h("p.hint", {}, "Nothing to report: no notes, decisions, tasks or questions."),
    !isBlank && !meeting.isRunning && keys(),
  ]);
  panel.querySelector(".chosen")?.classList.remove("chosen");
  const all = stops();
  const stop =
    all.find((each) => each.item && each.item === chosen.item) ?? all[Math.min(chosen.place, all.length - 1)];
  if (hadFocus && !meeting.isRunning) stop?.focus({ preventScroll: true });
  if (stop?.item && stop.item === chosen.item) stop.parentElement.classList.add("chosen");
  else showEvidence([]);
}

/** The element that was drawn for `part` before, unless it has changed. This keeps an edit quick in long minutes. */
function reuse(meeting, part, draw) {
  const content = JSON.stringify([part, meeting.state.names, meeting.isRunning]);
  const before = drawn.get(part);
  if (before?.content !== content || before.element.querySelector(".editor"))
    drawn.set(part, { content, element: draw() });
  return drawn.get(part).element;
}

export function drawSummary(meeting) {
  panel.querySelector(".summary")?.replaceChildren(meeting.state.summary);
}

const heading = (name, items) => h("h2", {}, name, h("span.total", {}, String(items.length)));

function omission(meeting) {
  const button = h("button", { onclick: () => runInFull(meeting) }, "Write full minutes");
  return h("p.hint.omission", {}, `${count(meeting.state.notes_left_out, "note")} left out for length. `, button);
}

function keys() {
  const meanings = [
    ["↑ ↓", "move"],
    ["E", "edit"],
    ["Delete", "remove"],
    ["Ctrl Z", "undo"],
  ];
  return h(
    "p.keys",
    {},
    meanings.map(([key, meaning]) => h("span", {}, h("kbd", {}, key), meaning)),
  );
}

function choose(stop) {
  chosen = { item: stop.item, place: stops().indexOf(stop) };
  panel.querySelector(".chosen")?.classList.remove("chosen");
  if (stop.item) stop.parentElement.classList.add("chosen");
}

/** Runs `open` on a block of the page. An editor that is already open is closed first, which redraws every block. */
function startEditing(stop, open) {
  const [other, place] = [panel.querySelector(".editor"), stops().indexOf(stop)];
  if (!other) return (choose(stop), open());
  const isBelow = other.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
  other.requestSubmit();
  const again = stop.item ? stops().find((each) => each.item === stop.item) : stops()[place + (isBelow ? 1 : 0)];
  again?.parentElement.querySelector(".edit").click();
}

function editable(meeting, content, field) {
  const block = h("div.block", {}, content);
  const edit = h("button.tool.edit.stop", { ariaLabel: `Edit ${field.label.toLowerCase()}` }, "Edit");
  edit.onclick = () => startEditing(edit, () => editText(meeting, block, field));
  if (!meeting.isRunning) block.append(edit);
  return block;
}

function summary(meeting) {
  const field = {
    label: "Summary",
    get value() {
      return meeting.state.summary;
    },
    write: (text) => Object.assign(meeting.state, { summary: text, summaryFollows: false }),
  };
  return editable(meeting, h("p.summary", { dir: "auto" }, meeting.state.summary), field);
}

function topic(meeting, each) {
  const field = { label: "Topic title", value: each.title, write: (text) => (each.title = text) };
  const span = `${when(meeting.lines, each.first)} – ${when(meeting.lines, each.last)}`;
  const jump = h("button.when", { onclick: () => showEvidence([], each.first), title: "Go to this topic" }, span);
  return h(
    "section.topic.notes",
    {},
    editable(meeting, h("h3", {}, each.title, jump), field),
    list(meeting, each.notes, "notes"),
  );
}

const list = (meeting, items, kind) =>
  h(
    "ul",
    {},
    items.map((item) => entry(meeting, item, kind)),
  );

/** A quotation, with each speaker's words in marks of their own. */
function turns(text, names) {
  const change = names.map((name) => ` — ${name}: `).find((mark) => text.includes(mark));
  if (!change) return [h("q", {}, text)];
  const at = text.indexOf(change);
  return [...turns(text.slice(0, at), names), change, ...turns(text.slice(at + change.length), names)];
}

function entry(meeting, item, kind) {
  const names = item.evidence.map((index) => meeting.nameOf(meeting.lines[index].speaker)).filter(Boolean);
  const opening = item.quoted && names.find((name) => item.text.startsWith(`${name}: `));
  const speaker = item.quoted && (opening || names[0]);
  const words = item.quoted ? turns(opening ? item.text.slice(opening.length + 2) : item.text, names) : [item.text];
  const stop = h("span.words.stop", { item, role: "button", tabIndex: 0, dir: "auto" }, ...words);
  const row = h("li.item", {}, stop);

  const show = (index) => (choose(stop), showEvidence(item.evidence, index));
  const edit = (field) => () => {
    startEditing(stop, () => editItem(meeting, row, item, kind));
    if (field) panel.querySelector(`.editor [aria-label=${field}]`)?.select();
  };
  const remove = () => {
    choose(stop);
    meeting.remember();
    takeOut(meeting, item);
    meeting.changed();
    toast("Removed.", { label: "Undo", run: () => meeting.undo() });
  };
  row.onclick = (event) => stop.isConnected && !event.target.closest("button") && show(item.evidence[0]);

  const disabled = meeting.isRunning;
  const owner = { ...meeting.colour(item.owner), onclick: edit("Owner"), disabled, title: "Change the owner" };
  const due = [item.due, item.due_date && `(${item.due_date})`].filter(Boolean).join(" ");
  const facts = [
    kind === "actions" && h("button.person", owner, item.owner ?? "No owner"),
    due && h("span.due", {}, `due ${due}`),
    speaker && speaker !== item.owner && h("cite", {}, speaker),
    item.evidence.map((index) =>
      h("button.when", { onclick: () => show(index), title: "Show this line" }, when(meeting.lines, index)),
    ),
  ];
  const tools = [
    h("button.tool.edit", { onclick: edit() }, "Edit"),
    h("button.tool.remove", { onclick: remove }, "Remove"),
  ];
  row.append(h("span.facts", {}, facts));
  if (!disabled) row.append(h("span.tools", {}, tools));
  return row;
}

export function onMinutesKey(event) {
  if (panel.hidden || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target !== document.body && (!panel.contains(event.target) || event.target.closest(".editor"))) return;
  const row = event.target.closest(".item") ?? panel.querySelector(".chosen");
  if (event.key in STEPS) {
    const rows = [...panel.querySelectorAll(".item")];
    const next = rows[row ? rows.indexOf(row) + STEPS[event.key] : 0]?.querySelector(".words");
    next?.focus();
    next?.click();
  } else if (event.target.matches(".words") && ["Enter", " "].includes(event.key)) event.target.click();
  else if (event.key.toLowerCase() === "e") row?.querySelector(".edit")?.click();
  else if (event.key === "Delete" || event.key === "Backspace") row?.querySelector(".remove")?.click();
  else return;
  event.preventDefault();
}
