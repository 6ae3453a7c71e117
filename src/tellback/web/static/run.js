// Having the model write a meeting's minutes, with progress and cancel.

import { events } from "./api.js";
import { $, count } from "./dom.js";
import { howFar } from "./export.js";
import { Meeting } from "./meeting.js";

let running;

export const stopRun = () => running?.abort();

export async function run(meeting) {
  const { signal } = (running = new AbortController());
  const say = (status) => ((meeting.status = status), meeting.dispatchEvent(new Event("status")));
  Object.assign(meeting, { isRunning: true, status: "Sending…", problem: null });
  meeting.receive(undefined, { done: 0, total: 0 });
  const query = meeting.state.length ? { length: meeting.state.length } : {};
  try {
    for await (const { event, ...news } of events("minutes/stream", { body: meeting.spoken, query, signal })) {
      if (event === "queued") say(news.ahead ? `Waiting behind ${count(news.ahead, "other")}…` : "Waiting…");
      if (event === "started") say("Reading the conversation…");
      if (event === "error") throw new Error(news.detail);
      if (event === "done") meeting.receive(news.result);
      if (event === "progress") {
        meeting.status = `Writing: ${news.done} of ${count(news.total, "passage")}`;
        meeting.receive(news.draft, { done: news.done, total: news.total });
      }
    }
    if (meeting.state.unfinished) throw new Error("The server stopped answering.");
  } catch (error) {
    if (!signal.aborted) meeting.problem = error instanceof TypeError ? "The connection was lost." : error.message;
  }
  meeting.isRunning = false;
  meeting.changed();
}

/** The fuller minutes are a new entry, so that the edits to these are kept. */
export async function runInFull(meeting) {
  const fuller = await Meeting.create(meeting.spoken, meeting.state.notices, "full");
  dispatchEvent(new CustomEvent("begin", { detail: fuller }));
}

export function drawRun({ state: { unfinished }, isRunning, status, problem }) {
  const bar = $("#run progress");
  $("#run").hidden = !unfinished;
  $("#run").classList.toggle("stopped", !isRunning);
  bar.hidden = $("#cancel").hidden = !isRunning;
  $("#again").hidden = isRunning;
  if (!unfinished) return;
  $("#run-text").textContent = isRunning ? status : `${problem ?? ""} Incomplete: ${howFar(unfinished)}.`;
  if (unfinished.done) bar.value = unfinished.done / unfinished.total;
  else bar.removeAttribute("value");
}
