// The first screen, before any page is open.

import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { button, failure } from "./parts.js";

const TOUR = {
  Describe: "Fill in the site's own search form, once or for a whole list.",
  Run: "Every page is saved, and each search is checked against the site's total.",
  Pick: "The columns are found for you. To change them, click the values of one record.",
  "Take away": "Download a spreadsheet. Each row leads back to its page.",
};

export function welcome(bar, problem, open) {
  const steps = Object.entries(TOUR).map(([name, text], index) =>
    h("li.stack.close", {}, h("h2.row", {}, h("span.number", {}, `${index + 1}`), name), h("p", {}, text)));
  const portals = h(".portals");
  const offer = async () => {
    try {
      const portal = ({ url, name, about }) => h(".stack.close", {}, button(name, () => open(url)), h("span.hint", {}, about));
      fill(portals, (await post("demo")).portals.map(portal)).querySelector("button").focus();
    } catch (error) {
      fill(portals, failure(null, error));
    }
  };
  return h("div", {},
    h(".narrow.welcome.stack", {},
      h(".stack", {},
        h("h1", {}, "Which records do you need?"),
        h("p.lead", {}, "Paste the address of a search form, a list or a forum. You get everything, or you are told exactly what is missing."),
        bar,
        problem,
        h("p.hint", {}, "No address at hand?", button("Practise on a made-up county portal", offer, { kind: "quiet" })),
        portals),
      h("ol.tour", {}, steps)));
}
