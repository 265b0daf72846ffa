// The rule options in the home page's form.
import { byId, capitalised, html, option } from "./dom.js";

const YES_OR_NO = { true: "yes", false: "no" };

/** A list to choose from, or a text input if there are no `choices`. */
export const drawInput = (choices) => choices.length
  ? html("select", {}, choices.map((choice) => option(choice, YES_OR_NO[choice] ?? choice.replaceAll("_", " "))))
  : html("input", { autocapitalize: "off", autocomplete: "off" });

/** @param {RuleField} field */
function drawRuleInput({ key, choices }, value) {
  const input = drawInput(choices);
  input.value = value;
  // Not `name`, or options such as `matches` and `target` would hide the form's own members.
  input.dataset.rule = key;
  input.addEventListener("input", () => input.toggleAttribute("data-edited", true));
  return input;
}

/** Draws an input for each field, set as the preset has it. An option with a field for each rank gets a row of them. */
export function drawOptions(fields, values) {
  const fieldsByOption = new Map([["rounds", []]]); // the one that most people look for comes first
  for (const field of fields) {
    const [name] = field.key.split(".");
    fieldsByOption.set(name, [...(fieldsByOption.get(name) ?? []), field]);
  }
  const rows = [...fieldsByOption].map(([name, group]) => {
    const caption = html("span", {}, html("strong", {}, capitalised(name.replaceAll("_", " "))),
      html("small", { class: "faint" }, group[0].description));
    if (group.length === 1) return html("label", { class: "option" }, caption, drawRuleInput(group[0], values[name]));
    const rankInputs = group.map((field) => html("label", {}, field.key.split(".")[1].replace("T", "10"), drawRuleInput(field, values[field.key])));
    return html("fieldset", {}, html("legend", { class: "option" }, caption), rankInputs);
  });
  byId("options").replaceChildren(...rows);
}

const ruleInputs = () => /** @type {HTMLInputElement[]} */ ([...byId("options").querySelectorAll("[data-rule]")]);
const isEdited = (input) => input.hasAttribute("data-edited");

/** Only what the user edited is sent, since the other options depend on the preset and on how many play. */
export const editedRuleTexts = () => ruleInputs().filter(isEdited).map((input) => `${input.dataset.rule}=${input.value}`);

/** Fills the inputs from texts such as `rounds=9`, as if they had been typed. */
export function fillRuleInputs(texts) {
  for (const input of ruleInputs()) {
    const text = texts.find((each) => each.startsWith(`${input.dataset.rule}=`));
    if (text) input.value = text.slice(text.indexOf("=") + 1);
    input.toggleAttribute("data-edited", Boolean(text));
  }
}

/** Updates the inputs that the user has not edited. */
export function showDefaultValues(values) {
  for (const input of ruleInputs().filter((each) => !isEdited(each))) {
    const value = String(values[input.dataset.rule]);
    if (input.value === value) continue;
    input.value = value;
    // Setting a value drops the selection, so what is typed next would be added to it.
    if (input === document.activeElement) input.select?.();
  }
}

/** Rewrites the options' names in a message to match their inputs' labels. */
export const underscoresToSpaces = (message) => message.replaceAll("_", " ");

/** Shows the message under the input that it is about, or else under the form's own error line. */
export function showRuleError(changedInput, message) {
  byId("rule-error")?.remove();
  if (!message) return;
  const input = ruleInputs().find(({ dataset }) => message.toLowerCase().startsWith(`${dataset.rule} `)) ?? changedInput;
  (input?.closest(".options > *") ?? byId("form-error")).after(html("p", { id: "rule-error", class: "error-text", role: "alert" }, underscoresToSpaces(message)));
}
