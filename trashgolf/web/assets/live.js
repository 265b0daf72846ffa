import { byId, html } from "./dom.js";
import { post } from "./api.js";

const TOAST_MILLISECONDS = 5000;

/**
 * The latest state from the server, the setup that it sent once, and a way to connect again.
 * @type {{ state: TableState, setup: Setup, reopen: () => void }}
 */
export const live = { state: null, setup: null, reopen: null };
export const seatNames = () => live.state.seats.map((seat) => seat.label);

const underWay = new Set();
let toastTimer = null;

/** Trouble that `stays` is shown until it is replaced. */
export function toast(words, stays = false) {
  clearTimeout(toastTimer);
  (document.querySelector("dialog[open]") ?? document.body).append(byId("toast"));
  byId("toast").textContent = words;
  if (!stays) toastTimer = setTimeout(() => toast("", true), TOAST_MILLISECONDS);
}

/** Gives the answer, or nothing if it was refused. A tap that came late needs no remark. */
export async function send(what, body = {}) {
  const request = { moment: live.state.moment, ...body };
  const key = JSON.stringify([what, request]);
  if (underWay.has(key)) return;
  underWay.add(key);
  try {
    return await post(`${location.pathname}/${what}`, request);
  } catch (error) {
    if (error.reason !== "stale") toast(error.message);
  } finally {
    underWay.delete(key);
  }
}

/** The connection must be opened again, to show the new seat's secret. */
export async function join(name) {
  if (await send("join", { name })) live.reopen();
}

export const button = (words, click, attributes = {}) => html("button", { click, ...attributes }, words);
