// What Describe asks about a page: the steps before it, its form, and further options.

import { h } from "./dom.js";
import { ACCESS, chooseTask, chosenForm, draft, entries } from "./draft.js";
import { entryFields } from "./entries.js";
import { button, field, select } from "./parts.js";
import { sheetChooser } from "./sheet.js";
import { OPTIONS, counted } from "./words.js";

const NUMBERS = ["cap", "maxdepth", "max_pages", "delay", "page_timeout"];
const TICKS = ["form_submit_natural_click", "show_browser", "ignore_certificate_errors", "ignore_robots"];
const FOR_SEARCHES = ["result_page_links", "next_match", "submit", "then", "list", "cap", "max_pages", "delay", "form_submit_natural_click"];
// By task: its name, what it does, its main options and its further ones.
const TASKS = {
  list: ["Take this list, to its last page", "Its pages are saved, and its rows are checked against the site's total.", ["result_page_links"], ["next_match", "list", "cap", "max_pages", "delay"]],
  crawl: ["Save this page and those it links to", "Each page is saved, with the further pages of any list on it, and its documents.", ["maxdepth", "only_links"], ["next_match", "max_pages", "delay"]],
  topic: ["Find the site's pages on a topic", "The links that look most relevant are followed first. You get the pages, the best first.", ["topic", "max_pages"], ["maxdepth", "delay"]],
  forum: ["Collect the posts of this forum", "Every thread is read, from whichever page you start. You get a row for each post, with pseudonyms in the place of names.", [], ["max_pages", "delay"]],
};

/** A log-in, for one, is never sent as a search. */
export function isWayIn(form) {
  return Boolean(form) && !["search", "other"].includes(form.purpose);
}

/** `on.change` follows any edit, `on.redraw` one that changes the questions, `on.steps` new first steps. */
export function questions(on) {
  const form = chosenForm();
  const through = form && form.purpose !== "search" && [
    !isWayIn(form) && h(".row", {}, throughForm(form, on)),
    h("p.hint", {}, "A log-in or terms come before the records. Passwords are never saved."),
  ];
  const asks = [taskChooser(on), form ? entryFields(form, on.change) : pageTask(on), through];
  const first = firstSteps(on);
  const names = [...(form ? FOR_SEARCHES : TASKS[draft.task][3]), ...ACCESS];
  const more = !isWayIn(form) && [form && manySearches(on), moreOptions(names, on.change)];
  const mayNeedSteps = draft.steps.length || !(form || draft.page.records || draft.page.is_forum);
  return mayNeedSteps ? [first, h("hr"), asks, h("hr"), more] : [asks, h("hr"), first, more];
}

function taskChooser(on) {
  const forms = draft.page.forms.map((form, index) => [index, `Fill in the form “${form.name || index + 1}”`]);
  const onchange = ({ target: { value } }) => on.redraw(chooseTask(value in TASKS ? value : Number(value)));
  const choices = [...forms, ...Object.entries(TASKS).map(([task, [name]]) => [task, name])];
  return field("What to do here", select(choices, { id: "form", value: draft.task, onchange }));
}

function pageTask(on) {
  const [, about, names] = TASKS[draft.task];
  const isList = draft.task === "list";
  const found = isList && draft.page.records ? `This page has ${counted(draft.page.records, "record")}. ` : "";
  return [
    h("p.soft", {}, found + about),
    h(".options", {}, names.map((name) => option(name, on.change))),
    isList && h(".row.wrap", {}, linkOpeners(draft.page.links, on.redraw)),
  ];
}

export function linkOpeners(names, redraw) {
  return names.slice(0, 2).map((name) => button(`Also open each “${name}”`, () => redraw((draft.extras.result_page_links = name)), { kind: "quiet" }));
}

function firstSteps(on) {
  const chips = draft.steps.map((step, index) =>
    h(".row.chip.going", {},
      h("span.cut", {}, step.value === undefined ? `Press “${step.label}”` : `Fill in “${step.label}”`),
      button("✕", () => on.steps(draft.steps.slice(0, index)), { kind: "quiet", "aria-label": `Remove the step ${step.label}` })));
  const controls = select(draft.page.controls.map((name) => [name, name]), { id: "control", "aria-label": "Button or link to press" });
  const press = button("Press it", () => on.steps([...draft.steps, { label: controls.value }]), { id: "press" });
  const adding = draft.page.controls.length
    ? [h("p.hint", {}, "Does the site want a button pressed first, such as “I agree”?"), h(".row", {}, controls, press)]
    : h("p.hint", {}, "This page has no button or link to press.");
  const open = !chosenForm() && !draft.page.records && !draft.page.is_forum;
  return h(".stack.close", {},
    h("details", { id: "first", open }, h("summary", {}, "Before the search"), h(".stack.close", {}, adding)),
    h(".row.wrap", {}, chips));
}

export function throughForm(form, on, kind) {
  const go = () => {
    const filled = entries().filter((entry) => entry.mode === "one" && entry.value);
    const steps = filled.map(({ label, value, secret }) => ({ label, value, secret }));
    return on.steps([...draft.steps, ...steps, ...(form.button ? [{ label: form.button }] : [])]);
  };
  return button(`Press “${form.button ?? "Enter"}” and go on`, go, { id: "through", kind });
}

function manySearches(on) {
  return h("details", { id: "many", open: Boolean(draft.sheet || draft.extras.exhaust) },
    h("summary", {}, "Search from a spreadsheet, or get everything"),
    h(".stack", {}, sheetChooser(on.change), tick("exhaust", "Get everything behind the form, however many searches it takes", on.change)));
}

export function moreOptions(names, changed, open = names.some((name) => draft.extras[name])) {
  const boxes = names.filter((name) => !TICKS.includes(name)).map((name) => option(name, changed));
  const ticks = names.filter((name) => TICKS.includes(name)).map((name) => tick(name, OPTIONS[name], changed));
  return h("details", { open }, h("summary", {}, "More options"), h(".options", {}, boxes, ticks));
}

function option(name, changed) {
  const oninput = ({ target }) => changed((draft.extras[name] = target.value));
  const type = NUMBERS.includes(name) ? "number" : "text";
  const placeholder = ["next_match", "submit", "list", "cap", "delay", "page_timeout"].includes(name) ? "Automatic" : "";
  return field(OPTIONS[name], h("input", { id: name, type, placeholder, value: draft.extras[name], oninput }));
}

function tick(name, label, changed) {
  const onchange = ({ target }) => changed((draft.extras[name] = target.checked));
  return h("label.row", {}, h("input", { id: name, type: "checkbox", checked: draft.extras[name], onchange }), label);
}
