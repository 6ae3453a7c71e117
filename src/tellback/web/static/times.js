// When things were said. A message's time is shown as the file has it, whatever the browser's time zone.

import { count } from "./dom.js";

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

export const spellDay = (iso) => DAY.format(new Date(iso.slice(0, 10)));

export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}

export function when(lines, index) {
  const { sent, start } = lines[index];
  return sent?.slice(11, 16) || (start == null ? `#${index + 1}` : clock(Math.max(start, 0)));
}

/** The days and the length of a conversation, as far as they are known. */
export function period({ date, utterances }) {
  const days = [...new Set(utterances.map((line) => line.sent?.slice(0, 10) ?? date).filter(Boolean))].sort();
  const timed = utterances.filter((line) => line.start != null);
  const minutes = timed.length && Math.round(((timed.at(-1).end ?? timed.at(-1).start) - timed[0].start) / 60);
  const span = days.length && [...new Set([days[0], days.at(-1)])].map(spellDay).join(" to ");
  return [span, minutes > 0 && count(minutes, "minute")].filter(Boolean);
}
