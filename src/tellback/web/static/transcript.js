// The transcript. It is drawn in blocks that the browser lays out only when they come near the screen.

import { $, fill, h } from "./dom.js";
import { spellDay, when } from "./times.js";

const BLOCK = 40;
const panel = $("#transcript");

export let rows = [];
let lit = [];

export function drawTranscript(meeting) {
  const { lines } = meeting;
  rows = lines.map((line, index) => {
    const [name, before] = [meeting.nameOf(line.speaker), lines[index - 1]];
    const day = line.sent && line.sent.slice(0, 10) !== before?.sent?.slice(0, 10) && spellDay(line.sent);
    const opens = day || !before || meeting.nameOf(before.speaker) !== name;
    const said = h("div.said", {}, h("span.head", {}, name && h("b", {}, name), day && h("span.day", {}, day)));
    said.append(h("p", { dir: "auto" }, line.text));
    return h(opens ? "div.line.opens" : "div.line", meeting.colour(name), h("time", {}, when(lines, index)), said);
  });
  const blocks = [];
  for (let first = 0; first < rows.length; first += BLOCK)
    blocks.push(h("div.lines", {}, rows.slice(first, first + BLOCK)));
  fill(panel, blocks);
}

/** Light up these lines, and bring the one at `index` to the middle. */
export function showEvidence(evidence, index) {
  for (const row of lit) row.classList.remove("evidence", "best");
  lit = evidence.map((each) => rows[each]);
  for (const row of lit) row.classList.add("evidence");
  const row = rows[index];
  if (!row) return;
  row.classList.toggle("best", lit.includes(row));
  if (lit.length) $("#announcement").textContent = `Evidence: ${row.querySelector("p").textContent}`;

  // The blocks around it have guessed heights until they are laid out, which would make the scroll miss.
  const block = row.parentElement;
  for (const near of panel.querySelectorAll(".near")) near.classList.remove("near");
  for (const near of [block.previousElementSibling, block, block.nextElementSibling]) near?.classList.add("near");
  const [line, frame] = [row.getBoundingClientRect(), panel.getBoundingClientRect()];
  const distance = line.top - frame.top - Math.max(0, (frame.height - line.height) / 2);
  panel.scrollBy({ top: distance, behavior: Math.abs(distance) < frame.height ? "auto" : "instant" });
}
