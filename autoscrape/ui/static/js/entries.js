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
  between: "Date range",
};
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
  const chooser = select(modes.map((mode) => [mode, mode === "range" && isDate(field) ? "Each day" : MODES[mode]]), {
    kind: "mode",
    id: `mode-${index}`,
    "aria-label": `How to fill ${label}`,
    value: entry.mode,
    onchange: () => {
      draft.entries[index] = fresh(chooser.value);
      redraw();
      changed();
    },
  });
  const bound = (key) => ({
    id: `${key}-${index}`,
    value: entry[key],
    oninput: ({ target }) => {
      entry[key] = target.value;
      changed();
    },
  });
  const isTypeahead = field.kind === "select" && !choicesOf(field).length;
  const hint = HINTS[entry.mode] ?? (isTypeahead && "The site offers choices as you type. Write one as it shows it.");
  return h(".field.entry", {},
    h("label", { htmlFor: `value-${index}` },
      entry.mode === "between" ? `${label} – ${next.label}` : label,
      field.required && h("span.hint", {}, " (required)")),
    control(field, entry.mode, bound),
    modes.length > 1 && chooser,
    hint && h("p.hint", {}, hint));
}

function control(field, mode, bound) {
  const type = isDate(field) ? "date" : field.kind === "password" ? "password" : "text";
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

function modesOf(field, next) {
  if (field.kind === "password") return ["one"];
  if (field.kind === "checkbox") return ["one", "options"];
  if (isDate(field)) return ["one", ...(next && isDate(next) ? ["between"] : []), "range"];
  return field.kind === "text" ? ["one", "list", "letters", "range"] : ["one", "options", "list"];
}

function choicesOf(field) {
  return field.kind === "text" ? [] : field.options.filter((text) => text);
}

function isDate(field) {
  return field.kind === "date" || field.date_spelling !== null;
}
