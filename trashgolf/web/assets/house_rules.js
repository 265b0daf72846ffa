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
  byId("house").replaceChildren(...houseRules.map(({ name, summary, settings }) =>
    html("div", { "data-house": name },
      html("label", { class: "checkbox-label" },
        html("input", { type: "checkbox" }),
        html("span", {}, html("strong", {}, asLabel(name)), html("small", { class: "faint" }, summary))),
      settings.map(drawSetting))));
}

/** Returns KEY=VALUE. A value with spaces or semicolons is quoted, since they would end it. */
function settingText(input) {
  const typedValue = input.value.trim();
  // In JSON, drop the spaces around punctuation, except within double quotes.
  const compactJson = typedValue.replaceAll(/("(?:\\.|[^"\\])*")|\s*([,:[\]{}])\s*/g, "$1$2");
  const compactText = typedValue.replaceAll(/\s*([,:])\s*/g, "$1");
  const [isJson, needsQuotes] = [/^["[{]/.test(typedValue), /[\s;"]/.test(compactText)];
  const value = isJson ? compactJson : needsQuotes ? JSON.stringify(typedValue) : compactText;
  return `${input.dataset.setting}=${value}`;
}

/** Returns ["house=..."] for the ticked rules, as `--rule` takes it, or [] if none is ticked. */
export function houseRuleTexts() {
  const tickedRows = [...byId("house").children].filter((row) => row.querySelector("input:checked"));
  const tickedTexts = tickedRows.map((row) =>
    [row.getAttribute("data-house"), ...[...row.querySelectorAll("[data-setting]")].map(settingText)].join(" "));
  return tickedTexts.length ? [`house=${tickedTexts.join("; ")}`] : [];
}

/** Ticks and fills in the rules from a result of `houseRuleTexts`. */
export function fillHouseRuleInputs(ruleTexts) {
  const houseText = ruleTexts.find((text) => text.startsWith("house="))?.slice("house=".length) ?? "";
  // Split at semicolons and then at spaces, except within double quotes.
  for (const tickedText of houseText.match(/(?:"(?:\\.|[^"\\])*"|[^;])+/g) ?? []) {
    const [name, ...settingTexts] = tickedText.match(/(?:"(?:\\.|[^"\\])*"|\S)+/g);
    const row = [...byId("house").children].find((each) => each.getAttribute("data-house") === name);
    for (const input of row?.querySelectorAll("input, select") ?? []) {
      const text = settingTexts.find((each) => each.startsWith(`${input.getAttribute("data-setting")}=`));
      Object.assign(input, text ? { value: text.slice(text.indexOf("=") + 1) } : { checked: true });
    }
  }
}
