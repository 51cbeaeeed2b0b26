// The address holds the view, so that it can be bookmarked, shared and gone back from.

const FILTERS = ["product", "aspect", "polarity", "since", "until"];

export const current = () => new URLSearchParams(location.search);

export function withChanges(parameters, changes) {
  const changed = new URLSearchParams(parameters);
  for (const [name, value] of Object.entries(changes)) {
    changed.delete(name);
    for (const own of [value].flat()) if (own) changed.append(name, own);
  }
  return changed;
}

export const addressWith = (changes) => `/?${withChanges(current(), changes)}`;

export function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", addressWith(changes));
  dispatchEvent(new Event("popstate"));
}

export const filters = (changes = {}) => withChanges([...current()].filter(([name]) => FILTERS.includes(name)), changes);
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));

// Opens the sentences behind a bar, a cell or a finding.
export const showSentences = (narrowing) => go({ sentences: withChanges("", narrowing).toString() });
