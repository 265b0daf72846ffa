// The connection over which the server sends a table's state.
import { UNREACHABLE_MESSAGE, errorFromResponse, post } from "./api.js";

const SILENCE_MILLISECONDS = 25000; // over two of the server's heartbeats
const RETRY_MILLISECONDS = 1000;
const HEARTBEAT_MILLISECONDS = 8000; // the server drops a page that misses three

async function* linesOf(response) {
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let unfinishedLine = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinishedLine + decoder.decode(chunk.value, { stream: true })).split("\n");
    unfinishedLine = lines.pop();
    yield* lines;
  }
}

/**
 * Keeps a connection open to the table, and returns a function that opens it afresh. `onGone` is for a table that does not exist.
 * EventSource would not do: it can tell neither why it was refused nor that its connection is dead.
 */
export function connect(tablePath, { onState, onError, onGone }) {
  let latestController = null;
  let reconnectTimer = null;
  let pageId = ""; // names this connection in heartbeats; empty while the table is gone

  function reconnectIn(milliseconds) {
    clearTimeout(reconnectTimer);
    reconnectTimer = setTimeout(reconnect, milliseconds);
  }

  function showState(json) {
    try {
      onState(JSON.parse(json));
    } catch (error) {
      reportError(error);
      onError("This page cannot show the table, perhaps because the server was upgraded. Reload it.");
    }
  }

  async function readStream({ signal }) {
    pageId = Math.random().toString(36).slice(2);
    const response = await fetch(`${tablePath}/stream?page=${pageId}`, { signal });
    if (response.status === 404) {
      clearTimeout(reconnectTimer);
      pageId = "";
      return onGone((await errorFromResponse(response)).message);
    }
    if (!response.ok) {
      reconnectIn(5 * RETRY_MILLISECONDS);
      return onError((await errorFromResponse(response)).message);
    }
    for await (const line of linesOf(response)) {
      reconnectIn(SILENCE_MILLISECONDS);
      if (line.startsWith("data: ")) showState(line.slice("data: ".length));
    }
    reconnectIn(RETRY_MILLISECONDS);
  }

  function reconnect() {
    latestController?.abort();
    clearTimeout(reconnectTimer);
    if (document.hidden) return; // a browser has only six connections to one server, for all its tabs
    const controller = new AbortController();
    latestController = controller;
    reconnectIn(SILENCE_MILLISECONDS);
    readStream(controller).catch(() => {
      if (controller.signal.aborted) return;
      onError(UNREACHABLE_MESSAGE);
      reconnectIn(RETRY_MILLISECONDS);
    });
  }

  const sendHeartbeat = () => post(`${tablePath}/heartbeat`, { page_id: pageId }).catch(() => {}); // the stream reports any error
  setInterval(() => {
    if (pageId && !document.hidden) sendHeartbeat();
  }, HEARTBEAT_MILLISECONDS);
  document.addEventListener("visibilitychange", reconnect);
  addEventListener("online", reconnect);
  reconnect();
  return reconnect;
}
