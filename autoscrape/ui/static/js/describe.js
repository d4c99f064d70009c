// Step 1: from an address to a plan.

import { latestOnly, linkTo, post } from "./api.js";
import { afterTyping, announce, fill, h } from "./dom.js";
import { description, draft, keep, setPage } from "./draft.js";
import { button, empty, failure, loading, notice, writing } from "./parts.js";
import { questions } from "./questions.js";
import { Viewer } from "./viewer.js";
import { counted, plain } from "./words.js";

const TOUR = {
  Describe: "Fill in the site's own search form, once or for a whole list.",
  Run: "Every page is saved, and each search is checked against the site's total.",
  Pick: "Click the values of one record. The rest follow.",
  "Take away": "Download a spreadsheet. Each row leads back to its page.",
};
const look = latestOnly((url, steps) => post("look", { url, steps }));
const planOf = latestOnly(() => post("plan", description()));

export function describe() {
  const view = h(".describe.step");
  const url = h("input", { id: "url", value: draft.url, placeholder: "https://records.example.gov/search", "aria-label": "Address of the page", spellcheck: false, autocomplete: "url", autofocus: !draft.page });
  const opener = button("Open page", () => url.value.trim() && open(url.value.trim(), []), { id: "open", type: "submit" });
  const bar = h("form.row", {}, url, opener);

  async function open(address, steps) {
    const wait = loading("Opening the page", "A browser is loading it, as it would for you. This takes a few seconds.");
    opener.classList.remove("primary");
    fill(view, bar, h(".card.grow", {}, wait));
    try {
      setPage(await look(address, steps));
      Object.assign(draft, { url: address, steps });
      draw();
      announce(`Opened ${draft.page.title}`);
      view.querySelector("#questions :is(select, input, summary)")?.focus();
    } catch (error) {
      draw(failure(steps.length ? "That step did not work" : "That page could not be opened", error));
    }
  }

  function draw(problem) {
    opener.classList.toggle("primary", !draft.page);
    fill(view, draft.page ? [bar, problem, workspace((steps) => open(draft.url, steps))] : welcome(bar, problem, tryDemo));
  }

  async function tryDemo() {
    url.value = (await post("demo")).url;
    await open(url.value, []);
  }

  draw();
  return view;
}

function welcome(bar, problem, tryDemo) {
  const steps = Object.entries(TOUR).map(([name, text], index) =>
    h("li.stack.close", {}, h("h2.row", {}, h("span.number", {}, `${index + 1}`), name), h("p", {}, text)));
  return h("div", {},
    h(".narrow.welcome.stack", {},
      h(".stack", {},
        h("h1", {}, "Which records do you need?"),
        h("p.lead", {}, "Paste the address of a search form or a list. You get everything, or you are told exactly what is missing."),
        bar,
        problem,
        h("p.hint", {}, "No address at hand?", button("Practise on a made-up county portal", tryDemo, { kind: "quiet" }))),
      h("ol.tour", {}, steps)));
}

function workspace(takeSteps) {
  const form = h(".body.padded.stack", { id: "questions" });
  const verdict = h("span.hint.grow", { id: "verdict", role: "status" });
  const problem = h(".stack.padded");
  const preview = h("section.card.grow");
  const written = writing();

  const check = afterTyping(async () => {
    keep();
    try {
      const plan = await planOf();
      written.show(plan);
      fill(verdict, plan.searches && counted(plan.searches, "search"));
    } catch (error) {
      written.show({});
      fill(verdict, plain(error.message));
    }
  });
  const change = () => check(fill(problem));
  const redraw = () => change(fill(form, questions({ change, redraw, steps: takeSteps })));

  async function tryOut() {
    fill(problem);
    fill(preview, loading("Trying the first page", "It stops at the first results, and keeps nothing."));
    try {
      showTrial(await post("trial", description()));
    } catch (error) {
      showPicture();
      fill(problem, failure("The trial did not work", error));
    }
  }

  async function begin() {
    try {
      location.hash = linkTo("run", (await post("begin", description())).source);
    } catch (error) {
      fill(problem, failure("The run could not start", error));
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
    const openLinks = (name) => button(`Also open each “${name}”`, () => redraw((draft.extras.result_page_links = name)), { kind: "quiet" });
    fill(preview,
      h("header", {},
        h("h2.cut.grow", {}, trial.search ?? "First page"),
        trial.search && trial.links?.slice(0, 2).map(openLinks),
        button("Back to the picture", showPicture, { kind: "quiet" })),
      h(".padded", { id: "tried", role: "status" }, trialNotice(trial)),
      trial.file && viewer.element);
    if (trial.file) viewer.show(trial.file);
  }

  redraw();
  showPicture();
  const actions = [button("Try the first page", tryOut, { id: "try" }), button("Start the run", begin, { kind: "primary", id: "begin" })];
  return h(".panes", {},
    h("section.card", { "aria-label": "What to ask the site" }, form, problem, h("footer", {}, verdict, actions)),
    h(".stack", {}, preview, written.element));
}

function trialNotice({ file, records, total, onward, problem }) {
  const why = plain(problem ?? "").replace(/^./, (letter) => letter.toUpperCase());
  if (!file) return notice("doubt", "No records came back", `${why}\nCheck the values. In a long list of searches, the first few may simply have none.`);
  if (!records) return notice("doubt", "No list of records on the first page", "This is what the site answered. If it shows a record, you can still pick its values after the run.");
  const stated = total === null ? "The site states no total." : `The site says there are ${total.toLocaleString("en")}.`;
  const paging = onward ? `“${onward.text}” leads to the next page.` : "There is no next page.";
  return notice("good", `It works: ${counted(records, "record")} on the first page`, `${stated} ${paging}`);
}
