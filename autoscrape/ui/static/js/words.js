// The workbench's words for outcomes and options.

/** By outcome: its name, its tone, and what it means. */
export const OUTCOMES = {
  complete: ["Complete", "good", "Agrees with the site's own total."],
  unverified: ["Unverified", "plain", "It ended cleanly, but there is no total to check it against."],
  empty: ["No results", "plain", "The site said that there is nothing."],
  limited: ["At your limit", "plain", "It stopped at a limit that you set."],
  split: ["Split up", "plain", "The site capped it, so it was asked again in parts."],
  skipped: ["Skipped", "plain", "A dead link, or one that the site asks robots not to follow."],
  pending: ["Waiting", "plain", "Not tried yet."],
  incomplete: ["Incomplete", "doubt", "Some of its records are missing."],
  blocked: ["Blocked", "bad", "The site kept us out."],
  failed: ["Failed", "bad", "It could not be done."],
};

/** The labels of the options that Describe offers, by their names in a plan. Messages use them too. */
export const OPTIONS = {};

export function counted(count, noun) {
  const ending = count === 1 ? "" : noun.endsWith("ch") ? "es" : "s";
  return `${count.toLocaleString("en")} ${noun}${ending}`;
}

export function total(counts) {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

export function site(url) {
  return url.replace(/^https?:\/\/(www\.)?|\/$/g, "");
}

export function when(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** How a run stands: its name, its tone, and a sentence. */
export function standing(run) {
  const count = (outcome) => (run.searches[outcome] ?? 0) + (run.others[outcome] ?? 0);
  if (run.going && run.stopping) return ["Stopping", "going", "Finishing the page in hand."];
  if (run.going) return ["Running", "going", "You can close this tab. The run goes on."];
  if (run.error) return ["Could not go on", "bad", run.error];
  if (count("pending")) return ["Stopped", "doubt", "Not everything has been fetched. Resume goes on from here."];
  if (run.only_capped) return ["Something is missing", "doubt", "The site caps its results, so asking again would bring the same rows. Narrower searches can get the rest."];
  if (!run.complete) return ["Something is missing", "doubt", "The list below says what, and why."];
  if (count("limited")) return ["At your limit", "good", "Nothing within your limit is known to be missing."];
  const isChecked = (total(run.searches) || run.forum) && !count("unverified");
  return [isChecked ? "Complete" : "Finished", "good", run.conclusion];
}
