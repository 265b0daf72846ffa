import { byId, capitalised, redraw } from "./dom.js";
import { ask, join, live } from "./live.js";
import { recalled, remember } from "./memory.js";
import { drawRules } from "./rules.js";
import { drawBotMenu, drawInvitation, drawSeatList } from "./seats.js";

export function drawLobby() {
  const { you, is_host, seats } = live.picture;
  byId("lobby-title").textContent = capitalised(live.setup.game);
  byId("lobby-win").textContent = live.setup.rules.win;
  byId("join").hidden = you !== null;
  byId("hosting").hidden = !is_host;
  byId("waiting").hidden = is_host;
  byId("lobby-invitation").hidden = !is_host && you === null;
  byId("deal").disabled = seats.length < 2;
  drawInvitation(byId("lobby-invitation"));
  drawSeatList(byId("lobby-seats"));
  drawBotMenu();
  redraw(byId("lobby-rules"), live.setup.rules, () => drawRules(live.setup.rules));
}

export function setUpLobby() {
  byId("name").value = recalled("name", "");
  byId("join").addEventListener("submit", (event) => {
    event.preventDefault();
    remember("name", byId("name").value);
    join(byId("name").value);
  });
  byId("add-bot").addEventListener("click", () => ask("add-bot", { bot: byId("bot").value }));
  byId("deal").addEventListener("click", () => ask("deal"));
}
