// The connection over which the server sends a table's state.
import { UNREACHABLE, errorFromResponse, post } from "./api.js";

const SILENCE_MILLISECONDS = 25000; // over two of the server's heartbeats
const RETRY_MILLISECONDS = 1000;
const HEARTBEAT_MILLISECONDS = 8000; // the server drops a page that misses three

async function* linesOf(response) {
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + decoder.decode(part.value, { stream: true })).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

/**
 * Keeps a connection open to the table, and returns a function that opens it afresh.
 * EventSource would not do: it can tell neither why it was refused nor that its connection is dead.
 */
export function connect(tablePath, { onState, onError, onGone }) {
  let connection = null;
  let timer = null;
  let pageId = ""; // names this connection in heartbeats

  function reopenIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(reopen, milliseconds);
  }

  async function readStream({ signal }) {
    pageId = Math.random().toString(36).slice(2);
    const response = await fetch(`${tablePath}/stream?page=${pageId}`, { signal });
    if (response.status === 404) {
      clearTimeout(timer);
      return onGone((await errorFromResponse(response)).message);
    }
    if (!response.ok) {
      reopenIn(5 * RETRY_MILLISECONDS);
      return onError((await errorFromResponse(response)).message);
    }
    for await (const text of linesOf(response)) {
      reopenIn(SILENCE_MILLISECONDS);
      if (text.startsWith("data: ")) onState(JSON.parse(text.slice(6)));
    }
    reopenIn(RETRY_MILLISECONDS);
  }

  function reopen() {
    connection?.abort();
    clearTimeout(timer);
    if (document.hidden) return; // a browser has only six connections to one server, for all its tabs
    const controller = (connection = new AbortController());
    reopenIn(SILENCE_MILLISECONDS);
    readStream(controller).catch(() => {
      if (controller.signal.aborted) return;
      onError(UNREACHABLE);
      reopenIn(RETRY_MILLISECONDS);
    });
  }

  const sendHeartbeat = () => post(`${tablePath}/heartbeat`, { page: pageId }).catch(() => {}); // the stream reports any error
  setInterval(() => document.hidden || sendHeartbeat(), HEARTBEAT_MILLISECONDS);
  document.addEventListener("visibilitychange", reopen);
  addEventListener("online", reopen);
  reopen();
  return reopen;
}
