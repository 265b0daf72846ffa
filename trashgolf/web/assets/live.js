import { byId, html } from "./dom.js";
import { post } from "./api.js";

const TOAST_MILLISECONDS = 5000;

/**
 * The latest state from the server, the setup that it sent once, and a way to connect again.
 * @type {{ state: TableState, setup: Setup, reopen: () => void }}
 */
export const live = { state: null, setup: null, reopen: null };
export const seatNames = () => live.state.seats.map((seat) => seat.label);

const pendingRequests = new Set();
let toastTimer = null;

/** Shows a message for a few seconds, or with `isPersistent` until it is replaced. */
export function toast(words, isPersistent = false) {
  clearTimeout(toastTimer);
  (document.querySelector("dialog[open]") ?? document.body).append(byId("toast"));
  byId("toast").textContent = words;
  if (!isPersistent) toastTimer = setTimeout(() => toast("", true), TOAST_MILLISECONDS);
}

/** Sends a command and returns the response. On an error it returns nothing, and shows the error unless it is "stale". */
export async function send(command, body = {}) {
  const request = { moment: live.state.moment, ...body };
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

/** The connection must be opened again, to show the new seat's secret. */
export async function join(name) {
  if (await send("join", { name })) live.reopen();
}

export const button = (words, click, attributes = {}) => html("button", { click, ...attributes }, words);
