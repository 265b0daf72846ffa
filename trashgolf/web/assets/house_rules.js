// The house rules in the home page's form.
import { byId, capitalised, html } from "./dom.js";
import { drawInput } from "./options.js";

const asLabel = (name) => capitalised(name.replaceAll("_", " "));

/** @param {SettingField} setting */
function drawSetting({ key, value, choices }) {
  const input = drawInput(choices);
  input.value = value ?? choices[0] ?? "";
  input.dataset.setting = key;
  return html("label", { class: "option setting" }, asLabel(key), input);
}

/** Draws a checkbox for each rule. Its settings show while it is ticked. @param {HouseRuleChoice[]} houseRules */
export function drawHouseRules(houseRules) {
  byId("house").replaceChildren(...houseRules.map(({ name, sentence, settings }) =>
    html("div", { "data-house": name },
      html("label", { class: "tick" },
        html("input", { type: "checkbox" }),
        html("span", {}, html("strong", {}, asLabel(name)), html("small", { class: "faint" }, sentence))),
      settings.map(drawSetting))));
}

/** Returns KEY=VALUE. A value with spaces or semicolons is quoted, since they would end it. */
function settingText(input) {
  const text = input.value.trim();
  const compactText = text.replaceAll(/\s*([,:])\s*/g, "$1");
  const [isJson, needsQuotes] = [/^["[{]/.test(text), /[\s;"]/.test(compactText)];
  const value = isJson ? text : needsQuotes ? JSON.stringify(text) : compactText;
  return `${input.dataset.setting}=${value}`;
}

/** The ticked rules as `--rule` takes them, in a list that is empty if there are none. */
export function tickedHouseRules() {
  const tickedRules = [...byId("house").children].filter((rule) => rule.querySelector("input:checked"));
  const texts = tickedRules.map((rule) =>
    [rule.getAttribute("data-house"), ...[...rule.querySelectorAll("[data-setting]")].map(settingText)].join(" "));
  return texts.length ? [`house=${texts.join("; ")}`] : [];
}

/** Ticks and fills in the rules from a result of `tickedHouseRules`. */
export function tickHouseRules(texts) {
  const houseText = texts.find((text) => text.startsWith("house="))?.slice("house=".length) ?? "";
  // Split at semicolons and then at spaces, except within double quotes.
  for (const text of houseText.match(/(?:"(?:\\.|[^"\\])*"|[^;])+/g) ?? []) {
    const [name, ...settings] = text.match(/(?:"(?:\\.|[^"\\])*"|\S)+/g);
    const rule = [...byId("house").children].find((each) => each.getAttribute("data-house") === name);
    for (const input of rule?.querySelectorAll("input, select") ?? []) {
      const setting = settings.find((each) => each.startsWith(`${input.getAttribute("data-setting")}=`));
      Object.assign(input, setting ? { value: setting.slice(setting.indexOf("=") + 1) } : { checked: true });
    }
  }
}
