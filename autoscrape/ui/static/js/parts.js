// Pieces that several steps share.

import { announce, fill, h } from "./dom.js";

/** A button that shows it is busy while its action is awaited. */
export function button(label, action, { kind, ...attributes } = {}) {
  const element = h(kind ? `button.button.${kind}` : "button.button", { type: "button", ...attributes }, label);
  element.onclick = async (event) => {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    try {
      await action();
    } finally {
      element.removeAttribute("aria-busy");
    }
  };
  return element;
}

export function loading(title, text) {
  return h(".state", { role: "status" }, h(".spinner"), h("h2", {}, title), text && h("p", {}, text));
}

export function empty(title, text, action) {
  return h(".state", {}, h("h2", {}, title), h("p", {}, text), action);
}

export function notice(tone, title, ...text) {
  return h(`.notice.${tone}`, { role: tone === "bad" ? "alert" : null }, title && h("strong", {}, title), text);
}

export function failure(title, error) {
  return notice("bad", title, error.message);
}

export function badge([name, tone, meaning]) {
  return h(`span.badge.${tone}`, { title: meaning }, name);
}

export function field(label, control) {
  return h(".field", {}, h("label", { htmlFor: control.id }, label), control);
}

/** `choices` are [value, text] pairs. */
export function select(choices, { kind = "", ...attributes }) {
  const options = choices.map(([value, text]) => h("option", { value }, text));
  return h(kind ? `select.${kind}` : "select", attributes, options);
}

export function table(kind, headings, rows) {
  const head = headings.map((heading) => (heading.nodeType ? heading : h("th", { scope: "col" }, heading)));
  return h(`table.${kind}`, {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
}

/** `blank` says, by column, how many rows have no value in it. */
export function headings(columns, blank) {
  const mark = (count) => count > 0 && h("span.badge.doubt", {}, `${count.toLocaleString("en")} blank`);
  return columns.map((column) => h("th", { scope: "col" }, column, mark(blank[column])));
}

export function cells(record, columns, markBlank = true) {
  const texts = columns.map((column) => [record[column] ?? ""].flat().join("; "));
  return texts.map((text) => (text.trim() || !markBlank
    ? h("td", { title: text.length > 40 ? text : null }, text)
    : h("td.blank", {}, "blank")));
}

/** `length` lines are on show, from `start`, of `total` in all; `turn` is given the new start. */
export function pager(start, size, length, total, turn) {
  const [first, last, all] = [start + 1, start + length, total].map((count) => count.toLocaleString("en"));
  const step = (label, to, disabled) => button(label, () => turn(to), { kind: "quiet", id: `turn${Math.sign(to - start)}`, disabled });
  return [
    h("span.hint.grow", { role: "status" }, length > 0 && `${first}–${last}${total < Infinity ? ` of ${all}` : ""}`),
    step("‹ Previous", start - size, start === 0),
    step("Next ›", start + size, start + size >= total),
  ];
}

export function saveAs(blob, name) {
  const link = h("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The same job as a command and as a plan file. */
export function writing() {
  let texts = {};
  let shown = "command";
  const header = h("header");
  const code = h("pre.code", { id: "writing", tabIndex: 0, role: "group", "aria-label": "The same job in writing" });
  const tab = (name, label) =>
    button(label, () => draw((shown = name)), { kind: "quiet", id: `show-${name}`, "aria-pressed": shown === name });
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(texts[shown]);
    copy.textContent = "Copied";
    announce("Copied");
  }, { kind: "quiet", id: "copy" });
  const save = button("Save plan file", () => saveAs(new Blob([texts.plan]), "plan.toml"), { kind: "quiet", id: "save-plan" });

  function draw() {
    copy.textContent = "Copy";
    copy.disabled = !texts[shown];
    save.disabled = !texts.plan;
    const purpose = h("span.hint.grow.cut", {}, "The same job, to repeat or share");
    fill(header, tab("command", "Command"), tab("plan", "Plan file"), purpose, copy, save);
    fill(code, texts[shown] ?? h("span.soft", {}, texts.command ? "A forum has no plan file. Use the command." : "This appears once the description is whole."));
  }

  draw();
  return {
    element: h("section.card.writing", {}, header, code),
    show({ command, plan }) {
      if (plan !== texts.plan || command !== texts.command) draw((texts = { command, plan }));
    },
  };
}
