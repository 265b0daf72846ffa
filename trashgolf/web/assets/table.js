// The live table's page: it connects to the server, and draws each state that arrives.
import { byId, capitalised } from "./dom.js";
import { connect } from "./stream.js";
import { clearToast, live, seatNames, toast } from "./live.js";
import { drawLobby, setUpLobby } from "./lobby.js";
import { rememberTable } from "./storage.js";
import { addToMoveLists } from "./move_lists.js";
import { drawPlay, setUpPlay } from "./play.js";
import { dropDoubleTap } from "./taps.js";
import { closeDialogs, setUpDialogs } from "./dialogs.js";

let isDisconnected = false;

function showOnly(id) {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
}

/** @param {PageState} state */
function onState(state) {
  const previousState = live.state;
  live.state = state;
  live.setup = state.setup ?? live.setup;
  const title = `${capitalised(live.setup.game)}: ${seatNames().join(", ")}`;
  document.title = state.turn ? `Your turn · ${title}` : title;
  if (state.setup) rememberTable(title);
  if (isDisconnected) clearToast();
  isDisconnected = false;
  if (state.phase === "lobby") closeDialogs();
  if (state.seat_messages.length) toast(state.seat_messages.join(" "), { kind: "notice" });
  showOnly(state.phase === "lobby" ? "lobby" : "play-area");
  if (state.phase === "lobby") return drawLobby();
  if (state.move_messages.length) byId("last-move").textContent = state.move_messages.slice(-3).join(" ");
  const { how_to_win, how_to_score } = live.setup.rules;
  const isFreshStart = Boolean(state.setup); // the setup comes only with a new game or connection
  addToMoveLists(isFreshStart ? [`${how_to_win} ${how_to_score}`, ...state.move_messages] : [...state.seat_messages, ...state.move_messages], isFreshStart);
  const shouldAnimate = !isFreshStart && state.move_messages.length > 0;
  drawPlay(shouldAnimate);
  if (state.turn && !previousState?.turn && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
}

function onError(message) {
  isDisconnected = true;
  toast(`${message} Trying again…`, { isPersistent: true });
}

function onGone(message) {
  rememberTable(null);
  clearToast();
  byId("why-gone").textContent = message;
  showOnly("gone");
}

document.addEventListener("click", dropDoubleTap, { capture: true });
setUpPlay();
setUpDialogs();
setUpLobby();
live.reconnect = connect(location.pathname, { onState, onError, onGone });
