// What the user has described so far. The workbench keeps it for a tab that is opened anew.

import { post } from "./api.js";

const blank = () => ({ url: "", steps: [], page: null, task: "list", entries: {}, sheet: null, extras: {} });

/** The options that say how to get in, which hold whatever is then done there. */
export const ACCESS = ["page_timeout", "show_browser", "ignore_certificate_errors", "ignore_robots"];
const STARTING = { list: { maxdepth: 0 }, crawl: { maxdepth: 1 }, topic: { max_pages: 100 } };

export const draft = blank();

export function restore(kept) {
  Object.assign(draft, blank(), kept);
}

/** Passwords stay in this tab, and so does whatever was reached with one. */
export function keep() {
  const entries = Object.fromEntries(Object.entries(draft.entries).filter(([, entry]) => !entry.secret));
  const kept = draft.steps.some((step) => step.secret) ? { url: draft.url } : { ...draft, entries };
  post("draft", kept).catch(() => {});
}

export function chosenForm() {
  return draft.page?.forms[draft.task];
}

export function access() {
  return Object.fromEntries(ACCESS.filter((name) => draft.extras[name]).map((name) => [name, draft.extras[name]]));
}

/** Start afresh. A task is the place of a form, or "list", "crawl", "topic" or "forum". */
export function chooseTask(task) {
  Object.assign(draft, { task, entries: {}, sheet: null, extras: { ...access(), ...STARTING[task] } });
}

export function setPage(page) {
  draft.page = page;
  const search = page.forms.findIndex((form) => form.purpose === "search");
  if (page.is_forum) chooseTask("forum");
  else if (page.is_list) chooseTask("list");
  else chooseTask(search >= 0 ? search : page.forms.length ? 0 : "crawl");
}

/** Put an earlier description into the page that is now open. Returns whether it has a place for all of it. */
export function carryOver({ entries: all, sheet, extras, forum }) {
  const { form_match: match, ...options } = Object.fromEntries(Object.entries(extras).filter(([, value]) => value !== null));
  const wanted = all.filter((entry) => entry.value || entry.mode !== "one");
  const placeIn = (form, { label }) => form.fields.findIndex((field) => [field.key, field.label].some((name) => name?.toLowerCase() === label.toLowerCase()));
  if (wanted.length || sheet || match || options.submit || options.exhaust) {
    const fits = (form) => (wanted.length ? wanted.every((entry) => placeIn(form, entry) >= 0) : form.purpose === "search");
    const form = draft.page.forms.find((each) => fits(each) && each.match === match) ?? draft.page.forms.find(fits);
    if (!form) return false;
    chooseTask(draft.page.forms.indexOf(form));
    for (const entry of wanted) draft.entries[placeIn(form, entry)] = { ...entry };
    if (options.submit === form.button) delete options.submit;
    draft.sheet = sheet ? { file: sheet, matched: sheet } : null;
  } else {
    const isList = options.maxdepth === 0;
    if (chosenForm() && (isList ? !draft.page.records : chosenForm().purpose === "login")) return false;
    chooseTask(forum ? "forum" : options.topic ? "topic" : isList ? "list" : "crawl");
  }
  draft.extras = { ...access(), ...options };
  return true;
}

export function entries() {
  const all = Object.values(draft.entries).map(({ others, ...entry }) => entry);
  const partners = all.filter((entry) => entry.mode === "between").map((entry) => entry.partner);
  return all.filter((entry) => !partners.includes(entry.label));
}

/** What the user has yet to settle, if anything. */
export function unsettled() {
  if (draft.task === "topic" && !draft.extras.topic?.trim()) return "Type the topic first.";
  return draft.sheet && !draft.sheet.matched && (draft.sheet.problem ?? "The spreadsheet is still being read.");
}

export function description() {
  const form = chosenForm();
  const extras = Object.fromEntries(Object.entries(draft.extras).filter(([, value]) => value !== "" && value !== false));
  if (form?.match) extras.form_match = form.match;
  else if (form?.button) extras.submit ??= form.button;
  return { url: draft.url, steps: draft.steps, entries: entries(), sheet: draft.sheet?.matched, extras, forum: draft.task === "forum" };
}
