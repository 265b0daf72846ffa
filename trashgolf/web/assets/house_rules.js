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
  const typedValue = input.value.trim();
  // Drop the spaces around punctuation, except within double quotes.
  const compactValue = typedValue.replaceAll(/("(?:\\.|[^"\\])*")|\s*([,:[\]{}])\s*/g, "$1$2");
  const needsQuotes = !/^["[{]/.test(typedValue) && /[\s;"]/.test(compactValue);
  const value = needsQuotes ? JSON.stringify(typedValue) : compactValue;
  return `${input.dataset.setting}=${value}`;
}

/** The ticked rules as `--rule` takes them, in a list that is empty if there are none. */
export function readHouseRuleOptions() {
  const tickedRules = [...byId("house").children].filter((rule) => rule.querySelector("input:checked"));
  const ruleTexts = tickedRules.map((rule) =>
    [rule.getAttribute("data-house"), ...[...rule.querySelectorAll("[data-setting]")].map(settingText)].join(" "));
  return ruleTexts.length ? [`house=${ruleTexts.join("; ")}`] : [];
}

/** Ticks and fills in the rules from a result of `readHouseRuleOptions`. */
export function restoreHouseRules(ruleOptions) {
  const houseText = ruleOptions.find((option) => option.startsWith("house="))?.slice("house=".length) ?? "";
  // Split at semicolons and then at spaces, except within double quotes.
  for (const ruleText of houseText.match(/(?:"(?:\\.|[^"\\])*"|[^;])+/g) ?? []) {
    const [name, ...settings] = ruleText.match(/(?:"(?:\\.|[^"\\])*"|\S)+/g);
    const rule = [...byId("house").children].find((each) => each.getAttribute("data-house") === name);
    for (const input of rule?.querySelectorAll("input, select") ?? []) {
      const setting = settings.find((each) => each.startsWith(`${input.getAttribute("data-setting")}=`));
      Object.assign(input, setting ? { value: setting.slice(setting.indexOf("=") + 1) } : { checked: true });
    }
  }
}
