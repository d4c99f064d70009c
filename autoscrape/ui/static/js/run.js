// Step 2: a run's progress and outcome.

import { runAgain, withSecrets } from "./again.js";
import { get, latestOnly, linkTo, poll, post } from "./api.js";
import { announce, fill, h, redraw } from "./dom.js";
import { badge, button, empty, failure, loading, pager, table, writing } from "./parts.js";
import { Viewer } from "./viewer.js";
import { OUTCOMES, site, standing, total } from "./words.js";

/** `onward` is the table to go on to, once the run has ended well. */
export function run({ run: source, onward }) {
  const view = h(".run.step", {}, loading("Opening the run"));
  const [title, figures, problem, filters] = [h(".row"), h(".row"), h(".stack"), h(".row.filters.grow")];
  const [tasks, turns, latest] = [h(".body", { tabIndex: 0, role: "group", "aria-label": "Outcomes" }), h("footer"), h("header")];
  const [meter, waiting, viewer, written] = [h("div"), h(".grow"), new Viewer(), writing()];
  const layout = [
    h("section.card.padded.stack.standing", {}, title, figures, h(".meter", {}, meter), problem),
    h(".panes", {},
      h("section.card", {}, h("header", {}, filters), tasks, turns),
      h(".stack", {}, h("section.card.grow", {}, latest, waiting, viewer.element), written.element)),
  ];
  const ask = latestOnly(() => get("run", { run: source, only, start }));
  let only;
  let start = 0;
  let said;

  const refresh = poll(view, async () => {
    try {
      const state = await ask();
      if (onward && view.isConnected && !state.going && state.complete && !state.error) return location.replace(linkTo("take", source, { view: onward }));
      if (!view.contains(title)) fill(view, layout);
      draw(state);
      return state.going;
    } catch (error) {
      fill(view, empty("This run cannot be shown", error.message, button("Try again", refresh)));
    }
  });

  async function act(action, body) {
    await post(action, body, { run: source });
    await refresh();
  }

  function actions(state) {
    const stop = () => act("stop").catch((error) => fill(problem, failure(null, error)));
    const resume = () => withSecrets(state.secrets, problem, (secrets) => act("resume", secrets));
    const link = (label, href, isMain) => h(isMain ? "a.button.primary" : "a.button", { href, id: label }, label);
    const hasData = state.pages.result || state.pages.crawl || state.pages.data || state.pages.document;
    const isWhole = state.complete && !state.error;
    const kind = state.only_capped ? "primary" : undefined;
    const split = state.can_exhaust
      ? button("Split it up", () => runAgain(state, problem, true), { id: "split", kind })
      : link("Split it up", `#describe?${new URLSearchParams({ from: source, split: 1 })}`, kind);
    const again = state.error || state.searches.pending || state.others.pending ? "Resume" : "Fetch what is missing";
    return h(".row.wrap", {},
      state.going && button("Stop", stop, { id: "act", disabled: state.stopping }),
      !state.going && [
        !isWhole && !state.only_capped && button(again, resume, { id: "act", kind: "primary" }),
        state.capped > 0 && split,
        isWhole && button("Run again", () => runAgain(state, problem), { id: "again" }),
        link("Change the description", `#describe?${new URLSearchParams({ from: source })}`),
      ],
      hasData && [
        !state.forum && link("Pick the columns", linkTo("pick", source)),
        link("See the table", linkTo("take", source), isWhole && !state.going),
      ]);
  }

  function draw(state) {
    const [name, tone, meaning] = standing(state);
    const counts = state.searching ? state.searches : state.others;
    const done = total(counts) - (counts.pending ?? 0);
    if (said !== name) announce(`${(said = name)}. ${meaning}`);
    redraw(title, [name, meaning, Object.keys(state.pages), state.secrets, state.name, state.forum, state.remarks], () => [
      h(".grow.title", {},
        h(".row", {}, h("h1.cut", {}, state.name), h("span", { id: "standing" }, badge([name, tone]))),
        h("p.hint.cut", {}, site(state.url)),
        h("p.soft", { id: "meaning" }, meaning, state.forum && ` ${state.forum}`),
        !state.going && state.remarks.map((remark) => h("p.hint", {}, remark))),
      actions(state),
    ]);
    const figure = (term, value) => h("div", {}, h("dt", {}, term), h("dd", {}, value.toLocaleString("en")));
    fill(figures,
      h("dl.figures.grow", {},
        figure(`${state.searching ? tasksName(state)[1] : "Links"} done`, total(counts) ? outOf(done, total(counts)) : 0),
        state.searching && figure("Rows seen", state.rows),
        figure("Pages saved", total(state.pages) - (state.pages.document ?? 0)),
        state.pages.document && figure("Documents", state.pages.document)),
      state.going && state.doing && [h("span.spinner.soft"), h("span.hint.cut", {}, state.doing)]);
    meter.style.width = `${(100 * done) / (total(counts) || 1)}%`;
    redraw(filters, [counts, only], () => drawFilters(state, counts));
    redraw(tasks, [state.tasks, state.going], () => taskTable(state));
    turns.hidden = !start && !state.more;
    const listed = state.more ? Infinity : start + state.tasks.length;
    redraw(turns, [start, listed], () => pager(start, state.size, state.tasks.length, listed, (to) => refresh((start = to), tasks.scrollTo(0, 0))));
    redraw(latest, state.latest, () => [h("h2", {}, "Latest page"), h("span.hint.cut.grow.figure", {}, state.latest?.url)]);
    redraw(waiting, state.going, () => (state.going ? loading("Waiting for the first page") : empty("No page was saved", "The site was not reached.")));
    waiting.hidden = Boolean(state.latest);
    viewer.element.hidden = !state.latest;
    if (state.latest) viewer.show(state.latest.file);
    written.show(state);
  }

  function drawFilters(state, counts) {
    const filter = (outcome, label) =>
      button(label, () => refresh((only = outcome), (start = 0)), { kind: "quiet", id: `only-${outcome}`, "aria-pressed": only === outcome });
    const each = Object.entries(counts).map(([outcome, count]) => filter(outcome, `${OUTCOMES[outcome][0]} ${count.toLocaleString("en")}`));
    return [h("h2.grow", {}, tasksName(state)[1]), (each.length > 1 || only) && [filter(undefined, "All"), each]];
  }

  return view;
}

function outOf(part, whole) {
  return [part, whole].filter((count) => count !== null).map((count) => count.toLocaleString("en")).join(" of ");
}

function tasksName({ searching, has_form: hasForm, forum }) {
  if (searching) return hasForm ? ["Search", "Searches"] : ["List", "Lists"];
  return forum ? ["Thread", "Threads"] : ["Page", "Pages"];
}

function taskTable(state) {
  const { tasks, going, searching, searches } = state;
  if (going && searching && !total(searches)) return loading("Looking for the form");
  if (!tasks.length) return empty("Nothing here", "Nothing in this run has that outcome.");
  const rows = tasks.map(({ label, outcome, reason, rows: seen, stated }) =>
    h("tr", {},
      h("td", {}, label, outcome !== "complete" && outcome !== "empty" && reason && h("p.hint", {}, reason)),
      h("td.figure", {}, seen > 0 && outOf(seen, stated)),
      h("td", {}, badge(outcome === "complete" && !searching ? ["Saved", "good"] : OUTCOMES[outcome]))));
  return table("tasks", [tasksName(state)[0], h("th.figure", {}, "Rows"), "Outcome"], rows);
}
