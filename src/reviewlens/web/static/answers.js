// The views that answer a question.

import { downloads, get } from "./api.js";
import { chart, periodOf } from "./charts.js";
import { button, card, h, notice, number, select, table } from "./dom.js";
import { sentenceList } from "./sentences.js";
import { current, filters, go, showSentences } from "./state.js";

const link = (text, narrowing) => button(text, () => showSentences(narrowing), { class: "link" });
const points = (share) => `${share < 0 ? "−" : "+"}${Math.abs(share * 100).toFixed(0)}`;

export async function overview() {
  const [findings, bars] = await Promise.all([get("findings", filters()), chart("comparison", filters())]);
  const finding = ({ kind, text, ...narrowing }) =>
    h("li", {}, button([h("p", { class: "eyebrow" }, kind), h("p", {}, text)], () => showSentences(narrowing), { class: "card" }));
  const note = "Each bar is a share of that product's reviews. Click one to read its sentences.";
  return [h("ul", { class: "findings" }, findings.map(finding)), card("Praise and complaints, by aspect", note, downloads(filters(), "summary", "comparison"), bars)];
}

export async function heatmap() {
  const note = "Reviews that praise, less those that complain, per 100 reviews. A pale cell rests on fewer than ten. Click one to read its sentences.";
  return card("Every product on every aspect", note, downloads(filters(), "summary", "heatmap"), await chart("heatmap", filters()));
}

export async function wins() {
  const rows = await get("tables/compare", filters());
  const line = ({ aspect, product, rival, difference, low, high, verdict }) => {
    const [ahead, behind, lead, from, to] = difference < 0 ? [rival, product, -difference, -high, -low] : [product, rival, difference, low, high];
    const range = h("span", { class: "range" }, h("i"));
    range.style.cssText = `--from:${Math.max(from, 0)};--to:${to};--at:${lead}`;
    const result = verdict === "better" || verdict === "worse" ? range : verdict;
    return [h("b", {}, aspect), link(ahead, { product: ahead, aspect }), link(behind, { product: behind, aspect }), points(lead), `${points(from)} to ${points(to)}`, result];
  };
  const headings = ["Aspect", "Ahead", "Behind", "Lead", "95% interval", ""];
  const [real, unclear] = [true, false].map((flag) => rows.filter((row) => row.significant === flag).map(line));
  const note = "Leads in net praise, per 100 reviews, that chance cannot explain. Without chosen products, the five most reviewed are compared.";
  const empty = rows.length ? notice("No clear wins", "No difference is larger than chance could make it.") : notice("Nothing to compare", "That needs opinions on two products.");
  const rest = unclear.length > 0 && h("details", {}, h("summary", {}, `${number(unclear.length)} comparisons with no clear winner`), table(headings, unclear));
  return card("Where a product really beats a rival", note, downloads(filters(), "compare"), real.length ? table(headings, real) : empty, rest);
}

export async function trends(study) {
  if (!study.totals.first_date) return h("section", { class: "card" }, notice("No dates", "These reviews have no dates, so there are no trends."));
  const chosen = current().get("by");
  const parameters = filters({ by: chosen });
  const [changes, lines] = await Promise.all([get("changes", parameters), chart("trends", parameters)]);
  const rows = changes.map(({ period, by, product, aspect, change }) => [period, product, link(aspect, { product, aspect, ...periodOf(period, by) }), change]);
  const periods = [["", "Period: automatic"], ...["day", "week", "month", "quarter"].map((by) => [by, `By ${by}`])];
  const by = select("by", periods, chosen, { id: "by", "aria-label": "Period", onchange: ({ target }) => go({ by: target.value }) });
  return [
    card("What changed", "Changes that chance cannot explain.", [], rows.length ? h("div", { class: "changes" }, table(["From", "Product", "Aspect", "Change"], rows)) : h("p", {}, "Nothing has clearly changed.")),
    card("Over time", "Shares of each period's reviews. A ringed point is a real change. Periods with only a handful of reviews are left out.", [by, downloads(parameters, "trends", "trends")], lines),
  ];
}

export async function fixFirst() {
  const note = "How far ratings fall with a complaint, allowing for the product and for what else the review says. Aspects with fewer than ten complaints are left out.";
  const bars = await chart("impact", filters(), "Too few reviews complain to tell.").catch((error) => {
    if (error.status !== 400) throw error;
    return notice("Cannot tell", error.message);
  });
  return card("What to fix first", note, downloads(filters(), "impact", "impact"), bars);
}

export async function sentences() {
  const search = current().get("search");
  const parameters = filters({ search });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ search: event.target.elements.search.value.trim() });
  };
  const box = h("input", { type: "search", id: "search", name: "search", value: search ?? "", placeholder: "battery, 电池…", "aria-label": "Search the sentences" });
  const form = h("form", { class: "tools search", onsubmit }, box, h("button", { class: "primary" }, "Search"));
  return card("Sentences", "Every opinion, in the reviewer's own words.", downloads(parameters, "opinions"), form, await sentenceList(parameters));
}
