// The home page: a form that creates a table, or changes the rules of an existing one.
import { byId, capitalised, html, inputById, option, pageData, selectById } from "./dom.js";
import { fetchJson, post } from "./api.js";
import { drawCard } from "./cards.js";
import { drawHouseRules, fillHouseRuleInputs, houseRuleTexts } from "./house_rules.js";
import { drawOptions, fillRuleInputs, editedRuleTexts, underscoresToSpaces, showRuleError, showDefaultValues } from "./options.js";
import { loadStored, store } from "./storage.js";
import { drawRules } from "./rules.js";
import { connect } from "./stream.js";

// A tile is the button that chooses a game, and shows these cards.
const TILE_CARDS_BY_GAME = { golf: ["Kh", "Ks", "2d"], trash: ["As", "2h", "3c"], garbage: ["9c", "Qd", null] };
const setupChoices = /** @type {SetupChoices} */ (pageData());
const form = /** @type {HTMLFormElement} */ (byId("setup"));
const chosenGameName = () => /** @type {RadioNodeList} */ (form.elements.namedItem("game")).value;
const choicesForGame = () => setupChoices.games[chosenGameName()];
const chosenPreset = () => choicesForGame().presets[selectById("preset").selectedIndex];
const CHECKBOX_IDS = ["allows_hints", "people_make_forced_moves", "hides_peeked_cards"];
// A host comes here from a table's lobby to change its rules.
const tableCode = new URLSearchParams(location.hash.slice(1)).get("table")?.match(/^\w+$/)?.[0];
let isSubmitting = false;
let latestRequestId = 0;

function drawGameTile(name, index) {
  const cards = (TILE_CARDS_BY_GAME[name] ?? []).map((card) => drawCard({ card }));
  return html("label", { class: "tile" },
    html("input", { type: "radio", name: "game", value: name, class: "visually-hidden", checked: index === 0 ? "" : null }),
    html("span", { class: "card-fan", "aria-hidden": "true" }, cards),
    capitalised(name));
}

function resetFormForGame() {
  latestRequestId++; // an answer that is still to come is for the old values
  byId("preset").replaceChildren(...choicesForGame().presets.map(({ name }) => option(capitalised(name ?? "standard"))));
  drawOptions(choicesForGame().option_fields, chosenPreset().values);
  drawHouseRules(choicesForGame().house_rules);
  showRuleError(null, "");
  showRules(chosenPreset());
}

/** @param {RulesForm} rulesForm */
function showRules({ rules, values }) {
  byId("summary").textContent = `${chosenPreset().summary} ${rules.how_to_win}`;
  byId("rules").replaceChildren(...drawRules(rules));
  showDefaultValues(values);
}

/** The form's values. `rules` are texts such as `rounds=9`. */
const chosenSetup = () => ({
  game: chosenGameName(),
  rules: [...(chosenPreset().name ? [`preset=${chosenPreset().name}`] : []), ...editedRuleTexts(), ...houseRuleTexts()],
  bot_count: Math.max(Math.trunc(Number(inputById("bot-count").value)), 0),
  bot: selectById("bot").value,
  ...Object.fromEntries(CHECKBOX_IDS.map((id) => [id, inputById(id).checked])),
});

/** Fills the form from an earlier result of `chosenSetup`. */
function fillForm(setup) {
  if (!Object.hasOwn(setupChoices.games, setup.game)) return;
  /** @type {RadioNodeList} */ (form.elements.namedItem("game")).value = setup.game;
  resetFormForGame();
  selectById("preset").selectedIndex = Math.max(choicesForGame().presets.findIndex(({ name }) => setup.rules.includes(`preset=${name}`)), 0);
  fillRuleInputs(setup.rules);
  fillHouseRuleInputs(setup.rules);
  inputById("bot-count").value = String(Math.max(setup.bot_count, 1));
  selectById("bot").value = setup.bot ?? selectById("bot").value;
  for (const id of CHECKBOX_IDS) inputById(id).checked = setup[id];
  for (const panel of form.querySelectorAll("details")) panel.open = Boolean(panel.querySelector("[data-edited], input:checked"));
  checkRules(null);
}

/** Asks the server to check the rules, since one option can change another's default. */
async function checkRules(changedInput) {
  const requestId = ++latestRequestId;
  const answer = await post("/rules", chosenSetup()).catch((error) => ({ errorMessage: error.message }));
  if (requestId !== latestRequestId) return; // a newer request has been sent since
  showRuleError(changedInput, answer.errorMessage);
  if (!answer.errorMessage) showRules(answer);
}

/** Creates or changes the table, and returns its path. With `isInvitation` it has no bots, and waits for people. */
async function sendSetup(isInvitation) {
  const [setup, name] = [chosenSetup(), inputById("name").value.trim()];
  if (tableCode) {
    await post(`/t/${tableCode}/set-rules`, setup);
    return `/t/${tableCode}`;
  }
  const { path } = await post("/t", { ...setup, name: name || (isInvitation ? "Host" : "Player"), bot_count: isInvitation ? 0 : setup.bot_count });
  store("name", name);
  store("setup", setup);
  return path;
}

async function submitSetup(event) {
  event.preventDefault();
  if (isSubmitting) return;
  isSubmitting = true;
  try {
    location.assign(await sendSetup(event.submitter === byId("invite")));
  } catch (error) {
    const errorElement = byId("form-error");
    errorElement.textContent = underscoresToSpaces(error.message);
    errorElement.scrollIntoView({ block: "nearest" });
    isSubmitting = false;
  }
}

/** Enter in an input would otherwise submit the form, and start a game. */
function checkRulesOnEnter(event) {
  if (event.key !== "Enter" || !event.target.matches("input, select")) return;
  event.preventDefault();
  checkRules(event.target);
}

async function showExistingTableSetup() {
  for (const part of form.querySelectorAll(".new-table")) part.toggleAttribute("hidden", true);
  Object.assign(byId("keep-rules-link"), { hidden: false, href: `/t/${tableCode}` });
  connect(`/t/${tableCode}`, { onState() {}, onError() {}, onGone() {} }); // so that the host is not taken to be away
  try {
    fillForm(await fetchJson(`/t/${tableCode}/settings`));
    byId("save").hidden = false; // only now, or it would replace the table's rules with the form's defaults
  } catch (error) {
    byId("form-error").textContent = error.message;
  }
}

/** The last setup that this browser used. An earlier release stored four of its keys under other names. */
function storedSetup() {
  const { bots, hints, manual, memory, ...setup } = loadStored("setup", {});
  if (bots === undefined) return setup;
  return { ...setup, bot_count: bots, allows_hints: hints, people_make_forced_moves: manual, hides_peeked_cards: memory };
}

function showRecentTables() {
  const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const links = loadStored("tables", []).map(({ path, title, time }) =>
    html("li", {}, html("a", { href: path }, title, " ", html("small", {}, dateFormat.format(time)))));
  byId("tables").replaceChildren(...links);
  byId("recent-tables").hidden = !links.length;
}

byId("games").append(...Object.keys(setupChoices.games).map(drawGameTile));
byId("bot").append(...setupChoices.bot_names.map((bot) => option(bot, capitalised(bot))));
selectById("bot").value = "greedy";
inputById("name").value = loadStored("name", "");
byId("games").addEventListener("change", resetFormForGame);
form.addEventListener("change", (event) => checkRules(event.target));
form.addEventListener("keydown", checkRulesOnEnter);
form.addEventListener("submit", submitSetup);
byId("reset").addEventListener("click", resetFormForGame);
addEventListener("pageshow", () => {
  isSubmitting = false; // Back may bring this page again just as it was left
  showRecentTables();
});
resetFormForGame();
if (tableCode) showExistingTableSetup();
else fillForm({ ...chosenSetup(), ...storedSetup() });
