// What the user has described so far. The workbench keeps it for a tab that is opened anew.

import { post } from "./api.js";

const blank = () => ({ url: "", steps: [], page: null, form: -1, entries: {}, sheet: null, extras: {} });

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
  return draft.page?.forms[draft.form];
}

/** Start afresh on another form of the page; -1 is for the page itself. */
export function chooseForm(index) {
  Object.assign(draft, { form: index, entries: {}, sheet: null, extras: index < 0 ? { maxdepth: 0 } : {} });
}

export function setPage(page) {
  draft.page = page;
  const search = page.forms.findIndex((form) => form.purpose === "search");
  const isSideBox = page.records && page.forms[search]?.fields.length === 1;
  chooseForm(isSideBox ? -1 : search >= 0 || page.records ? search : page.forms.length ? 0 : -1);
}

export function entries() {
  const all = Object.values(draft.entries);
  const partners = all.filter((entry) => entry.mode === "between").map((entry) => entry.partner);
  return all.filter((entry) => !partners.includes(entry.label));
}

export function description() {
  const form = chosenForm();
  const extras = Object.fromEntries(Object.entries(draft.extras).filter(([, value]) => value !== "" && value !== false));
  if (form?.match) extras.form_match = form.match;
  else if (form?.button) extras.submit ??= form.button;
  return { url: draft.url, steps: draft.steps, entries: entries(), sheet: draft.sheet?.file, extras };
}
