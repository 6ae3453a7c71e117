// Copying and downloading. The server writes the documents, from the minutes as edited.

import { call } from "./api.js";
import { $, fill, h, toast } from "./dom.js";

const FORMATS = [
  ["docx", "Word", "To send or print"],
  ["html", "Web page", "Copies as formatted text"],
  ["markdown", "Markdown", "For a wiki or a ticket"],
  ["text", "Plain text", "For an e-mail or a chat"],
  ["csv", "CSV", "The tasks, for a spreadsheet"],
  ["json", "JSON", "Everything; opens here again"],
];

async function render(meeting, format) {
  await meeting.refreshSummary();
  const { minutes, state } = meeting;
  if (state.unfinished) minutes.summary = `Incomplete minutes: ${howFar(state.unfinished)}. ${minutes.summary}`.trim();
  return call("export", { body: minutes, query: { format } });
}

export const howFar = ({ done, total }) =>
  total ? `stopped after ${done} of ${total} passages` : "stopped at the start";

async function download(meeting, format) {
  const response = await render(meeting, format);
  const [, extension] = response.headers.get("Content-Disposition").match(/(\.\w+)"$/);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${meeting.state.title} minutes${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copy(meeting, format) {
  if (!navigator.clipboard)
    throw new Error("Browsers allow copying only on localhost or over HTTPS. Download instead.");
  const part = async (type, source) => new Blob([await (await render(meeting, source)).text()], { type });
  // Promises, because Safari allows the write only if it starts during the click.
  const parts = { "text/plain": part("text/plain", format === "html" ? "text" : format) };
  if (format === "html") parts["text/html"] = part("text/html", "html");
  await Promise.all([...Object.values(parts), navigator.clipboard.write([new ClipboardItem(parts)])]);
  toast("Copied.");
}

export function drawFormats(meeting) {
  const button = (verb, run, [format, name]) => {
    const onclick = () => {
      $("#formats").hidePopover();
      run(meeting, format).catch((error) => toast(error.message));
    };
    return h("button", { onclick, ariaLabel: `${verb} ${name}` }, verb);
  };
  const rows = FORMATS.map((row) => {
    const about = h("span", {}, h("b", {}, row[1]), h("small", {}, row[2]));
    return h("div.row", {}, about, row[0] !== "docx" && button("Copy", copy, row), button("Download", download, row));
  });
  fill($("#formats"), rows);
}
