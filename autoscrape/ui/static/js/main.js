// Shows the step that the address names.

import { get, linkTo } from "./api.js";
import { describe } from "./describe.js";
import { fill, h } from "./dom.js";
import { restore } from "./draft.js";
import { empty } from "./parts.js";
import { pick } from "./pick.js";
import { run } from "./run.js";
import { runs } from "./runs.js";
import { take } from "./take.js";
import { OPTIONS } from "./words.js";

const STEPS = { describe: "Describe", run: "Run", pick: "Pick", take: "Take away" };
const VIEWS = { describe, run, pick, take, runs };
const main = document.getElementById("main");
let source; // the run that steps 2 to 4 are about

function show(launch) {
  const [asked, query] = location.hash.slice(1).split("?");
  const values = Object.fromEntries(new URLSearchParams(query));
  source = values.run ?? source;
  const name = Object.hasOwn(VIEWS, asked) && (source || asked === "runs") ? asked : "describe";
  const link = (step, href, ...label) => h("a", { href, "aria-disabled": href ? null : true, role: href ? null : "link", "aria-current": step === name ? "page" : null }, label);
  const steps = Object.entries(STEPS).map(([step, label], index) => {
    const href = step === "describe" ? "#describe" : source && linkTo(step, source);
    return link(step, href || undefined, h("span.number", { "aria-hidden": true }, `${index + 1}`), label);
  });
  fill(document.getElementById("steps"), steps);
  fill(document.getElementById("elsewhere"), link("runs", "#runs", "All runs"));
  document.title = `${STEPS[name] ?? "All runs"} · AutoScrape`;
  fill(main, VIEWS[name]({ ...values, run: source, launch }));
  (main.querySelector("[autofocus]") ?? main).focus();
}

try {
  const launch = await get("start");
  if (launch.alone) {
    fill(main, pick({ launch }));
  } else {
    restore(launch.draft);
    Object.assign(OPTIONS, launch.labels);
    addEventListener("hashchange", () => show(launch));
    show(launch);
  }
} catch (error) {
  fill(main, empty("The workbench could not start", error.message));
}
