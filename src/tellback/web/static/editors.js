// Forms that stand in for a text or an item while it is edited. Every keystroke is saved; Escape takes them back.

import { h } from "./dom.js";
import { moveItem, takeOut } from "./edits.js";

const KINDS = { notes: "Note", decisions: "Decision", actions: "Task", questions: "Open question" };

function editor(meeting, shown, fields, { apply, finish = () => {} }) {
  let isOpen = true;
  const close = (end) => () => {
    if (isOpen) ((isOpen = false), end());
  };
  const done = close(() => (finish(), meeting.changed()));
  const cancel = close(() => meeting.undo());
  const buttons = [h("button.quiet", { type: "button", onclick: cancel }, "Cancel"), h("button.primary", {}, "Done")];
  const form = h("form.editor", {}, fields[0], h("div.row", {}, fields.slice(1), h("span.ends", {}, buttons)));
  form.oninput = () => (apply(), meeting.save());
  form.onsubmit = (event) => (event.preventDefault(), done());
  form.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") cancel();
    if (event.key === "Enter" && event.target === fields[0]) (event.preventDefault(), done());
  };
  meeting.remember();
  shown.replaceChildren(form);
  fields[0].focus();
  fields[0].selectionStart = fields[0].value.length;
}

export function editText(meeting, shown, { label, value, write }) {
  const text = h("textarea", { value, ariaLabel: label });
  editor(meeting, shown, [text], { apply: () => write(text.value.trim()) });
}

export function editItem(meeting, shown, item, kind) {
  const before = { ...item };
  const text = h("textarea", { value: item.text, ariaLabel: "Text" });
  const options = Object.entries(KINDS).map(([value, name]) => h("option", { value, selected: value === kind }, name));
  const kinds = h("select", { ariaLabel: "Kind" }, options);
  const owner = h("input", { value: item.owner ?? "", ariaLabel: "Owner", placeholder: "Owner", list: "names" });
  const due = h("input", { value: item.due ?? "", ariaLabel: "Due", placeholder: "Due" });
  const names = h(
    "datalist",
    { id: "names" },
    meeting.names.map((value) => h("option", { value })),
  );
  const showTaskFields = () => (owner.hidden = due.hidden = kind !== "actions");

  function apply() {
    if (kinds.value !== kind) moveItem(meeting, item, (kind = kinds.value));
    item.text = text.value.trim();
    // Words that were changed are no longer the speaker's own, and a changed deadline no longer has that date.
    item.quoted = before.quoted && item.text === before.text;
    if (kind === "actions") {
      Object.assign(item, { owner: owner.value.trim() || null, due: due.value.trim() || null });
      item.due_date = item.due === before.due ? before.due_date : null;
    }
    meeting.state.isSummaryStale = true;
    showTaskFields();
  }

  showTaskFields();
  editor(meeting, shown, [text, kinds, owner, due, names], {
    apply,
    finish: () => item.text || takeOut(meeting, item),
  });
}
