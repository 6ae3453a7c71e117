// Calls to the server. A refusal becomes an Error with the server's own explanation.

export function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  sessionStorage.setItem("token", location.hash.slice("#token=".length));
  history.replaceState(null, "", location.pathname);
}

export async function call(path, { body, query = {}, signal } = {}) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, {
    method: body === undefined ? "GET" : "POST",
    body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal,
  }).catch(() => {
    throw new Error("The server does not answer. Check that “tellback serve” is running.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server answered ${response.status}.`);
}

export const callJson = async (path, options) => (await call(path, options)).json();

export async function* events(path, options) {
  const reader = (await call(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
