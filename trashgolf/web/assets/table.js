import { byId, capitalised } from "./dom.js";
import { keepLine } from "./line.js";
import { live, seatNames, toast } from "./live.js";
import { drawLobby, setUpLobby } from "./lobby.js";
import { rememberTable } from "./memory.js";
import { addNews } from "./news.js";
import { drawPlay, setUpPlay } from "./play.js";
import { setUpSheets } from "./sheets.js";

let isCutOff = false;

function showOnly(id) {
  for (const view of document.querySelectorAll("main")) view.hidden = view.id !== id;
}

function onPicture(picture) {
  const before = live.picture;
  live.picture = picture;
  live.setup = picture.setup ?? live.setup;
  const title = `${capitalised(live.setup.game)}: ${seatNames().join(", ")}`;
  document.title = picture.turn ? `Your turn · ${title}` : title;
  if (picture.setup) rememberTable(title);
  if (isCutOff) toast("", true);
  isCutOff = false;
  showOnly(picture.phase === "lobby" ? "lobby" : "stage");
  if (picture.phase === "lobby") return drawLobby();
  const { win, counting } = live.setup.rules;
  addNews(picture.setup ? [`${win} ${counting}`, ...picture.news] : picture.news, Boolean(picture.setup));
  drawPlay(!picture.setup && picture.news.length > 0);
  if (picture.turn && !before?.turn && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
}

function onTrouble(words) {
  isCutOff = true;
  toast(`${words} Trying again…`, true);
}

function onGone(words) {
  rememberTable(null);
  toast("", true);
  byId("why-gone").textContent = words;
  showOnly("gone");
}

setUpPlay();
setUpSheets();
setUpLobby();
live.reopen = keepLine(`${location.pathname}/stream`, { onPicture, onTrouble, onGone });
