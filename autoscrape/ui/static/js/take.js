// Step 4: the rows, where each came from, and the downloads.

import { runAgain } from "./again.js";
import { get, latestOnly, linkTo, poll, post, send } from "./api.js";
import { arrange } from "./arrange.js";
import { afterTyping, fill, h, redraw } from "./dom.js";
import { button, cells, empty, failure, headings, loading, pager, saveAs, select, table } from "./parts.js";
import { findings, standingOf } from "./findings.js";
import { showSource } from "./source.js";
import { counted } from "./words.js";

const FORMATS = { json: "JSON", xlsx: "Excel", csv: "Download CSV" };
const VIEWS = { pages: "Pages by relevance", records: "Rows", documents: "Documents", changes: "Changes" };
const NOUNS = { pages: "page", documents: "document", changes: "change" };

export function take({ run, view: asked }) {
  const [title, downloads, tabs, tools] = [h(".grow.title"), h(".row.wrap"), h(".row.filters"), h(".row.filters")];
  const [report, problem, footer] = [h(".stack.close"), h(".stack"), h("footer")];
  const rows = h(".body", { tabIndex: 0, role: "group", "aria-label": "The table" }, loading("Reading the saved pages"));
  const filter = h("input", { id: "filter", type: "search", placeholder: "Find in the rows", "aria-label": "Find in the rows" });
  const view = h(".take.step", {},
    h(".row", {}, fill(title, h("h1", {}, "Your rows"), h("p.soft", {}, "Reading the saved pages")), downloads),
    problem,
    report,
    h("section.card.grow", {}, h("header", {}, filter, tabs, h(".grow"), tools), rows, footer));
  let shown = { view: asked, table: "" };
  let start = 0;
  let fresh = true;
  let latest;
  const ask = latestOnly(() => get("rows", { run, ...shown, start, containing: filter.value, fresh: fresh || undefined }));

  const refresh = poll(view, async () => {
    try {
      latest = await ask();
      fresh = false;
      draw(latest);
      return !latest.done;
    } catch (error) {
      const ways = [h("a.button", { href: linkTo("pick", run) }, "Pick the columns"), h("a.button", { href: linkTo("run", run) }, "See the run")];
      fill(title, h("h1", {}, "No rows yet"));
      redraw(downloads, null, () => []);
      redraw(rows, error.message, () => empty("The rows could not be read", error.message, h(".row", {}, ways)));
    }
  }, 300);

  async function download(format) {
    try {
      const response = await send("download", { run, ...shown, format });
      const [, encoded, name] = /filename\*=UTF-8''([^;]+)|filename="?([^";]+)"?$/.exec(response.headers.get("Content-Disposition"));
      saveAs(await response.blob(), name ?? decodeURIComponent(encoded));
      fill(problem);
    } catch (error) {
      fill(problem, failure("The file could not be made", error));
    }
  }

  async function save(settings) {
    await post("arrange", settings, { run });
    await refresh();
  }

  function draw(answer) {
    const { count, matching, size, done, columns } = answer;
    const noun = NOUNS[answer.view] ?? (answer.forum ? "post" : "row");
    fill(title,
      h("h1.row", { id: "count" }, counted(count, noun), !done && [" so far", h("span.spinner.soft")]),
      h("p.soft", { id: "standing-of-rows" }, `${answer.name}. `, done && standingOf(answer, shown.table)));
    const formats = answer.view === "documents" ? { csv: "List as CSV", zip: "Download all as zip" } : FORMATS;
    redraw(downloads, [formats, !count], () => Object.entries(formats).map(([format, label], index, all) =>
      button(label, () => download(format), { id: format, kind: index === all.length - 1 ? "primary" : undefined, disabled: !count })));
    redraw(report, [answer.report, answer.view], () => findings(answer, run));
    redraw(tabs, [answer.views, answer.tables, answer.view, shown.table], () => drawTabs(answer));
    redraw(tools, [answer.view, done, answer.report?.key], () => drawTools(answer));
    redraw(rows, [answer.rows, answer.blank, !answer.rows.length && [done, filter.value]], () => answer.rows.length
      ? table("records", ["Source", ...headings(columns, answer.view === "records" && answer.blank)], answer.rows.map((row, index) => line(row, index, answer)))
      : nothing(answer));
    const turn = (to) => refresh((start = to), rows.scrollTo(0, 0));
    redraw(footer, [start, answer.rows.length, matching], () => pager(start, size, answer.rows.length, matching, turn));
  }

  function drawTabs({ views, tables, view: current, forum }) {
    const tab = (label, to, id) => button(label, () => refresh((shown = to), (start = 0)),
      { kind: "quiet", id, "aria-pressed": to.view === current && to.table === shown.table });
    const beside = Object.entries(tables).map(([name, length], index) => tab(`${name} (${length.toLocaleString("en")})`, { view: "records", table: name }, `table-${index}`));
    const all = views.flatMap((name) => [
      tab(name === "records" && forum ? "Posts" : VIEWS[name], { view: name, table: "" }, `view-${name}`),
      ...(name === "records" ? beside : []),
    ]);
    return all.length > 1 && all;
  }

  function drawTools({ view: current, done, forum, report: found, all_columns: all }) {
    const again = async () => runAgain(await get("run", { run }), problem);
    const names = all.filter((name) => !name.startsWith("_")).map((name) => [name, name]);
    const onchange = ({ target }) => save({ ...latest.settings, key: target.value });
    return [
      current === "changes" && done && h("label.row.hint.key", {}, "Match rows by", select([["", "Automatic"], ...names], { id: "key", value: found.key ?? "", onchange })),
      current === "records" && button("Arrange the columns", () => arrange(latest, save), { kind: "quiet", id: "arrange", disabled: !done }),
      current === "records" && !forum && h("a.button.quiet", { href: linkTo("pick", run) }, "Pick other columns"),
      button("Run again", again, { kind: "quiet", id: "again" }),
    ];
  }

  function line(row, index, { columns, view: current, forum, settings }) {
    const label = `See page of row ${start + index + 1}`;
    const hasPage = row._file && (!forum || settings.real_names);
    const source = hasPage && button("See page", () => showSource(run, row, columns), { kind: "quiet", id: `source-${index}`, "aria-label": label });
    return h("tr", {}, h("td", {}, source), cells(row, columns, current === "records"));
  }

  function nothing({ done, view: current }) {
    if (!done) return loading("Reading the saved pages");
    if (filter.value) return empty("No row has those words", "Try fewer letters.");
    if (current === "changes") return empty("Nothing has changed", "The two runs have the same rows.");
    return empty("No rows", "The searches found nothing, or the columns match none of the saved pages.", h("a.button", { href: linkTo("run", run) }, "See the run"));
  }

  filter.oninput = afterTyping(() => refresh((start = 0)));
  return view;
}
