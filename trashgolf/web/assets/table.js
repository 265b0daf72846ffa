// The live table's page: it connects to the server, and draws each state that arrives.
import { byId, capitalised } from "./dom.js";
import { connect } from "./stream.js";
import { live, seatNames, toast } from "./live.js";
import { drawLobby, setUpLobby } from "./lobby.js";
import { rememberTable } from "./storage.js";
import { addNews } from "./news.js";
import { drawPlay, setUpPlay } from "./play.js";
import { dropDoubleTap } from "./taps.js";
import { closeDialogs, setUpDialogs } from "./dialogs.js";

let isDisconnected = false;

function showOnly(id) {
  for (const view of document.querySelectorAll("main")) view.hidden = view.id !== id;
}

/** @param {TableState} state */
function onState(state) {
  const previousState = live.state;
  live.state = state;
  live.setup = state.setup ?? live.setup;
  const title = `${capitalised(live.setup.game)}: ${seatNames().join(", ")}`;
  document.title = state.turn ? `Your turn · ${title}` : title;
  if (state.setup) rememberTable(title);
  if (isDisconnected) toast("", true);
  isDisconnected = false;
  if (state.phase === "lobby") closeDialogs();
  if (state.notices.length) toast(state.notices.join(" "), false, "notice");
  showOnly(state.phase === "lobby" ? "lobby" : "stage");
  if (state.phase === "lobby") return drawLobby();
  if (state.news.length) byId("last-move").textContent = state.news.slice(-3).join(" ");
  const { win, counting } = live.setup.rules;
  addNews(state.setup ? [`${win} ${counting}`, ...state.news] : [...state.notices, ...state.news], Boolean(state.setup));
  drawPlay(!state.setup && state.news.length > 0);
  if (state.turn && !previousState?.turn && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
}

function onError(message) {
  isDisconnected = true;
  toast(`${message} Trying again…`, true);
}

function onGone(message) {
  rememberTable(null);
  toast("", true);
  byId("why-gone").textContent = message;
  showOnly("gone");
}

document.addEventListener("click", dropDoubleTap, true);
setUpPlay();
setUpDialogs();
setUpLobby();
live.reopen = connect(location.pathname, { onState, onError, onGone });
