// The action graph, and who spoke how much.

import { $, count, fill, h, toast } from "./dom.js";
import { renamer, renameSpeaker } from "./edits.js";
import { clock, when } from "./times.js";
import { showEvidence } from "./transcript.js";

const SLICES = 90;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function drawActions(meeting, { triples, predicates }) {
  const rename = renamer([...meeting.speakers.keys()], (name) => meeting.nameOf(name));
  const named = triples.map((triple, index) => ({
    ...triple,
    who: rename(triple.who),
    what: rename(triple.what),
    doing: predicates[index],
  }));
  const by = (field, some) => [...Map.groupBy(some, (triple) => triple[field])];
  const node = (kind, text, some, colour = {}) => {
    const evidence = [...new Set(some.map((triple) => triple.utterance))];
    let clicks = 0;
    const onclick = () => showEvidence(evidence, evidence[clicks++ % evidence.length]);
    const title =
      evidence.length > 1 ? `${count(evidence.length, "line")}: click for each` : when(meeting.lines, evidence[0]);
    return h(`button.node.${kind}`, { ...colour, onclick, title }, text);
  };
  const branch = (head, children) => h("li", {}, head, children.length && h("ul", {}, children));
  const objects = (some) =>
    by("what", some)
      .filter(([what]) => what)
      .map(([what, alike]) => branch(node("what", what, alike), []));
  const verbs = (some) =>
    by("doing", some).map(([doing, alike]) =>
      branch(node(alike[0].negated ? "doing.negated" : "doing", doing, alike), objects(alike)),
    );

  const speaks = ([who]) => meeting.names.includes(who);
  const subjects = by("who", named).sort(
    (one, other) => speaks(other) - speaks(one) || other[1].length - one[1].length,
  );
  const fans = subjects.map(([who, some]) => branch(node("person", who, some, meeting.colour(who)), verbs(some)));
  const hint = fans.length
    ? "As parsed from each sentence. Choose a node to see where it was said."
    : "No actions were found.";
  fill(
    $("#actions"),
    h("div.sheet", {}, h("h1", {}, "Who does what"), h("p.details", {}, hint), h("ul.fans", {}, fans)),
  );
}

export function drawSpeakers(meeting) {
  const lines = meeting.lines.map((line, index) => ({
    index,
    name: meeting.nameOf(line.speaker),
    words: line.text.match(/\S+/g)?.length ?? 0,
    seconds: line.start == null || line.end == null ? 0 : Math.max(0, line.end - line.start),
  }));
  const words = (some) => sum(some.map((line) => line.words));
  const [total, slices] = [words(lines) || 1, Math.min(SLICES, lines.length)];
  const people = [...Map.groupBy(lines, (line) => line.name)].sort(([, one], [, other]) => words(other) - words(one));

  const cards = people.map(([name, own]) => {
    const share = `${Math.round((100 * words(own)) / total)}%`;
    const seconds = sum(own.map((line) => line.seconds));
    const turns = own.filter((line) => lines[line.index - 1]?.name !== name).length;
    const facts = [count(words(own), "word"), count(turns, "turn"), seconds && `${clock(seconds)} speaking`];
    const bySlice = Map.groupBy(own, (line) => Math.floor((line.index * slices) / lines.length));
    const marks = [...bySlice].map(([slice, some]) =>
      h("i", {
        "--slice": slice + 1,
        onclick: () =>
          showEvidence(
            some.map((line) => line.index),
            some[0].index,
          ),
      }),
    );
    return h(
      "li.speaker",
      { ...meeting.colour(name), "--share": share, "--slices": slices },
      h("div.row", {}, name ? nameField(meeting, name) : h("b", {}, "No name given"), h("strong", {}, share)),
      h("div.share"),
      h("div.timeline", { title: "When they spoke" }, marks),
      h("p.hint", {}, facts.filter(Boolean).join(" · ")),
    );
  });
  const hint = h(
    "p.details",
    {},
    "By words. Type over a name to change it everywhere; the same name twice joins two speakers.",
  );
  const place = [...document.querySelectorAll("#speakers input")].indexOf(document.activeElement);
  fill($("#speakers"), h("div.sheet", {}, h("h1", {}, "Who spoke how much"), hint, h("ul", {}, cards)));
  document.querySelectorAll("#speakers input")[place]?.focus();
}

function nameField(meeting, name) {
  const field = h("input", {
    value: name,
    ariaLabel: `Name of ${name}`,
    disabled: meeting.isRunning,
    spellcheck: false,
  });
  const rename = () => {
    const wanted = field.value.trim().replace(/\s+/g, " ");
    if (!wanted || wanted === name || !meeting.names.includes(name)) return (field.value = name);
    renameSpeaker(meeting, name, wanted);
    toast(`${name} is now ${wanted}.`, { label: "Undo", run: () => meeting.undo() });
  };
  // After the focus has moved on, so that the redrawing knows where to put it back.
  field.onchange = () => setTimeout(rename);
  field.commit = rename;
  return field;
}
