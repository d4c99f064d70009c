// Taking a run up again, or repeating it. Either may need its passwords.

import { linkTo, post } from "./api.js";
import { fill, h } from "./dom.js";
import { button, failure, field } from "./parts.js";

/** Calls `action` with the passwords that `names` stand for, which are asked for in `place`. */
export function withSecrets(names, place, action) {
  const attempt = async (secrets) => {
    try {
      await action(secrets);
      fill(place);
    } catch (error) {
      place.querySelector(".bad")?.remove();
      place.append(failure("That did not work", error));
    }
  };
  if (!names.length) return attempt({});
  const inputs = names.map((name) => h("input", { type: "password", id: name, autocomplete: "off" }));
  const go = () => attempt(Object.fromEntries(inputs.map((input) => [input.id, input.value])));
  const label = (name) => name.replace("AUTOSCRAPE_", "").replaceAll("_", " ").toLowerCase();
  fill(place, h("form.row.wrap.secrets", {},
    inputs.map((input) => field(`Type the ${label(input.id)} again`, input)),
    button("Go on", go, { kind: "primary", type: "submit" })));
  inputs[0].focus();
}

/** A new run with the same columns. Unless it is to `split` a search, it ends on what has changed. */
export function runAgain({ source, secrets: names }, place, split) {
  return withSecrets(names, place, async (secrets) => {
    const begun = await post("again", secrets, { run: source, split });
    location.hash = linkTo("run", begun.source, { onward: split ? undefined : "changes" });
  });
}
