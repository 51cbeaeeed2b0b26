import { downloads, get } from "./api.js";
import { SIGNS, button, counted, h, notice, number, problem } from "./dom.js";
import { filters, go, withChanges } from "./state.js";

function quote({ pieces, polarity, review_id, product, aspect, date, rating }) {
  const words = pieces.map(([text, mark]) => (mark ? h("mark", { class: mark }, text) : text));
  const about = [`${SIGNS[polarity]} ${aspect}`, product.length > 40 ? `${product.slice(0, 40)}…` : product, date, rating != null && `rated ${rating}`];
  const open = button("Open review", () => go({ review: review_id }), { class: "link" });
  return h("blockquote", { class: polarity }, h("p", { dir: "auto" }, words), h("footer", {}, about.filter(Boolean).join(" · "), " · ", open));
}

function said(phrases, onPick) {
  const groups = Object.keys(SIGNS).map((polarity) => phrases.filter((row) => row.polarity === polarity && row.reviews > 1).slice(0, 8));
  const chip = ({ phrase, reviews }) => button([phrase, " ", h("b", {}, number(reviews))], () => onPick(phrase), { title: "Find these words" });
  return groups.filter((rows) => rows.length).map((rows) => h("p", { class: `said ${rows[0].polarity}` }, rows.map(chip)));
}

// Every sentence, a page at a time.
export async function sentenceList(parameters) {
  const list = h("div");
  const more = button("Show more", () => addPage().catch((error) => list.append(problem(error))));
  async function addPage() {
    const { total, quotes } = await get("evidence", withChanges(parameters, { offset: list.children.length }));
    list.append(...quotes.map(quote));
    more.hidden = list.children.length >= total;
    return total;
  }
  const total = await addPage();
  if (!total) return notice("No sentences", "No opinion fits this search and these filters.");
  return [h("h3", {}, `All ${counted(total, "opinion")}`), list, more];
}

export async function drawerContent(narrowing) {
  const own = Object.fromEntries(new URLSearchParams(narrowing));
  const parameters = filters(own);
  const [phrases, { total, quotes }, all] = await Promise.all([
    get("tables/phrases", parameters),
    get("evidence", withChanges(parameters, { varied: "true" })),
    sentenceList(parameters),
  ]);
  const about = [own.product ?? "All chosen products", own.polarity, own.since && `${own.since} to ${own.until}`, own.search && `“${own.search}”`];
  const narrow = (search) => go({ sentences: withChanges(narrowing, { search }).toString() });
  const chips = own.search ? [] : said(phrases, narrow);
  return [
    h("div", { class: "card-top" }, h("div", {}, h("h2", {}, own.aspect), h("p", { class: "note" }, about.filter(Boolean).join(" · "))), closeButton()),
    h("div", { class: "tools" }, downloads(parameters, "opinions"), own.search && button("All words", () => narrow(null))),
    chips.length > 0 && [h("h3", {}, "What is said"), chips],
    total > 12 && [h("h3", {}, "A few that differ"), quotes.map(quote)],
    all,
  ];
}

export const closeButton = () => button("✕", () => go({ sentences: null }), { "aria-label": "Close the sentences" });
