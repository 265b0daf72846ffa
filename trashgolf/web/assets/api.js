// Sends requests to the server, and turns its refusals into errors.
export const UNREACHABLE_MESSAGE = "The server cannot be reached. Is it running, and on this network?";

export async function errorFromResponse(response) {
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? `the server refused: ${response.statusText || response.status}`;
  return Object.assign(new Error(`${message[0].toUpperCase()}${message.slice(1)}.`), { reason: error?.reason });
}

/** Returns the server's answer, or throws an error whose message can be shown to the user. */
export async function fetchJson(path, options = {}) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(UNREACHABLE_MESSAGE);
  });
  if (!response.ok) throw await errorFromResponse(response);
  return response.json();
}

export const post = (path, body) =>
  fetchJson(path, { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout?.(20000) });
