// The live table's shared state, and the sending of commands to the server.
import { byId, html } from "./dom.js";
import { post } from "./api.js";

const TOAST_MILLISECONDS = 5000;

/**
 * The latest state from the server, the setup that it sent once, and a way to connect again.
 * @type {{ state: PageState, setup: Setup, reconnect: () => void }}
 */
export const live = { state: null, setup: null, reconnect: null };
export const seatNames = () => live.state.seats.map((seat) => seat.label);

const pendingRequests = new Set();
let toastTimer = null;

/** Shows a message for a few seconds, or with `isPersistent` until it is replaced. `kind` is "error" or "notice". */
export function toast(text, { isPersistent = false, kind = "error" } = {}) {
  clearTimeout(toastTimer);
  (document.querySelector("dialog[open]") ?? document.body).append(byId("toast"));
  Object.assign(byId("toast"), { textContent: text, className: kind });
  if (!isPersistent) toastTimer = setTimeout(clearToast, TOAST_MILLISECONDS);
}

export const clearToast = () => toast("", { isPersistent: true });

/** Sends a command and returns the response. On an error it returns nothing, and shows the error unless it is "stale". */
export async function send(command, body = {}) {
  // The version says how far the game had got, so that the server can refuse a command that comes too late.
  const request = { state_version: live.state.state_version, ...body };
  const key = JSON.stringify([command, request]);
  if (pendingRequests.has(key)) return;
  pendingRequests.add(key);
  try {
    return await post(`${location.pathname}/${command}`, request);
  } catch (error) {
    if (error.reason !== "stale") toast(error.message);
  } finally {
    pendingRequests.delete(key);
  }
}

/** Sends a command that gives this browser a new secret, and reconnects so that the stream uses it. */
export async function sendAndReconnect(command, name) {
  if (await send(command, { name })) live.reconnect();
}

export const button = (text, click, attributes = {}) => html("button", { click, ...attributes }, text);
