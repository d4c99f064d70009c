// The order, names and types of a table's columns, and which to leave out.

import { fill, h } from "./dom.js";
import { button, failure, select } from "./parts.js";

const TYPES = {
  "": "Type: automatic", text: "Text", number: "Number", point: "Number, as 1,234.5", comma: "Number, as 1.234,5",
  date: "Date", DMY: "Date, day first", MDY: "Date, month first",
};
const SOURCES = {
  _row: "Row id", _file: "Saved file", _url: "Page address", _fetched_at: "Time saved", _search: "Search",
  _detail_file: "Saved detail file", _detail_url: "Detail address", _detail_fetched_at: "Time the detail was saved", _documents: "Documents",
};

/** `save` is given the settings after each change. */
export function arrange({ all_columns: all, of_details: ofDetails, settings: kept, forum }, save) {
  const settings = structuredClone(kept);
  const names = new Map(settings.columns.filter(([name]) => all.includes(name)));
  for (const name of all) if (!name.startsWith("_") && !names.has(name)) names.set(name, name);
  const order = [...names.keys()];
  const sources = all.filter((name) => name.startsWith("_"));
  const [body, problem] = [h(".body.padded.stack"), h(".stack.padded")];
  let saving = Promise.resolve();

  function change(edit) {
    edit();
    draw();
    settings.columns = order.map((name) => [name, names.get(name)]);
    saving = saving.then(() => save(settings)).then(() => !fill(problem).firstChild, (error) => !fill(problem, failure(null, error)));
  }

  const isKept = (name) => !settings.leave_out.includes(name);
  const keep = (some, wanted) => change(() => {
    settings.leave_out = [...settings.leave_out.filter((name) => !some.includes(name)), ...(wanted ? [] : some)];
  });
  const box = (id, checked, set, more) => h("input", { id, type: "checkbox", checked, onchange: ({ target }) => set(target.checked), ...more });
  const group = (id, label, some) => some.length > 0 && h("label.row", {}, box(id, some.some(isKept), (on) => keep(some, on)), label);
  const option = (name, label) => h("label.row", {}, box(name, settings[name], (on) => change(() => (settings[name] = on))), label);

  function line(name, index) {
    const id = all.indexOf(name);
    const move = (label, word, step) => button(label, () => change(() => order.splice(index + step, 0, ...order.splice(index, 1))),
      { kind: "quiet", id: `${word}-${id}`, "aria-label": `Move ${name} ${word}`, disabled: !order[index + step] });
    const retype = ({ target }) => change(() => (target.value ? (settings.column_types[name] = target.value) : delete settings.column_types[name]));
    const rename = ({ target }) => {
      names.set(name, target.value.trim().replace(/^_+/, "") || name);
      setTimeout(() => change(() => {})); // once the focus has moved on
    };
    const types = Object.entries(TYPES).map(([value, text]) => [value, value || settings.types ? text : "As shown"]);
    return h(".row.arranged", {},
      box(`keep-${id}`, isKept(name), (on) => keep([name], on), { "aria-label": `Keep ${name}` }),
      h("input", { id: `name-${id}`, value: names.get(name), "aria-label": `Name of ${name}`, onchange: rename }),
      !forum && select(types, { id: `type-${id}`, value: settings.column_types[name] ?? "", "aria-label": `Type of ${name}`, onchange: retype }),
      move("↑", "up", -1),
      move("↓", "down", 1));
  }

  function draw() {
    fill(body,
      forum ? option("real_names", "Keep real names") : option("types", "Recognise numbers and dates"),
      h(".stack.close", {}, order.map(line)),
      group("details", "Columns from the detail pages", ofDetails),
      group("sources", "Source columns, in downloads", sources),
      h(".row.wrap.sources", {}, sources.map((name) => group(`source${name}`, SOURCES[name] ?? name, [name]))));
  }

  const done = async () => {
    await new Promise((resolve) => setTimeout(resolve));
    if ((await saving) !== false) dialog.close();
  };
  const dialog = h("dialog.card.arrange", { "aria-label": "Arrange the columns", onclose: () => dialog.remove() },
    h("header", {}, h("h2.grow", {}, "Arrange the columns"), h("span.hint", {}, "Saved as you go"), button("Done", done, { kind: "primary" })),
    problem,
    body);
  draw();
  document.getElementById("main").append(dialog);
  dialog.showModal();
}
