// Step 3: from clicks on a saved page to a template.

import { linkTo, post } from "./api.js";
import { afterTyping, announce, fill, h } from "./dom.js";
import { badge, button, cells, empty, failure, headings, loading, notice, table } from "./parts.js";
import { pointAt } from "./pointer.js";
import { Viewer, numberOf } from "./viewer.js";
import { counted } from "./words.js";

export function pick({ run, pages, file, launch }) {
  const view = h(".pick.step", {}, loading("Opening the saved pages"));
  const [top, heading, tally] = [h("header"), h("header"), h("header")];
  const [problem, remarks, names, mistake] = [h(".stack"), h(".stack.close"), h(".stack.close.names"), h(".stack")];
  const columns = h(".body.stack.columns", {}, problem, remarks, names);
  const rows = h(".body", { tabIndex: 0, role: "group", "aria-label": "Your table" });
  const hext = h("textarea.code", { id: "hext", spellcheck: false, placeholder: "Written for you as you click." });
  const viewer = new Viewer();
  let state = { file };
  let teaching; // the column of which the next click is a further example
  let turn = Promise.resolve();

  /** The workbench keeps the columns, and a request says only what to change. Each waits for the last. */
  function change({ typed, ...request }, after) {
    turn = turn.then(async () => {
      view.ariaBusy = true;
      try {
        const asked = { file: state.file, seen: state.text, ...request };
        const before = state;
        state = await post("pick", asked, { run, pages });
        if (!typed || state.text !== request.text) hext.value = state.text;
        await draw(asked);
        after?.(before);
      } catch (error) {
        if (!state.columns) fill(view, empty("Picking is not possible here", error.message, run && h("a.button.primary", { href: linkTo("take", run) }, "See the table")));
        else fill(typed ? mistake : problem, failure(null, error));
      }
      view.ariaBusy = false;
      if (document.activeElement === document.body) viewer.element.focus();
    });
    return turn;
  }

  function choose(element) {
    const number = numberOf(element);
    const column = teaching;
    teach(undefined);
    const cellsHere = state.records.flatMap((record) => Object.entries(record.cells));
    const [known] = cellsHere.find(([name, cell]) => cell === number && !state.addresses.includes(name)) ?? [];
    if (known && !column) return nameBox(known).select();
    change({ action: "add", element: number, column }, (before) => {
      if (column && state.text === before.text) fill(problem, notice("doubt", null, `That example did not change “${column}”. Click its value in a record where it is blank or wrong.`));
      const added = state.columns.find((name) => !before.columns.includes(name));
      if (added) nameBox(added).select();
    });
  }

  function teach(column) {
    if (column === teaching) return;
    teaching = column;
    drawPager();
    drawColumns();
    viewer.element.focus();
  }

  function nameBox(name) {
    const box = document.getElementById(`column-${state.columns.indexOf(name)}`);
    box.focus();
    return box;
  }

  async function draw({ action }) {
    if (!view.contains(top)) fill(view, h("h1.unseen", {}, "Pick the columns"), layout());
    fill(problem);
    fill(mistake);
    drawPager();
    drawColumns(action === "rename");
    drawRows();
    await viewer.show(state.file, state.missed[0] ?? state.start);
    viewer.mark("record", state.records.flatMap((record) => record.elements));
    viewer.mark("cell", state.records.flatMap((record) => Object.values(record.cells)));
    viewer.mark("missed", state.missed);
  }

  function drawPager() {
    const at = state.pages.indexOf(state.file);
    const turnTo = (step, label) =>
      button(label, () => change({ file: state.pages[at + step] }), { kind: "quiet", id: `turn${step}`, disabled: !state.pages[at + step] });
    const kind = (name, label) =>
      button(label, () => (location.hash = linkTo("pick", run, { pages: name })), { kind: "quiet", "aria-pressed": pages === name });
    fill(top,
      h("h2.cut.grow", {}, teaching ? `Click another example of “${teaching}”, or press Escape` : "Click the values of one record"),
      state.details && [kind(undefined, "Result pages"), kind("details", "Detail pages")],
      state.pages.length > 1 && [turnTo(-1, "‹ Previous"), h("span.hint", {}, `${at + 1} of ${state.pages.length}`), turnTo(1, "Next ›")]);
  }

  function drawColumns(keepNames) {
    const some = state.columns.length > 0;
    const automatic = (label, kind) => button(label, () => change({ action: "automatic" }), { kind, id: "automatic", title: "Add the automatic columns to yours" });
    const [undo, clear] = ["undo", "clear"].map((action) => () => change({ action }));
    fill(heading,
      h("h2.grow", {}, "Columns"),
      state.undoable && button("Undo", undo, { kind: "quiet", id: "undo" }),
      some && [automatic("Automatic", "quiet"), button("Clear", clear, { kind: "quiet", id: "clear", title: "Go back to the automatic table" })]);
    fill(remarks, warnings());
    // A name that the user typed is in its box already, and the next may be half typed.
    if (keepNames) return;
    fill(names, some
      ? state.columns.map(columnLine)
      : empty(state.headings.length ? "The columns are automatic" : "No columns yet", "To choose your own, click a value on the page, such as a name. The same value lights up in every record.", state.headings.length > 0 && automatic("Start from the automatic ones")));
  }

  function isShort() {
    return state.columns.length > 0 && state.found < state.counted;
  }

  function warnings() {
    const missed = state.missed.length;
    const [example] = state.misread;
    return [
      isShort() && !missed && notice("doubt", `Only ${state.found} of this page's ${counted(state.counted, "record")}`, "A column may come from outside the list, such as a heading. Remove it, or press Undo."),
      example && notice("doubt", `${counted(state.misread.length, "value")} left blank or cut short`, `${example.slice(0, 160)}\nPress “Fix” beside the column, then click that value.`),
      missed > 0 && notice("doubt", `${counted(missed, "record")} missed, marked in yellow`, "Press “Fix” beside a column, then click its value in such a record."),
      state.shifted.length > 0 && notice("doubt", null, `Values may be in the wrong column in ${counted(state.shifted.length, "row")}, such as “${state.shifted[0].slice(0, 80)}”.`),
      state.notes.map((note) => notice("doubt", null, note)),
    ];
  }

  function columnLine(column, index) {
    const rename = async ({ target }) => {
      await change({ action: "rename", column, name: target.value });
      column = state.columns[index] ?? column;
      target.value = column;
    };
    const onkeydown = ({ key }) => {
      if (key === "Enter") viewer.element.focus();
    };
    const quiet = (label, title, action, more) =>
      button(label, action, { kind: "quiet", id: `${label}-${index}`, title, "aria-label": `${label === "✕" ? title : label}, column ${index + 1}`, ...more });
    return h(".row.column", {},
      h("input", { id: `column-${index}`, value: column, "aria-label": `Name of column ${index + 1}`, autocomplete: "off", onchange: rename, onkeydown }),
      Object.hasOwn(state.links, column) && quiet("+ Link", "Add its link as a column", () => change({ action: "link", column, element: state.links[column] })),
      quiet("Fix", "Show another example", () => teach(teaching === column ? undefined : column), { "aria-pressed": teaching === column }),
      quiet("✕", "Remove", () => change({ action: "remove", column })));
  }

  function drawRows() {
    const found = `${state.counted && state.counted !== state.found ? `${state.found} of ${counted(state.counted, "record")}` : counted(state.found, "record")} on this page`;
    const isBlank = (value) => ![value ?? ""].flat().join("").trim();
    const blank = Object.fromEntries(state.headings.map((name) => [name, state.rows.filter((row) => isBlank(row[name])).length]));
    const missed = state.missed.length > 0 && `${state.missed.length} missed`;
    if (state.columns.length) announce(`${found}. ${missed || "None missed"}.`);
    fill(tally, h("h2.grow", {}, "Your table"),
      state.headings.length > 0 && h("span", { id: "found" }, badge([found, state.found && !isShort() ? "going" : "doubt"])),
      missed && badge([missed, "doubt"]));
    fill(rows, state.rows.length
      ? table("records", headings(state.headings, blank), state.rows.map((row) => h("tr", {}, cells(row, state.headings))))
      : h(".state", {}, h("p", {}, state.columns.length ? "Nothing on this page matches these columns." : "The rows appear here as you pick.")));
  }

  async function finish() {
    await turn;
    if (!launch.alone) return (location.hash = linkTo("take", run));
    try {
      await post("save");
      fill(view, empty("The template is saved", `It is in ${launch.output ?? "your terminal"}. You can close this tab.`));
    } catch (error) {
      fill(problem, failure(null, error));
    }
  }

  function layout() {
    const keys = "By keyboard: the arrow keys move, typing jumps to a value, and Enter picks it.";
    const onward = button(launch.alone ? "Save the template" : "See all the rows", finish, { kind: "primary", id: "onward" });
    return h(".panes", {},
      h(".stack", {},
        h("section.card.upper", {}, top, viewer.element, h("footer.hint.keys", {}, keys)),
        h("section.card.lower", {}, tally, rows)),
      h(".stack", {},
        h("section.card.upper", {}, heading, columns, h("footer", {}, h("span.hint.grow", {}, !launch.alone && "Saved as you go"), onward)),
        h("section.card.lower", {}, h("header", {}, h("h2.grow", {}, h("label", { htmlFor: "hext" }, "Template")), h("span.hint", {}, "In Hext. Editing is optional.")), hext, mistake)));
  }

  hext.oninput = afterTyping(() => change({ text: hext.value, typed: true }));
  view.addEventListener("keydown", ({ key }) => key === "Escape" && teach(undefined));
  pointAt(viewer, choose);
  change({});
  return view;
}
