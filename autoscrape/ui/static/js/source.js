// The saved page that a row came from, with the row marked.

import { h } from "./dom.js";
import { button } from "./parts.js";
import { Viewer } from "./viewer.js";
import { when } from "./words.js";

export function showSource(row, columns) {
  const viewer = new Viewer();
  const address = h("p.hint.cut");
  const values = columns.flatMap((column) => row[column] ?? []).map(squeezed).filter((value) => value);

  async function show(file, url) {
    address.textContent = [url, `saved ${when(row._fetched_at)}`, row._search].filter((part) => part).join(" · ");
    await viewer.show(file);
    const record = smallestWith(values, viewer.page.body);
    viewer.mark("source", record === viewer.page.body ? [] : [record]);
    record.scrollIntoView({ block: "center" });
  }

  const pages = row._detail_file && [
    button("Result page", () => show(row._file, row._url), { kind: "quiet" }),
    button("Detail page", () => show(row._detail_file, row._detail_url), { kind: "quiet" }),
  ];
  const dialog = h("dialog.card", { "aria-label": "Where this row came from", onclose: () => dialog.remove() },
    h("header", {}, h(".grow", {}, h("h2", {}, "Where this row came from"), address), pages, button("Close", () => dialog.close(), { id: "close" })),
    viewer.element);
  document.getElementById("main").append(dialog);
  dialog.showModal();
  show(row._file, row._url);
}

/** The smallest element among those that hold the most of the values. */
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
