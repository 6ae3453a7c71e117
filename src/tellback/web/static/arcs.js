// Discourse arcs beside the transcript. Each line draws its own piece of an arc, so nothing needs measuring.

import { $, h } from "./dom.js";
import { when } from "./times.js";
import { rows, showEvidence } from "./transcript.js";

const LANES = 6;
const FAMILIES = {
  answer: ["question-answer-pair"],
  question: ["clarification-question", "question-elaboration"],
  objection: ["contrast", "correction", "alternation"],
  reason: ["elaboration", "explanation", "result", "conditional", "background"],
};
const familyOf = (relation) => Object.keys(FAMILIES).find((name) => FAMILIES[name].includes(relation)) ?? "other";

export function clearArcs() {
  $("#transcript").classList.remove("with-arcs");
  for (const piece of document.querySelectorAll(".arc, .relation")) piece.remove();
}

export function drawArcs(lines, links) {
  clearArcs();
  const taken = Array.from({ length: LANES }, () => new Uint8Array(rows.length));
  const shortestFirst = links.toSorted((one, other) => one.target - one.source - (other.target - other.source));
  for (const { source, target, relation } of shortestFirst) {
    const family = familyOf(relation);
    const label = { onclick: () => showEvidence([source, target], source), tabIndex: -1 };
    const text = `${relation.replaceAll("-", " ")} ↑ ${when(lines, source)}`;
    rows[target].querySelector(".head").append(h(`button.relation.${family}`, label, text));

    // An arc that finds no free lane is left to its label.
    const lane = taken.findIndex((used) => !used.subarray(source, target).includes(1));
    if (lane < 0) continue;
    taken[lane].fill(1, source, target);
    for (let index = source; index <= target; index++) {
      const part = index === source ? "leaves" : index === target ? "arrives" : "passes";
      rows[index].append(h(`i.arc.${part}.${family}`, { "--lane": lane }));
    }
  }
  $("#transcript").classList.add("with-arcs");
}
