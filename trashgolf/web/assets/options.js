// The rule options in the home page's form.
import { byId, capitalised, html, option } from "./dom.js";

const YES_OR_NO = { true: "yes", false: "no" };

/** A list to choose from, or a text field if there are no `choices`. */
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

/** A field for each option, set as the preset has it. An option with a value for each rank is a row. */
export function drawOptions(fields, values) {
  const groups = new Map([["rounds", []]]); // the one that most people look for comes first
  for (const field of fields) {
    const [name] = field.key.split(".");
    groups.set(name, [...(groups.get(name) ?? []), field]);
  }
  const rows = [...groups].map(([name, group]) => {
    const caption = html("span", {}, html("strong", {}, capitalised(name.replaceAll("_", " "))),
      html("small", { class: "faint" }, group[0].meaning));
    if (group.length === 1) return html("label", { class: "option" }, caption, drawRuleInput(group[0], values[name]));
    const rankFields = group.map((field) => html("label", {}, field.key.split(".")[1].replace("T", "10"), drawRuleInput(field, values[field.key])));
    return html("fieldset", {}, html("legend", { class: "option" }, caption), rankFields);
  });
  byId("options").replaceChildren(...rows);
}

const inputs = () => /** @type {HTMLInputElement[]} */ ([...byId("options").querySelectorAll("[data-rule]")]);
const isEdited = (input) => input.hasAttribute("data-edited");

/** Only what the user edited is sent, since the other options depend on the preset and on how many play. */
export const editedRules = () => inputs().filter(isEdited).map((input) => `${input.dataset.rule}=${input.value}`);

/** Fills the fields from texts such as `rounds=9`, as if they had been typed. */
export function fillRuleFields(texts) {
  for (const input of inputs()) {
    const text = texts.find((each) => each.startsWith(`${input.dataset.rule}=`));
    if (text) input.value = text.slice(text.indexOf("=") + 1);
    input.toggleAttribute("data-edited", Boolean(text));
  }
}

/** Updates the fields that the user has not edited. */
export function showDefaultValues(values) {
  for (const input of inputs().filter((each) => !isEdited(each))) {
    const value = String(values[input.dataset.rule]);
    if (input.value === value) continue;
    input.value = value;
    // Setting a value drops the selection, so what is typed next would be added to it.
    if (input === document.activeElement) input.select?.();
  }
}

/** Rewrites the options' names in a message to match their fields' labels. */
export const underscoresToSpaces = (message) => message.replaceAll("_", " ");

/** Shows the message under the field that it is about, or else under the form's own error line. */
export function showRuleError(changedInput, message) {
  byId("rule-error")?.remove();
  if (!message) return;
  const input = inputs().find(({ dataset }) => message.toLowerCase().startsWith(`${dataset.rule} `)) ?? changedInput;
  (input?.closest(".options > *") ?? byId("form-error")).after(html("p", { id: "rule-error", class: "error-text", role: "alert" }, underscoresToSpaces(message)));
}
