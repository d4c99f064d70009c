// A spreadsheet with a search in each row: its first rows, and the field for each column.

import { latestOnly, post, send } from "./api.js";
import { fill, h } from "./dom.js";
import { chosenForm, draft } from "./draft.js";
import { button, failure, field, notice, select, table } from "./parts.js";
import { counted } from "./words.js";

const UNDECIDED = "?";

export function sheetChooser(changed) {
  const view = h(".stack.close");
  const file = h("input", { type: "file", id: "sheet", accept: ".csv,.tsv,.txt,.xlsx", hidden: true });
  const ask = latestOnly((asked) => post("sheet", { ...asked, look: draft.page.look, form: draft.task }));

  async function attempt(read) {
    try {
      draft.sheet = await read();
      draw();
    } catch (error) {
      draft.sheet = null;
      draw(failure("That file cannot be used", error));
    }
    changed();
  }

  function match(asked) {
    draft.sheet = { ...draft.sheet, matched: undefined };
    return attempt(() => ask({ file: draft.sheet.file, ...asked }));
  }

  file.onchange = () => attempt(async () => {
    const [body] = file.files;
    const kept = await send("upload", { name: body.name }, { method: "POST", body }).finally(() => (file.value = ""));
    return ask(await kept.json());
  });

  function matching({ headings, rows, matches, heading, lines, problem, searches }) {
    const fields = chosenForm().fields.filter((each) => each.kind !== "password").map((each) => [each.key, each.label || each.key]);
    const choosers = headings.map((name, index) => select([[UNDECIDED, "Choose…"], ...fields, ["", "Ignore"]], {
      id: `match-${index}`,
      "aria-label": `Field for ${name}`,
      value: matches[index] ?? UNDECIDED,
      onchange: () => match({ heading, matches: choosers.map(({ value }) => (value === UNDECIDED ? null : value)) }),
    }));
    const line = select([...lines.map(([number, text]) => [number, `Line ${number}: ${text}`]), [0, "There are none"]], {
      id: "heading", value: heading, onchange: () => match({ heading: Number(line.value) }),
    });
    const body = [choosers, ...rows].map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))));
    return [
      field("The headings are in", line),
      h(".matching", { tabIndex: 0, role: "group", "aria-label": "The sheet's first rows" }, table("records", headings, body)),
      h("div", { id: "checked", role: "status" }, problem ? notice("doubt", null, problem) : notice("good", null, `Checked: ${counted(searches, "search")}.`)),
    ];
  }

  function draw(problem) {
    const { sheet } = draft;
    fill(view,
      h(".row", {}, file, sheet
        ? [h("span.cut", {}, sheet.file), button("Remove", () => attempt(() => null), { kind: "quiet", id: "upload" })]
        : button("Choose a CSV or Excel file", () => file.click(), { id: "upload" })),
      sheet?.headings ? matching(sheet) : h("p.hint", {}, "A search for each row. You then say which column goes into which field."),
      problem);
  }

  draw();
  if (draft.sheet && !draft.sheet.headings) ask({ file: draft.sheet.file }).then((sheet) => attempt(() => sheet), (error) => draw(failure(null, error)));
  return view;
}
