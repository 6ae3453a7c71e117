// What the browser keeps. Edits go to localStorage, which is written at once and so survives any reload.
// Transcripts never change and can be too large for it, so they go to IndexedDB.

export const PREFIX = "tellback:";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;

async function transcripts(mode) {
  if (!database) {
    const opening = indexedDB.open("tellback");
    opening.onupgradeneeded = () => opening.result.createObjectStore("transcripts");
    database = settled(opening);
  }
  return (await database).transaction("transcripts", mode).objectStore("transcripts");
}

export const saveTranscript = async (key, conversation) =>
  settled((await transcripts("readwrite")).put(conversation, key));
export const loadTranscript = async (key) => settled((await transcripts("readonly")).get(key));
export const saveState = (key, state) => localStorage.setItem(PREFIX + key, JSON.stringify(state));
export const loadState = (key) => JSON.parse(localStorage.getItem(PREFIX + key));

export function savedStates() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const found = keys.map((key) => key.slice(PREFIX.length)).map((key) => ({ key, ...loadState(key) }));
  return found.sort((one, other) => other.created - one.created);
}

export async function forget(key) {
  localStorage.removeItem(PREFIX + key);
  await settled((await transcripts("readwrite")).delete(key));
}
