// Step 4: the rows, where each came from, and the downloads.

import { get, latestOnly, linkTo, poll, send } from "./api.js";
import { afterTyping, fill, h, redraw } from "./dom.js";
import { button, cells, empty, failure, loading, notice, saveAs, table } from "./parts.js";
import { showSource } from "./source.js";
import { counted, plain } from "./words.js";

const FORMATS = { json: "JSON", xlsx: "Excel", csv: "Download CSV" };

export function take({ run }) {
  const [title, report, problem, pager] = [h(".grow"), h(".stack"), h(".stack"), h("footer")];
  const rows = h(".body", { tabIndex: 0 }, loading("Reading the saved pages"));
  const filter = h("input", { id: "filter", type: "search", placeholder: "Find in the rows", "aria-label": "Find in the rows" });
  const downloads = Object.entries(FORMATS).map(([format, label]) =>
    button(label, () => download(format), { id: format, kind: format === "csv" ? "primary" : undefined, disabled: true }));
  const view = h(".take.step", {},
    h(".row", {}, fill(title, h("h1", {}, "Your rows"), h("p.soft", {}, "Reading the saved pages")), downloads),
    problem,
    report,
    h("section.card.grow", {},
      h("header", {}, filter, h(".grow"), h("a.button.quiet", { href: linkTo("pick", run) }, "Change the columns")),
      rows,
      pager));
  let start = 0;
  let fresh = true;
  const ask = latestOnly(() => get("rows", { run, start, containing: filter.value, fresh: fresh || undefined }));

  const refresh = poll(view, async () => {
    try {
      const answer = await ask();
      fresh = false;
      draw(answer);
      return !answer.done;
    } catch (error) {
      fill(title, h("h1", {}, "No rows yet"));
      redraw(rows, error.message, () => empty("The rows could not be read", plain(error.message), h("a.button", { href: linkTo("pick", run) }, "Pick the columns")));
    }
  }, 300);

  async function download(format) {
    try {
      const response = await send("download", { run, format });
      saveAs(await response.blob(), /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"))[1]);
      fill(problem);
    } catch (error) {
      fill(problem, failure("The file could not be made", error));
    }
  }

  function draw(answer) {
    const { count, matching, size, done, columns } = answer;
    const origin = `${answer.automatic ? "In automatic columns. " : ""}Downloads have every row, with its page and when that was saved.`;
    const sheets = Object.entries(answer.report?.tables ?? {}).map(([name, length]) => `“${name}” (${counted(length, "row")})`);
    fill(title,
      h("h1.row", { id: "count" }, counted(count, "row"), !done && [" so far", h("span.spinner.soft")]),
      h("p.soft", {}, origin, sheets.length > 0 && ` Excel also has a sheet for ${sheets.join(" and for ")}.`));
    for (const each of downloads) each.disabled = !count;
    redraw(report, answer.report, () => answer.report?.lost && losses(answer.report));
    redraw(rows, [answer.rows, !answer.rows.length && [done, filter.value]], () => answer.rows.length
      ? table("records", ["Source", ...columns], answer.rows.map((row, index) => line(row, index, columns)))
      : nothing(done));
    const turn = (step, label, disabled) =>
      button(label, () => refresh((start += step), rows.scrollTo(0, 0)), { kind: "quiet", id: `turn${Math.sign(step)}`, disabled });
    const shown = `${(start + 1).toLocaleString("en")}–${(start + answer.rows.length).toLocaleString("en")} of ${matching.toLocaleString("en")}`;
    redraw(pager, [shown, matching], () => [
      h("span.hint.grow", { role: "status" }, matching > 0 && shown),
      turn(-size, "‹ Previous", start === 0),
      turn(size, "Next ›", start + size >= matching),
    ]);
  }

  function line(row, index, columns) {
    const label = `See the page of row ${start + index + 1}`;
    const source = button("See page", () => showSource(row, columns), { kind: "quiet", id: `source-${index}`, "aria-label": label });
    return h("tr", {}, h("td", {}, source), cells(row, columns));
  }

  function nothing(done) {
    if (!done) return loading("Reading the saved pages");
    if (filter.value) return empty("No row has those words", "Try fewer letters.");
    return empty("No rows", "The searches found nothing, or the columns match none of the saved pages.", h("a.button", { href: linkTo("run", run) }, "See the run"));
  }

  function losses({ partial, missed, file, lines }) {
    return notice("doubt", "These are not all the records",
      partial && h("p", {}, "The run is unfinished, or something in it failed. ", h("a", { href: linkTo("run", run) }, "See what is missing")),
      missed > 0 && h("p", {}, `The columns miss ${counted(missed, "record")}. `, h("a", { href: linkTo("pick", run, { file }) }, "Fix the columns")),
      h("details", { open: !partial && !missed }, h("summary", {}, "Full report"), lines.join("\n")));
  }

  filter.oninput = afterTyping(() => refresh((start = 0)));
  return view;
}
