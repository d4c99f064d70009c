// Step 3: from clicks on a saved page to a template.

import { linkTo, post } from "./api.js";
import { afterTyping, announce, fill, h } from "./dom.js";
import { badge, button, cells, empty, failure, loading, notice, table } from "./parts.js";
import { pointAt } from "./pointer.js";
import { Viewer, numberOf } from "./viewer.js";
import { counted } from "./words.js";

export function pick({ run, pages, file, launch }) {
  const view = h(".pick.step", {}, loading("Opening the saved pages"));
  const [top, heading, tally] = [h("header"), h("header"), h("header")];
  const [problem, remarks, names, mistake] = [h(".stack"), h(".stack.close"), h(".stack.close.names"), h(".stack")];
  const columns = h(".body.stack.columns", {}, problem, remarks, names);
  const rows = h(".body", { tabIndex: 0 });
  const hext = h("textarea.code", { id: "hext", spellcheck: false, placeholder: "Written for you as you click." });
  const viewer = new Viewer();
  const history = [];
  const clicked = {}; // by page, the elements that were picked
  let state = { file };
  let teaching; // the column of which the next click is a further example
  let turn = Promise.resolve();

  /** Changes wait for each other, since each starts from the template that the last one left. */
  function change({ typed, undo, ...request }, after) {
    turn = turn.then(async () => {
      view.ariaBusy = true;
      try {
        const asked = { file: state.file, text: state.text, clicked: clicked[state.file], ...request };
        const before = state;
        state = await post("pick", asked, { run, pages });
        if (!undo && before.columns && before.text !== state.text) history.push(before.text);
        if (!typed) hext.value = state.text;
        await draw(asked);
        after?.(before);
      } catch (error) {
        if (!state.columns) fill(view, empty("Nothing to pick from", error.message, run && h("a.button", { href: linkTo("run", run) }, "Back to the run")));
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
    teaching = undefined;
    const cellsHere = state.records.flatMap((record) => Object.entries(record.cells));
    const [known] = cellsHere.find(([name, cell]) => cell === number && !state.addresses.includes(name)) ?? [];
    if (known && !column) return nameBox(known).select();
    change({ action: "add", element: number, column }, (before) => {
      (clicked[state.file] ??= []).push(number);
      const added = state.columns.find((name) => !before.columns.includes(name));
      if (added) nameBox(added).select();
    });
  }

  function nameBox(name) {
    const box = document.getElementById(`column-${state.columns.indexOf(name)}`);
    box.focus();
    return box;
  }

  async function draw({ action }) {
    if (!view.contains(top)) fill(view, layout());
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
      button(label, () => change({ file: state.pages[at + step], clicked: [] }), { kind: "quiet", id: `turn${step}`, disabled: !state.pages[at + step] });
    const kind = (name, label) =>
      button(label, () => (location.hash = linkTo("pick", run, { pages: name })), { kind: "quiet", "aria-pressed": pages === name });
    fill(top,
      h("h2.cut.grow", {}, teaching ? `Click another example of “${teaching}”` : "Click the values of one record"),
      state.details && [kind(undefined, "Result pages"), kind("details", "Detail pages")],
      state.pages.length > 1 && [turnTo(-1, "‹ Previous"), h("span.hint", {}, `${at + 1} of ${state.pages.length}`), turnTo(1, "Next ›")]);
  }

  function drawColumns(keepNames) {
    const some = state.columns.length > 0;
    const automatic = (kind) => button(kind === "quiet" ? "Automatic" : "Use automatic columns", () => change({ action: "automatic" }), { kind, id: "automatic" });
    const undo = () => change({ text: history.pop(), undo: true });
    const clear = () => change({ text: "" });
    fill(heading,
      h("h2.grow", {}, "Columns"),
      history.length > 0 && button("Undo", undo, { kind: "quiet", id: "undo" }),
      some && [automatic("quiet"), button("Clear", clear, { kind: "quiet", id: "clear" })]);
    fill(remarks, warnings());
    // A name that the user typed is in its box already, and the next may be half typed.
    if (keepNames) return;
    fill(names, some
      ? state.columns.map(columnLine)
      : empty("No columns yet", "Click a value on the page, such as a name. The same value lights up in every record.", automatic()));
  }

  function warnings() {
    const missed = state.missed.length;
    return [
      missed > 0 && notice("doubt", `${counted(missed, "record")} missed, marked in yellow`, "Press “Fix” beside a column, then click its value in such a record."),
      state.shifted.length > 0 && notice("doubt", null, `Values may be in the wrong column in ${counted(state.shifted.length, "row")}, such as “${state.shifted[0].slice(0, 80)}”.`),
      state.notes.map((note) => notice("doubt", null, note)),
    ];
  }

  function columnLine(column, index) {
    const rename = async ({ target }) => {
      await change({ action: "rename", column, name: target.value });
      target.value = column = state.columns[index];
    };
    const onkeydown = ({ key }) => {
      if (key === "Enter") viewer.element.focus();
    };
    const quiet = (label, title, action, more) =>
      button(label, action, { kind: "quiet", id: `${label}-${index}`, title, "aria-label": `${title}, column ${index + 1}`, ...more });
    const teach = () => {
      teaching = teaching === column ? undefined : column;
      drawPager();
      drawColumns();
      viewer.element.focus();
    };
    return h(".row.column", {},
      h("input", { id: `column-${index}`, value: column, "aria-label": `Name of column ${index + 1}`, autocomplete: "off", onchange: rename, onkeydown }),
      Object.hasOwn(state.links, column) && quiet("+ Link", "Add its link as a column", () => change({ action: "link", column, element: state.links[column] })),
      quiet("Fix", "Show another example", teach, { "aria-pressed": teaching === column }),
      quiet("✕", "Remove", () => change({ action: "remove", column })));
  }

  function drawRows() {
    const found = `${counted(state.records.length, "record")} on this page`;
    const missed = state.missed.length > 0 && `${state.missed.length} missed`;
    if (state.columns.length) announce(`${found}. ${missed || "None missed"}.`);
    fill(tally, h("h2.grow", {}, "Your table"),
      state.columns.length > 0 && h("span", { id: "found" }, badge([found, state.records.length ? "going" : "doubt"])),
      missed && badge([missed, "doubt"]));
    fill(rows, state.rows.length
      ? table("records", state.columns, state.rows.map((row) => h("tr", {}, cells(row, state.columns))))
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
  pointAt(viewer, choose);
  change({});
  return view;
}
