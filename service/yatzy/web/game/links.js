// Links that open a rule set, or a day's challenge in it.

export function linkTo(ruleset, date) {
  const query = new URLSearchParams({ rules: ruleset, ...(date && { daily: date }) });
  return new URL(`./?${query}`, location).href;
}

/** What the page's address invites to, if anything. It is taken out, so that a reload does not ask again. */
export function takeInvitation() {
  const query = new URLSearchParams(location.search);
  if (!query.has("rules")) return null;
  history.replaceState(null, "", location.pathname);
  return { ruleset: query.get("rules"), date: query.get("daily") };
}
