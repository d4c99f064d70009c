// The saved page that a row came from, with the row marked.

import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { button, empty } from "./parts.js";
import { Viewer } from "./viewer.js";
import { when } from "./words.js";

export function showSource(run, row, columns) {
  const viewer = new Viewer();
  const [address, instead] = [h("p.hint.cut"), h(".stack.grow")];
  const values = columns.flatMap((column) => row[column] ?? []).map(squeezed).filter((value) => value);

  async function show(file, url, place) {
    try {
      const source = await post("source", { file, url, place }, { run });
      fill(address, h("time", { dateTime: source.saved }, `Saved ${when(source.saved)}`), [...new Set([source.url, row._search])].map((part) => part && ` · ${part}`));
      viewer.element.hidden = !source.page;
      fill(instead, !source.page && empty("This row is from a data file", `The site sent it as a file, which is kept as ${file}.`));
      if (!source.page) return;
      await viewer.show(file);
      const record = source.elements.length ? source.elements.map((number) => viewer.numbered.get(number)) : [smallestWith(values, viewer.page.body)];
      viewer.mark("source", record.filter((element) => element !== viewer.page.body));
      record[0]?.scrollIntoView({ block: "center" });
    } catch (error) {
      viewer.element.hidden = true;
      fill(instead, empty("The page cannot be shown", error.message));
    }
  }

  const pages = row._detail_file && [
    button("Result page", () => show(row._file, row._url, row._place), { kind: "quiet" }),
    button("Detail page", () => show(row._detail_file, row._detail_url), { kind: "quiet" }),
  ];
  const dialog = h("dialog.card", { "aria-label": "Where this row came from", onclose: () => dialog.remove() },
    h("header", {}, h(".grow.title", {}, h("h2", {}, "Where this row came from"), address), pages, button("Close", () => dialog.close(), { id: "close" })),
    instead,
    viewer.element);
  document.getElementById("main").append(dialog);
  dialog.showModal();
  show(row._file, row._url, row._place);
}

/** For a row with no place in a list: the smallest element among those that hold the most of the values. */
function smallestWith(values, body) {
  const holdsAll = (wanted) => (element) => wanted.every((value) => squeezed(element.textContent).includes(value));
  const here = values.filter((value) => holdsAll([value])(body));
  const within = (element) => {
    const inner = here.length ? [...element.children].filter(holdsAll(here)).flatMap(within) : [];
    return inner.length ? inner : [element];
  };
  return within(body).reduce((best, each) => (each.textContent.length < best.textContent.length ? each : best));
}

function squeezed(text) {
  return text.replace(/\s+/g, "");
}
