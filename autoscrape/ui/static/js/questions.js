// What Describe asks about a page: the steps before it, its form, and further options.

import { send } from "./api.js";
import { fill, h } from "./dom.js";
import { chooseForm, chosenForm, draft, entries } from "./draft.js";
import { entryFields } from "./entries.js";
import { button, failure, field, select } from "./parts.js";
import { OPTIONS, counted } from "./words.js";

const NUMBERS = ["cap", "maxdepth", "max_pages", "delay"];
const TICKS = ["form_submit_natural_click", "show_browser"];
const FOR_SEARCHES = ["result_page_links", "next_match", "submit", "cap", "max_pages", "delay", ...TICKS];
const FOR_PAGES = ["next_match", "max_pages", "delay", "show_browser"];

/** `on.change` follows any edit, `on.redraw` one that changes the questions, `on.steps` new first steps. */
export function questions(on) {
  const form = chosenForm();
  const isGate = form && form.purpose !== "search";
  const asks = [formChooser(on), form ? entryFields(form, on.change) : crawl(on), isGate && throughForm(form, on)];
  const first = firstSteps(on);
  const more = [["search", "other"].includes(form?.purpose) && manySearches(on), moreOptions(form, on)];
  const mayNeedSteps = draft.steps.length || !(form || draft.page.records);
  return mayNeedSteps ? [first, h("hr"), asks, h("hr"), more] : [asks, h("hr"), first, more];
}

function formChooser(on) {
  const forms = draft.page.forms.map((form, index) => [index, `Fill in the form “${form.name || index + 1}”`]);
  if (!forms.length) return h("h2", {}, draft.page.records ? "Save this list, page by page" : "This page has no form to fill in");
  const onchange = ({ target }) => {
    chooseForm(Number(target.value));
    on.redraw();
  };
  const choices = [...forms, [-1, "Save its pages, with no search"]];
  return field("What to do here", select(choices, { id: "form", value: draft.form, onchange }));
}

function crawl(on) {
  const found = draft.page.records ? `It lists ${counted(draft.page.records, "record")}. ` : "";
  return [
    h("p.soft", {}, `${found}The page is saved, with the further pages of any list on it. To save the pages that it links to as well, follow links 1 or more deep.`),
    h(".options", {}, option("maxdepth", on), option("only_links", on)),
  ];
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
  const open = !chosenForm() && !draft.page.records;
  return h(".stack.close", {},
    h("details", { id: "first", open }, h("summary", {}, "Before the search"), h(".stack.close", {}, adding)),
    h(".row.wrap", {}, chips));
}

/** A log-in or a consent form is a way in, not a search. */
function throughForm(form, on) {
  const go = () => {
    const filled = entries().filter((entry) => entry.mode === "one" && entry.value);
    const steps = filled.map(({ label, value, secret }) => ({ label, value, secret }));
    return on.steps([...draft.steps, ...steps, ...(form.button ? [{ label: form.button }] : [])]);
  };
  return h(".stack.close", {},
    h(".row", {}, button(`Press “${form.button ?? "Enter"}” and go on`, go, { id: "through" })),
    h("p.hint", {}, "For a log-in or terms that come before the records. Passwords are never saved."));
}

function manySearches(on) {
  const problem = h(".stack");
  const file = h("input", { type: "file", id: "sheet", accept: ".csv,.tsv,.txt,.xlsx", hidden: true });
  const use = (sheet) => on.redraw((draft.sheet = sheet));
  file.onchange = async () => {
    const [body] = file.files;
    try {
      use(await (await send("upload", { name: body.name }, { method: "POST", body })).json());
    } catch (error) {
      fill(problem, failure("That file cannot be used", error));
      file.value = "";
    }
  };
  const { sheet } = draft;
  const labels = chosenForm().fields.slice(0, 2).map((each) => `“${each.label}”`).join(" or ");
  return h("details", { id: "many", open: Boolean(sheet || draft.extras.exhaust) },
    h("summary", {}, "Search from a spreadsheet, or get everything"),
    h(".stack", {},
      h(".stack.close", {},
        h(".row", {}, file, sheet
          ? [h("span.cut", {}, `${sheet.file}: ${counted(sheet.rows, "row")} of ${sheet.labels.join(", ")}`), button("Remove", () => use(null), { kind: "quiet", id: "upload" })]
          : button("Choose a CSV or Excel file", () => file.click(), { id: "upload" })),
        h("p.hint", {}, `A search for each row. Head each column with a field's label, such as ${labels}.`),
        problem),
      tick("exhaust", "Get everything behind the form, however many searches it takes", on)));
}

function moreOptions(form, on) {
  const names = form ? FOR_SEARCHES : FOR_PAGES;
  const options = names.map((name) => (TICKS.includes(name) ? tick(name, OPTIONS[name], on) : option(name, on)));
  const open = names.some((name) => draft.extras[name]);
  return h("details", { id: "more", open }, h("summary", {}, "More options"), h(".options", {}, options));
}

function option(name, on) {
  const oninput = ({ target }) => on.change((draft.extras[name] = target.value));
  const type = NUMBERS.includes(name) ? "number" : "text";
  const placeholder = ["next_match", "submit", "cap", "delay"].includes(name) ? "Automatic" : "";
  return field(OPTIONS[name], h("input", { id: name, type, placeholder, value: draft.extras[name], oninput }));
}

function tick(name, label, on) {
  const onchange = ({ target }) => on.change((draft.extras[name] = target.checked));
  return h("label.row", {}, h("input", { id: name, type: "checkbox", checked: draft.extras[name], onchange }), label);
}
