// Step 2: a run's progress and outcome.

import { get, latestOnly, linkTo, poll, post } from "./api.js";
import { announce, fill, h, redraw } from "./dom.js";
import { badge, button, empty, failure, field, loading, table, writing } from "./parts.js";
import { Viewer } from "./viewer.js";
import { OUTCOMES, counted, plain, site, standing, total } from "./words.js";

export function run({ run: source }) {
  const view = h(".run.step", {}, loading("Opening the run"));
  const [title, figures, problem, filters] = [h(".row"), h(".row"), h(".stack"), h(".row.filters.grow")];
  const [tasks, latest] = [h(".body", { tabIndex: 0 }), h("header")];
  const [meter, waiting, viewer, written] = [h("div"), h(".grow"), new Viewer(), writing()];
  const layout = [
    h("section.card.padded.stack.standing", {}, title, figures, h(".meter", {}, meter), problem),
    h(".panes", {},
      h("section.card", {}, h("header", {}, filters), tasks),
      h(".stack", {}, h("section.card.grow", {}, latest, waiting, viewer.element), written.element)),
  ];
  const ask = latestOnly(() => get("run", { run: source, only }));
  let only;
  let said;

  const refresh = poll(view, async () => {
    try {
      const state = await ask();
      if (!view.contains(title)) fill(view, layout);
      draw(state);
      return state.going;
    } catch (error) {
      fill(view, empty("This run cannot be shown", error.message, button("Try again", refresh)));
    }
  });

  async function act(action, body) {
    try {
      await post(action, body, { run: source });
      fill(problem);
      await refresh();
    } catch (error) {
      problem.querySelector(".bad")?.remove();
      problem.append(failure("That did not work", error));
    }
  }

  function resume(state) {
    if (!state.secrets.length) return act("resume");
    const inputs = state.secrets.map((name) => h("input", { type: "password", id: name, autocomplete: "off" }));
    const go = () => act("resume", Object.fromEntries(inputs.map((input) => [input.id, input.value])));
    const label = (name) => name.replace("AUTOSCRAPE_", "").replaceAll("_", " ").toLowerCase();
    fill(problem, h("form.row", {},
      inputs.map((input) => field(`Type the ${label(input.id)} again`, input)),
      button("Go on", go, { kind: "primary", type: "submit" })));
    inputs[0].focus();
  }

  function actions(state) {
    const again = state.searches.pending || state.others.pending ? "Resume" : "Fetch what is missing";
    const hasData = state.pages.result || state.pages.crawl;
    return [
      state.going && button("Stop", () => act("stop"), { id: "act", disabled: state.stopping }),
      !state.going && !state.complete && button(again, () => resume(state), { id: "act", kind: "primary" }),
      state.error && h("a.button", { href: "#describe" }, "Change the description"),
      hasData && h(state.complete && !state.going ? "a.button.primary" : "a.button", { id: "onward", href: linkTo("pick", source) }, "Pick the columns"),
    ];
  }

  function draw(state) {
    const [name, tone, meaning] = standing(state);
    const counts = state.searching ? state.searches : state.others;
    const done = total(counts) - (counts.pending ?? 0);
    if (said !== name) announce(`${(said = name)}. ${meaning}`);
    redraw(title, [name, meaning, Object.keys(state.pages)], () => [
      h(".grow", {},
        h(".row", {}, h("h1.cut", {}, site(state.url)), h("span", { id: "standing" }, badge([name, tone]))),
        h("p.soft", {}, meaning)),
      actions(state),
    ]);
    const figure = (term, value) => h("div", {}, h("dt", {}, term), h("dd", {}, value.toLocaleString("en")));
    fill(figures,
      h("dl.figures.grow", {},
        figure(state.searching ? "Searches done" : "Links done", total(counts) ? outOf(done, total(counts)) : 0),
        state.searching && figure("Rows seen", state.rows),
        figure("Pages saved", total(state.pages) - (state.pages.document ?? 0)),
        state.pages.document && figure("Documents", state.pages.document)),
      state.going && state.doing && [h("span.spinner.soft"), h("span.hint.cut", {}, state.doing)]);
    meter.style.width = `${(100 * done) / (total(counts) || 1)}%`;
    redraw(filters, [counts, only], () => drawFilters(state, counts));
    redraw(tasks, [state.tasks, state.going], () => taskTable(state));
    redraw(latest, state.latest, () => [h("h2", {}, "Latest page"), h("span.hint.cut.grow.figure", {}, state.latest?.url)]);
    redraw(waiting, state.going, () => (state.going ? loading("Waiting for the first page") : empty("No page was saved", "The site was not reached.")));
    waiting.hidden = Boolean(state.latest);
    viewer.element.hidden = !state.latest;
    if (state.latest) viewer.show(state.latest.file);
    written.show(state);
  }

  function drawFilters(state, counts) {
    const filter = (outcome, label) =>
      button(label, () => refresh((only = outcome)), { kind: "quiet", id: `only-${outcome}`, "aria-pressed": only === outcome });
    const each = Object.entries(counts).map(([outcome, count]) => filter(outcome, `${OUTCOMES[outcome][0]} ${count.toLocaleString("en")}`));
    return [h("h2.grow", {}, state.searching ? "Searches" : "Pages"), (each.length > 1 || only) && [filter(undefined, "All"), each]];
  }

  return view;
}

function outOf(part, whole) {
  return [part, whole].filter((count) => count !== null).map((count) => count.toLocaleString("en")).join(" of ");
}

function taskTable({ tasks, going, searching, searches, unlisted }) {
  if (going && searching && !total(searches)) return loading("Looking for the form");
  if (!tasks.length) return empty("Nothing here", "Nothing in this run has that outcome.");
  const rows = tasks.map(({ label, outcome, reason, rows: seen, stated }) =>
    h("tr", {},
      h("td", {}, label, outcome !== "complete" && outcome !== "empty" && reason && h("p.hint", {}, plain(reason))),
      h("td.figure", {}, seen > 0 && outOf(seen, stated)),
      h("td", {}, badge(outcome === "complete" && !searching ? ["Saved", "good"] : OUTCOMES[outcome]))));
  return [
    table("tasks", [searching ? "Search" : "Page", h("th.figure", {}, "Rows"), "Outcome"], rows),
    unlisted && h("p.hint.padded", {}, `Only ${counted(tasks.length, "line")} are listed, those with something missing first.`),
  ];
}
