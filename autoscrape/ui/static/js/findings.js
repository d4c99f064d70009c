// How a table stands against its run, and what is known to be missing from it.

import { linkTo } from "./api.js";
import { h } from "./dom.js";
import { notice } from "./parts.js";
import { counted } from "./words.js";

const CHANGES = { added: "new", changed: "changed", removed: "gone", unseen: "not seen this time" };

function shortfall({ report, count, forum }) {
  return Math.max(0, (report.counted ?? 0) - (report.matches ?? (forum ? count : Infinity)));
}

export function standingOf(answer, table) {
  const { view, report, automatic, forum, settings } = answer;
  if (view === "changes") {
    const kinds = Object.keys(CHANGES).filter((kind) => kind !== (report.changes.unseen ? "removed" : "unseen"));
    return `Since the earlier run: ${kinds.map((kind) => `${(report.changes[kind] ?? 0).toLocaleString("en")} ${CHANGES[kind]}`).join(", ")}.`;
  }
  if (view === "documents") return "The zip file has them under these names, with this list.";
  if (view === "pages") return "Relevance runs from 0 to 1.";
  if (table) return "A table beside the main one. Excel has a sheet for each.";
  return [
    report.counted > 0 && `The run counted ${report.counted.toLocaleString("en")}.`,
    report.merged > 0 && `${report.merged.toLocaleString("en")} were seen twice, and are given once.`,
    forum ? (settings.real_names ? "With real names." : "Names are pseudonyms.") : automatic && "In automatic columns.",
    !report.lost && !shortfall(answer) && "Downloads have every row, with its source.",
  ].filter((text) => text).join(" ");
}

export function findings(answer, run) {
  if (!answer.report) return [];
  const { lost, partial, missed, misread, file, in_details: inDetails, lines, counted: expected, as_text: asText } = answer.report;
  const short = shortfall(answer);
  const fix = !answer.forum && h("a", { href: linkTo("pick", run, { file, pages: inDetails ? "details" : undefined }) }, "Fix the columns");
  const losses = [
    partial && h("p", {}, "The run is unfinished, or something in it failed. ", h("a", { href: linkTo("run", run) }, "See what is missing")),
    short > 0
      ? h("p", {}, `This table has ${(expected - short).toLocaleString("en")} of the run's ${counted(expected, "row")}. `, fix)
      : missed > 0 && h("p", {}, `The columns miss ${counted(missed, "record")}. `, fix),
    misread > 0 && h("p", {}, `The columns leave ${counted(misread, "value")} blank or cut short. `, fix),
  ].filter((loss) => loss);
  return [
    (lost || short > 0) && notice("doubt", "Something is missing from this table", losses,
      h("details", { open: !losses.length }, h("summary", {}, "Full report"), lines.join("\n"))),
    answer.unread_template && notice("doubt", null, "These are the automatic columns. The picked ones need Hext, which is not installed."),
    asText.length > 0 && notice("plain", null, asText.join("\n")),
    !lost && !short && lines.length > 0 && h("details.hint.report", {}, h("summary", {}, "Full report"), lines.join("\n")),
  ];
}
