// Step 1: from an address to a plan.

import { get, latestOnly, linkTo, post } from "./api.js";
import { afterTyping, announce, fill, h } from "./dom.js";
import { ACCESS, access, carryOver, chosenForm, description, draft, keep, restore, setPage, unsettled } from "./draft.js";
import { button, empty, failure, loading, notice, writing } from "./parts.js";
import { isWayIn, linkOpeners, moreOptions, questions, throughForm } from "./questions.js";
import { Viewer } from "./viewer.js";
import { welcome } from "./welcome.js";
import { counted } from "./words.js";

const NARROWING = "To get past the site's cap, give a pair of date fields “Date range”, or a name field “A to Z”. Any search that is still capped is then split further.";
const look = latestOnly((url, steps) => post("look", { url, steps, extras: access() }));
const planOf = latestOnly(() => post("plan", description()));

/** `from` is a run whose description is to be changed. */
export function describe({ from, split }) {
  const view = h(".describe.step");
  const url = h("input", { id: "url", value: draft.url, placeholder: "https://records.example.gov/search", "aria-label": "Address of the page", spellcheck: false, autocomplete: "url", autofocus: !draft.page });
  const typed = () => url.value.trim();
  const opener = button("Open page", () => typed() && open(typed(), []), { id: "open", type: "submit" });
  const getter = button("Get its table", () => typed() && getTable(), { id: "get" });
  const bar = h("form.row.address", {}, url, opener, getter);
  let waiting; // a description that the page on show has no place for, as when it is a log-in

  /** Returns whether the page opened, and had a place for all that was `carried` to it. */
  async function open(address, steps, carried = steps.length || !draft.page ? waiting : undefined) {
    opener.classList.remove("primary");
    fill(view, bar, h(".card.grow", {}, loading("Opening the page", "A browser is loading it, as it would for you. This takes a few seconds.")));
    try {
      setPage(await look(address, steps));
    } catch (error) {
      const title = steps.length ? "That step did not work" : "That page could not be opened";
      waiting = carried;
      draw([failure(title, error), !steps.length && moreOptions(ACCESS, () => {}, true)]);
      return false;
    }
    Object.assign(draft, { url: (url.value = address), steps });
    waiting = carried && !carryOver(carried) ? carried : undefined;
    const unplaced = isWayIn(chosenForm()) ? "Log in first. The rest of your description is kept." : "This page does not take the same description. Check it, then start the run.";
    draw(waiting ? notice("doubt", null, unplaced) : split && notice("going", null, NARROWING));
    announce(`Opened ${draft.page.title}`);
    view.querySelector("#questions :is(select, input, summary)")?.focus();
    return !waiting;
  }

  /** A run goes to the address in the box. Steps, which may hold a password, stay with their site. */
  function isCurrent() {
    if (typed() === draft.url) return true;
    const host = (address) => address.replace(/^\w+:\/\//, "").split(/[/?#]/)[0];
    return open(typed(), host(typed()) === host(draft.url) ? draft.steps : [], description());
  }

  async function begin(onward) {
    try {
      if (!(await isCurrent())) return;
      if (unsettled()) throw new Error(unsettled());
      location.hash = linkTo("run", (await post("begin", description())).source, { onward });
    } catch (error) {
      fill(view.querySelector("#problem"), failure("The run could not start", error));
    }
  }

  async function getTable() {
    if (!(await open(typed(), []))) return;
    if (["list", "forum"].includes(draft.task)) return begin("records");
    draw(notice("going", null, "This page shows no list of its own. Say below what to do there."));
  }

  function draw(problem) {
    opener.classList.toggle("primary", !draft.page);
    const reopen = (steps) => open(draft.url, steps);
    fill(view, draft.page
      ? [h("h1.unseen", {}, "Describe the job"), bar, problem, workspace(reopen, isCurrent, begin)]
      : welcome(bar, problem, (address) => open((url.value = address), [])));
  }

  async function reopenRun() {
    history.replaceState(null, "", "#describe");
    try {
      const earlier = await get("description", { run: from });
      restore({ extras: earlier.extras });
      await open((url.value = earlier.url), earlier.steps, earlier);
    } catch (error) {
      draw(failure("That run's description cannot be opened", error));
    }
  }

  if (from) reopenRun(fill(view, loading("Opening the description")));
  else draw();
  return view;
}

function workspace(takeSteps, isCurrent, begin) {
  const form = h(".body.padded.stack", { id: "questions" });
  const verdict = h("span.hint.grow", { id: "verdict", role: "status" });
  const problem = h(".stack.padded", { id: "problem" });
  const actions = h(".row.wrap");
  const preview = h("section.card.grow");
  const written = writing();

  const check = afterTyping(async () => {
    keep();
    try {
      if (unsettled()) throw new Error(unsettled());
      const plan = await planOf();
      written.show(plan);
      fill(verdict, !isWayIn(chosenForm()) && plan.searches && counted(plan.searches, "search"));
    } catch (error) {
      written.show({});
      fill(verdict, error.message);
    }
  });
  const change = () => check(fill(problem));
  const on = { change, redraw, steps: takeSteps };

  function redraw() {
    const trial = !["forum", "topic"].includes(draft.task) && button("Try the first page", tryOut, { id: "try" });
    fill(actions, isWayIn(chosenForm())
      ? throughForm(chosenForm(), on, "primary")
      : [trial, button("Start the run", () => begin(), { kind: "primary", id: "begin" })]);
    change(fill(form, questions(on)));
  }

  async function tryOut() {
    if (!(await isCurrent())) return;
    if (!form.isConnected) return document.getElementById("try")?.click(); // the page was opened anew
    fill(problem);
    fill(preview, loading("Trying the first page", "It stops at the first results, and keeps nothing."));
    try {
      if (unsettled()) throw new Error(unsettled());
      showTrial(await post("trial", description()));
    } catch (error) {
      showPicture();
      fill(problem, failure("The trial did not work", error));
    }
  }

  function showPicture() {
    const { title, picture } = draft.page;
    fill(preview,
      h("header", {}, h("h2.cut", {}, title || "The page"), h("span.hint.grow.figure", {}, "A picture of the site")),
      picture
        ? h(".body", { tabIndex: 0 }, h("img.picture", { src: picture, alt: "The page, as a browser shows it" }))
        : empty("No picture", "This workbench was started without a browser."));
  }

  function showTrial(trial) {
    const viewer = new Viewer();
    fill(preview,
      h("header", {},
        h("h2.cut.grow", {}, trial.search ?? "First page"),
        trial.search && linkOpeners(trial.links ?? [], redraw),
        button("Back to the picture", showPicture, { kind: "quiet" })),
      h(".padded", { id: "tried", role: "status" }, trialNotice(trial)),
      trial.file && viewer.element);
    if (trial.file) viewer.show(trial.file);
  }

  form.onkeydown = ({ key, target }) => {
    if (key === "Enter" && target.matches("input") && isWayIn(chosenForm())) actions.firstChild.click();
  };
  redraw();
  showPicture();
  return h(".panes", {},
    h("section.card", { "aria-label": "What to ask the site" }, form, problem, h("footer", {}, verdict, actions)),
    h(".stack", {}, preview, written.element));
}

function trialNotice({ file, records, total, onward, problem }) {
  const why = (problem ?? "").replace(/^./, (letter) => letter.toUpperCase());
  if (!file) return notice("doubt", "No records came back", `${why}\nCheck the values. In a long list of searches, the first few may simply have none.`);
  if (!records) return notice("doubt", "No list of records on the first page", "This is what the site answered. If it shows a record, you can still pick its values after the run.");
  const stated = total === null ? "The site states no total." : `The site says there are ${total.toLocaleString("en")}.`;
  const paging = onward ? `“${onward.text}” leads to the next page.` : "There is no next page.";
  return notice("good", `It works: ${counted(records, "record")} on the first page`, `${stated} ${paging}`);
}
