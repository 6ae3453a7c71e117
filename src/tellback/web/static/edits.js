// The changes that a user can make to a meeting's minutes.

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** Replaces whole names in one pass, so that "Ann" is not found in "Anna", nor in a speaker called "Ann Lee". */
export function renamer(names, newName) {
  if (!names.length) return (text) => text;
  const longestFirst = names.toSorted((one, other) => other.length - one.length).map(escaped);
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${longestFirst.join("|")})(?![\\p{L}\\p{N}])`, "gu");
  return (text) => text.replace(pattern, newName);
}

export function renameSpeaker(meeting, from, to) {
  const rename = renamer(meeting.names, (name) => (name === from ? to : name));
  meeting.remember();
  const { state } = meeting;
  for (const item of meeting.lists.flat()) {
    // Inside a quotation, a name that was really spoken stays as it was spoken.
    const isSpoken = item.quoted && item.evidence.some((index) => meeting.lines[index].text.includes(from));
    if (!isSpoken) item.text = rename(item.text);
    else if (item.text.startsWith(`${from}: `)) item.text = to + item.text.slice(from.length);
    if (item.owner) item.owner = rename(item.owner);
  }
  for (const topic of state.topics) topic.title = rename(topic.title);
  state.summary = rename(state.summary);
  state.names = state.names.map((name) => (name === from ? to : name));
  state.isSummaryStale = true;
  meeting.changed();
}

export function takeOut(meeting, item) {
  const list = meeting.lists.find((items) => items.includes(item));
  list.splice(list.indexOf(item), 1);
  meeting.state.isSummaryStale = true;
}

/** Make an item a note, a decision, a task or a question, by the name of that list. */
export function moveItem(meeting, item, kind) {
  const { state } = meeting;
  const place = item.evidence[0] ?? 0;
  takeOut(meeting, item);
  for (const field of ["owner", "due", "due_date"]) {
    if (kind === "actions") item[field] ??= null;
    else delete item[field];
  }
  if (kind === "notes" && !state.topics.length) {
    state.topics.push({ title: "Notes", first: 0, last: meeting.lines.length - 1, notes: [] });
  }
  const list = state[kind] ?? (state.topics.findLast((topic) => topic.first <= place) ?? state.topics[0]).notes;
  list.splice(list.findLastIndex((other) => other.evidence[0] <= place) + 1, 0, item);
}
