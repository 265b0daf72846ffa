import { byId, capitalised, html, inputById, option, pageData, selectById } from "./dom.js";
import { post } from "./api.js";
import { drawCard } from "./cards.js";
import { drawHouseRules, tickedHouseRules } from "./houserules.js";
import { changedRules, drawOptions, withFieldLabels, showRuleError, showValues } from "./options.js";
import { loadStored, store } from "./storage.js";
import { drawRules } from "./rules.js";

const COVERS = { golf: ["Kh", "Ks", "2d"], trash: ["As", "2h", "3c"], garbage: ["9c", "Qd", null] };
const data = /** @type {Menu} */ (pageData());
const form = /** @type {HTMLFormElement} */ (byId("setup"));
const gameName = () => /** @type {RadioNodeList} */ (form.elements.namedItem("game")).value;
const game = () => data.games[gameName()];
const preset = () => game().presets[selectById("preset").selectedIndex];
let isSubmitting = false;
let latestRequest = 0;

function drawTile(name, index) {
  const cards = (COVERS[name] ?? []).map((code) => drawCard({ code }));
  return html("label", { class: "tile" },
    html("input", { type: "radio", name: "game", value: name, class: "unseen", checked: !index && "" }),
    html("span", { class: "fan", "aria-hidden": "true" }, cards),
    capitalised(name));
}

function showGame() {
  byId("summary").textContent = game().summary;
  byId("preset").replaceChildren(...game().presets.map(({ name }) => option(capitalised(name ?? "standard"))));
  drawHouseRules(game().house);
  showPreset();
}

function showPreset() {
  const { name, rules, values } = preset();
  byId("summary").textContent = name ? `${rules.paragraphs[0].split(". ")[1]}. ${rules.win}` : game().summary;
  byId("rules").replaceChildren(...drawRules(rules));
  drawOptions(game().fields, values);
}

const chosenRules = () => ({
  game: gameName(),
  rules: [...(preset().name ? [`preset=${preset().name}`] : []), ...changedRules(), ...tickedHouseRules()],
});

/** Asks the server to check the rules, since one option can change another's default. */
async function checkRules({ target }) {
  const request = ++latestRequest;
  const answer = await post("/rules", chosenRules()).catch((error) => ({ errorMessage: error.message }));
  if (request !== latestRequest || !target.isConnected) return; // a later choice has outdated the answer
  showRuleError(target, answer.errorMessage);
  if (answer.errorMessage) return;
  byId("rules").replaceChildren(...drawRules(answer.rules));
  showValues(answer.values);
}

async function setUpTable(event) {
  event.preventDefault();
  if (isSubmitting) return;
  isSubmitting = true;
  const name = inputById("name").value.trim();
  const playOptions = Object.fromEntries(["hints", "manual", "memory"].map((id) => [id, inputById(id).checked]));
  store("name", name);
  try {
    const { path } = await post("/t", {
      ...chosenRules(),
      name: name || (event.submitter === byId("invite") ? "Host" : "Player"),
      bots: event.submitter === byId("invite") ? 0 : Number(inputById("bots").value),
      bot: selectById("bot").value,
      ...playOptions,
    });
    location.assign(path);
  } catch (error) {
    byId("trouble").textContent = withFieldLabels(error.message);
    byId("trouble").scrollIntoView({ block: "nearest" });
    isSubmitting = false;
  }
}

function listTables() {
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const links = loadStored("tables", []).map(({ path, title, time }) =>
    html("li", {}, html("a", { href: path }, title, " ", html("small", {}, when.format(time)))));
  byId("tables").replaceChildren(...links);
  byId("earlier").hidden = !links.length;
}

byId("games").append(...Object.keys(data.games).map(drawTile));
byId("bot").append(...data.bots.map((bot) => option(bot, capitalised(bot))));
selectById("bot").value = "greedy";
inputById("name").value = loadStored("name", "");
byId("games").addEventListener("change", showGame);
byId("preset").addEventListener("change", showPreset);
byId("options").addEventListener("change", checkRules);
byId("house").addEventListener("change", checkRules);
form.addEventListener("submit", setUpTable);
addEventListener("pageshow", () => {
  isSubmitting = false; // Back may bring this page again just as it was left
  listTables();
});
showGame();
