// The lobby, where people join a table before the deal.
import { byId, capitalised, inputById, redrawIfChanged, selectById } from "./dom.js";
import { drawHistory } from "./history.js";
import { live, send, sendAndReconnect } from "./live.js";
import { loadStored, store } from "./storage.js";
import { drawRules } from "./rules.js";
import { drawBotMenu, drawInvitation, drawSeatList, drawSeatNotices } from "./seats.js";

export function drawLobby() {
  const { own_seat: ownSeat, is_host, is_full, seats } = live.state;
  byId("lobby-title").textContent = capitalised(live.setup.game);
  byId("lobby-how-to-win").textContent = live.setup.rules.how_to_win;
  byId("join").hidden = ownSeat !== null || is_full;
  byId("full").hidden = ownSeat !== null || !is_full;
  byId("change-rules").setAttribute("href", `/#table=${location.pathname.split("/").at(-1)}`);
  inputById("add-bot").disabled = is_full;
  byId("host-controls").hidden = !is_host;
  byId("waiting").hidden = is_host;
  byId("lobby-invitation").hidden = !is_host && ownSeat === null;
  inputById("deal").disabled = seats.length < 2;
  drawInvitation(byId("lobby-invitation"));
  drawSeatList(byId("lobby-seats"));
  drawSeatNotices(byId("lobby-seat-notices"));
  drawHistory(byId("lobby-history"));
  drawBotMenu();
  redrawIfChanged(byId("lobby-rules"), live.setup.rules, () => drawRules(live.setup.rules));
}

export function setUpLobby() {
  inputById("name").value = loadStored("name", "");
  byId("join").addEventListener("submit", (event) => {
    event.preventDefault();
    store("name", inputById("name").value);
    sendAndReconnect("join", inputById("name").value);
  });
  byId("add-bot").addEventListener("click", () => send("add-bot", { bot: selectById("bot").value }));
  byId("deal").addEventListener("click", () => send("deal"));
}
