// Every run in the working folder.

import { get, linkTo, poll } from "./api.js";
import { fill, h, redraw } from "./dom.js";
import { restore } from "./draft.js";
import { badge, empty, failure, loading, table } from "./parts.js";
import { counted, site, standing, total, when } from "./words.js";

export function runs({ launch }) {
  const list = h(".card", {}, loading("Looking for runs"));
  const view = h(".narrow.stack", {},
    h(".row", {},
      h(".grow", {}, h("h1", {}, "All runs"), h("p.soft.cut", {}, `Kept in ${launch.folder}`)),
      h("a.button.primary", { href: "#describe", onclick: () => restore() }, "New run")),
    list);

  poll(view, async () => {
    try {
      const found = (await get("runs")).runs;
      redraw(list, found, () => found.length
        ? table("runs", ["Run", "Started", h("th.figure", {}, "Saved"), "Outcome"], found.map(line))
        : empty("No runs yet", "Each run is kept here with its pages, so you can come back to it."));
      return found.some((run) => run.going);
    } catch (error) {
      fill(list, failure("The runs cannot be listed", error));
    }
  }, 1000);
  return view;
}

function line(run) {
  return h("tr", {},
    h("td", {},
      h("p.cut", {}, h("a", { id: `run-${run.source}`, href: linkTo("run", run.source) }, run.name)),
      h("p.hint.cut", {}, site(run.url))),
    h("td", {}, h("time", {}, when(run.started))),
    h("td.figure", {}, run.searching ? counted(run.rows, "row") : counted(total(run.pages), "page")),
    h("td", {}, badge(standing(run))));
}
