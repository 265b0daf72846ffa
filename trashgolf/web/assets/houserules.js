import { byId, capitalised, html } from "./dom.js";
import { drawField } from "./options.js";

const asLabel = (name) => capitalised(name.replaceAll("_", " "));

/** @param {SettingField} setting */
function drawSetting({ key, value, choices }) {
  const input = drawField(choices);
  input.value = value ?? choices[0] ?? "";
  input.dataset.setting = key;
  return html("label", { class: "option setting" }, asLabel(key), input);
}

/** A box to tick for each rule. Its settings show while it is ticked. @param {HouseRuleOffer[]} offers */
export function drawHouseRules(offers) {
  byId("house").replaceChildren(...offers.map(({ name, sentence, settings }) =>
    html("div", { "data-house": name },
      html("label", { class: "tick" },
        html("input", { type: "checkbox" }),
        html("span", {}, html("strong", {}, asLabel(name)), html("small", { class: "faint" }, sentence))),
      settings.map(drawSetting))));
}

/** Spaces and semicolons would end the value, unless it is a list or is in quotes. */
function settingText(input) {
  const value = input.value.trim().replaceAll(/\s*([,:])\s*/g, "$1");
  const needsQuotes = /[\s;"]/.test(value) && !/^["[{]/.test(value);
  return `${input.dataset.setting}=${needsQuotes ? JSON.stringify(input.value.trim()) : value}`;
}

/** The ticked rules as `--rule` takes them, in a list that is empty if there are none. */
export function tickedHouseRules() {
  const ticked = [...byId("house").children].filter((rule) => rule.querySelector("input:checked"));
  const texts = ticked.map((rule) =>
    [rule.getAttribute("data-house"), ...[...rule.querySelectorAll("[data-setting]")].map(settingText)].join(" "));
  return texts.length ? [`house=${texts.join("; ")}`] : [];
}
