// The site's fields, each with one value or a sweep of many.

import { fill, h } from "./dom.js";
import { draft } from "./draft.js";
import { select } from "./parts.js";

const MODES = {
  one: "One value",
  list: "A list",
  letters: "A to Z",
  range: "Each number",
  options: "Every option",
  between: "From … to",
};
const FOR_DATES = { range: "Each day", between: "Date range" };
const HINTS = {
  list: "A search for each line.",
  letters: "26 searches, one for each first letter. Some sites need % or * after it.",
  range: "A search for each, from the first to the last.",
  options: "A search for each choice that the site offers.",
  between: "Where the site caps its results, the range is split until nothing is cut off.",
};

export function entryFields(form, changed) {
  const list = h(".stack");
  const draw = () => {
    const takesEnd = (index) => draft.entries[index - 1]?.mode === "between";
    fill(list, form.fields.map((_, index) => !takesEnd(index) && entryField(form.fields, index, changed, draw)));
  };
  draw();
  return list;
}

function entryField(fields, index, changed, redraw) {
  const [field, next] = fields.slice(index);
  const fresh = (mode) => ({ label: field.key, mode, value: "", last: "", partner: next?.key ?? "", secret: field.kind === "password" });
  const entry = (draft.entries[index] ??= fresh("one"));
  const label = field.label || "Field with no label";
  const modes = modesOf(field, next);
  const chooser = select(modes.map((mode) => [mode, (field.date && FOR_DATES[mode]) || MODES[mode]]), {
    kind: "mode",
    id: `mode-${index}`,
    "aria-label": `How to fill ${label}`,
    value: entry.mode,
    onchange: () => {
      // What was typed in each mode comes back with that mode.
      const others = { ...entry.others, [entry.mode]: { value: entry.value, last: entry.last } };
      const seed = entry.mode === "one" && chooser.value === "list" ? { value: entry.value } : {};
      draft.entries[index] = { ...fresh(chooser.value), ...(others[chooser.value] ?? seed), others };
      redraw();
      changed();
    },
  });
  const bound = (key) => {
    const update = ({ target }) => changed((entry[key] = target.value));
    return { id: `${key}-${index}`, value: entry[key], oninput: update, onchange: update };
  };
  const hint = [HINTS[entry.mode], entry.mode !== "options" && advice(field)].filter((text) => text).join(" ");
  return h(".field.entry", {},
    h("label", { htmlFor: `value-${index}` },
      entry.mode === "between" ? `${label} – ${next.label}` : label,
      field.required && h("span.hint", {}, " (required)")),
    control(field, entry.mode, bound),
    modes.length > 1 && chooser,
    hint && h("p.hint", {}, hint));
}

function control(field, mode, bound) {
  const type = field.date ? "date" : field.kind === "password" ? "password" : "text";
  const input = (key, more) => h("input", { type, autocomplete: "off", ...more, ...bound(key) });
  const choices = (pairs) => select([["", "Leave as it is"], ...pairs], bound("value"));
  if (mode === "list") return h("textarea", { rows: 4, placeholder: "One value on each line", ...bound("value") });
  if (mode === "letters") return h(".row", {}, h("span", {}, "A … Z, followed by"), input("value", { placeholder: "nothing" }));
  if (mode === "options") return h("input", { ...bound("value"), disabled: true, value: "Each in turn" });
  if (mode !== "one") {
    const last = input("last", { placeholder: "999", "aria-label": `${field.label}, last value` });
    return h(".row", {}, input("value", { placeholder: "000" }), h("span.soft", {}, "to"), last);
  }
  if (field.kind === "checkbox") return choices([["true", "Ticked"], ["false", "Not ticked"]]);
  return choicesOf(field).length ? choices(choicesOf(field).map((text) => [text, text])) : input("value");
}

function advice(field) {
  if (field.kind === "select" && !choicesOf(field).length) return "The site offers choices as you type. Write one as it shows it.";
  return field.readonly && !field.date && "The site fills this from a pop-up. Write a date as 2024-12-31.";
}

function modesOf(field, next) {
  if (field.kind === "password") return ["one"];
  if (field.kind === "checkbox") return ["one", "options"];
  if (field.date) return ["one", ...(next?.date ? ["between"] : []), "range"];
  if (field.kind !== "text") return ["one", "options", "list"];
  return ["one", "list", "letters", "range", ...(next?.kind === "text" && !next.date ? ["between"] : [])];
}

function choicesOf(field) {
  return field.kind === "text" ? [] : field.options.filter((text) => text);
}
