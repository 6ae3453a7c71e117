// The two panes of an open meeting, and what keeps them up to date.

import { clearArcs, drawArcs } from "./arcs.js";
import { drawActions, drawSpeakers } from "./charts.js";
import { $, fill, h, isTyping, toast } from "./dom.js";
import { drawFormats } from "./export.js";
import { drawMinutes, drawSummary, forgetChoice, onMinutesKey } from "./minutes.js";
import { drawRun, run, stopRun } from "./run.js";
import { PREFIX } from "./store.js";
import { drawTranscript } from "./transcript.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
let meeting, listening, drawnNames;

export function closeMeeting() {
  listening?.abort();
  stopRun();
  meeting = null;
  $("#work").hidden = $("#controls").hidden = true;
}

export function openMeeting(opened) {
  [meeting, listening, drawnNames] = [opened, new AbortController(), null];
  const listen = (name, draw) => meeting.addEventListener(name, () => draw(meeting), { signal: listening.signal });
  listen("change", redraw);
  listen("summary", drawSummary);
  listen("status", drawRun);
  $("#work").hidden = $("#controls").hidden = $("#arcs").checked = false;
  forgetChoice();
  drawFormats(meeting);
  showTab(tabs[0]);
  meeting.changed();
  $("#transcript").scrollTo({ top: 0, behavior: "instant" });
}

function redraw() {
  document.title = `${meeting.state.title} · Tellback`;
  $("#undo").disabled = !meeting.canUndo;
  $("#export").disabled = meeting.isRunning;
  if (drawnNames !== JSON.stringify(meeting.state.names)) {
    drawnNames = JSON.stringify(meeting.state.names);
    drawTranscript(meeting);
    showArcs();
  }
  drawRun(meeting);
  drawMinutes(meeting);
  drawChart();
}

/** Calls `draw` with the meeting's graphs, unless another meeting was opened while they were fetched. */
async function withStructure(draw) {
  const asked = meeting;
  const structure = await meeting.structure();
  if (meeting === asked) draw(structure);
}

function drawChart() {
  if (!$("#speakers").hidden) drawSpeakers(meeting);
  if ($("#actions").hidden) return;
  const say = (text) => fill($("#actions"), h("div.sheet", {}, h("p.hint", {}, text)));
  say("Parsing the conversation…");
  withStructure((structure) => drawActions(meeting, structure)).catch((error) => say(error.message));
}

async function showArcs() {
  const toggle = $("#arcs");
  if (!toggle.checked) return clearArcs();
  toggle.ariaBusy = true;
  await withStructure(({ links }) => toggle.checked && drawArcs(meeting.lines, links)).catch((error) => {
    toggle.checked = false;
    toast(error.message);
  });
  toggle.ariaBusy = false;
}

function showTab(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    $(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
  }
  drawChart();
}

for (const [place, tab] of tabs.entries()) {
  tab.onclick = () => showTab(tab);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((place + step) % tabs.length);
    next.focus();
    showTab(next);
  };
}
$("#arcs").onchange = showArcs;
$("#undo").onclick = () => meeting.undo();
$("#cancel").onclick = stopRun;
$("#again").onclick = () => {
  if (!meeting.lists.flat().length || confirm("Replace these minutes, and any edits to them?")) run(meeting);
};

addEventListener("keydown", (event) => {
  if (!meeting) return;
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isTyping(event)) meeting.undo();
  else onMinutesKey(event);
});
addEventListener("storage", ({ key }) => key === PREFIX + meeting?.key && !meeting.isRunning && meeting.reread());
// A name that is still being typed counts as an edit too.
addEventListener("pagehide", () => document.activeElement?.commit?.());
