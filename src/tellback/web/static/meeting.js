// One conversation and its minutes as edited so far. `state` holds all that can change, and is saved at every change.

import { callJson } from "./api.js";
import { toast } from "./dom.js";
import * as store from "./store.js";

const SECTIONS = ["summary", "topics", "decisions", "actions", "questions", "notes_left_out"];
const BLANK = { summary: "", topics: [], decisions: [], actions: [], questions: [], notes_left_out: 0 };
const HUES = [172, 28, 262, 212, 338, 96, 48, 300, 192, 6];
const UNDO_STEPS = 100;

const warnUnsaved = () =>
  toast("The browser would not keep this, so a reload loses it. Export it, or forget older minutes on the start page.");

export class Meeting extends EventTarget {
  #past = [];
  #structure;

  constructor(key, conversation, state) {
    super();
    Object.assign(this, { key, conversation, state, lines: conversation.utterances, isRunning: false });
    const speakers = new Set(this.lines.map((line) => line.speaker).filter(Boolean));
    this.speakers = new Map([...speakers].map((speaker, index) => [speaker, index]));
  }

  static async create({ id, title, date, utterances }, notices, length) {
    const key = crypto.getRandomValues(new Uint32Array(2)).join("");
    const conversation = { id, title, date, utterances };
    const state = { ...BLANK, title: title ?? id, notices, length, created: Date.now() };
    const meeting = new Meeting(key, conversation, state);
    meeting.state.names = [...meeting.speakers.keys()];
    await store.saveTranscript(key, conversation).catch(warnUnsaved);
    return meeting;
  }

  static async load(key) {
    const state = store.loadState(key);
    const conversation = state && (await store.loadTranscript(key));
    return conversation ? new Meeting(key, conversation, state) : null;
  }

  /** The present name of someone whom the file calls `speaker`. */
  nameOf(speaker) {
    return this.state.names[this.speakers.get(speaker)] ?? speaker;
  }

  get names() {
    return [...new Set(this.state.names)];
  }

  /** CSS properties that colour an element as this person's, or grey for someone who never speaks. */
  colour(name) {
    const index = this.state.names.indexOf(name);
    return index < 0 ? { "--chroma": "0%" } : { "--hue": HUES[index % HUES.length] };
  }

  get lists() {
    const { decisions, actions, questions, topics } = this.state;
    return [decisions, actions, questions, ...topics.map((topic) => topic.notes)];
  }

  /** The conversation under its present names. */
  get spoken() {
    const utterances = this.lines.map((line) => ({ ...line, speaker: this.nameOf(line.speaker) }));
    const title = this.state.title === this.conversation.id ? undefined : this.state.title;
    return { ...this.conversation, title, utterances };
  }

  get minutes() {
    return { version: 1, ...this.spoken, ...Object.fromEntries(SECTIONS.map((name) => [name, this.state[name]])) };
  }

  /** Take minutes from the model. `unfinished` says how far it has come, until it is done. */
  receive(minutes = BLANK, unfinished = null) {
    for (const name of SECTIONS) this.state[name] = structuredClone(minutes[name]);
    const summaryFollows = this.lists.some((list) => list.length);
    Object.assign(this.state, { unfinished, summaryFollows, isSummaryStale: false });
    this.#past = [];
    this.changed();
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** Call before an edit. */
  remember() {
    this.#past = [...this.#past.slice(1 - UNDO_STEPS), structuredClone(this.state)];
  }

  undo() {
    if (!this.canUndo) return;
    this.state = this.#past.pop();
    this.changed();
  }

  /** Take up what another tab has saved. */
  reread() {
    this.state = store.loadState(this.key) ?? this.state;
    this.#past = [];
    this.dispatchEvent(new Event("change"));
  }

  save() {
    try {
      store.saveState(this.key, this.state);
    } catch {
      warnUnsaved();
    }
  }

  changed() {
    this.save();
    this.dispatchEvent(new Event("change"));
    this.refreshSummary().catch((error) => toast(`The summary is out of date. ${error.message}`));
  }

  /** The summary is made of the items, so it follows their edits until the user writes it themselves. */
  async refreshSummary() {
    const isDue = () => this.state.isSummaryStale && this.state.summaryFollows;
    while (isDue()) {
      const asked = JSON.stringify(this.lists);
      const { summary } = await callJson("summary", { body: this.minutes });
      if (!isDue() || asked !== JSON.stringify(this.lists)) continue;
      Object.assign(this.state, { summary, isSummaryStale: false });
      this.save();
      this.dispatchEvent(new Event("summary"));
    }
  }

  /** Discourse links and triples, under the file's own names. They are fetched when first wanted. */
  structure() {
    this.#structure ??= callJson("graph", { body: this.conversation });
    this.#structure.catch(() => (this.#structure = undefined));
    return this.#structure;
  }
}
