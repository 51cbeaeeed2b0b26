// A whole review, with its opinions marked and open to correction.

import { correct, get } from "./api.js";
import { SIGNS, ask, button, byId, field, h, problem, select, table } from "./dom.js";

const FIELDS = ["title", "text", "pros", "cons"];
const PARTS = ["feature", "opinion"];

function marked(text, opinions) {
  const characters = [...text]; // offsets count code points
  const spans = opinions.flatMap((row) => PARTS.filter((part) => row[part]).map((part) => ({ part, row, start: row[`${part}_start`], end: row[`${part}_end`] })));
  const cuts = [...new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, place) => {
    const words = characters.slice(cuts[place], end).join("");
    const span = spans.find((own) => own.start < end && cuts[place] < own.end);
    return span ? h("mark", { class: `${span.part} ${span.row.polarity}` }, words) : words;
  });
}

// Words that stand twice in the text mean the place nearest to `near`.
function located(label, review, old) {
  const characters = [...review[label.field]];
  let near = old?.opinion_start ?? old?.feature_start;
  for (const part of ["opinion", "feature"].filter((name) => label[name])) {
    const size = [...label[part]].length;
    const starts = characters.flatMap((_, at) => (characters.slice(at, at + size).join("") === label[part] ? [at] : []));
    if (!starts.length) throw new Error(`“${label[part]}” is not in the review's ${label.field}. Copy the words exactly.`);
    if (near == null && starts.length > 1) throw new Error(`“${label[part]}” stands more than once. Take in another word or two.`);
    const wanted = old?.[`${part}_start`] ?? near;
    near = starts.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0];
    Object.assign(label, { [`${part}_start`]: near, [`${part}_end`]: near + size });
  }
  return label;
}

function edit(review, aspects, old) {
  const words = (name, value) => h("input", { name, value: value ?? "", autocomplete: "off" });
  const controls = [
    field("Opinion words, as the review has them", words("opinion", old ? old.opinion : String(getSelection()).trim())),
    field("Feature, if it is named", words("feature", old?.feature)),
    field("In the review's", select("field", old ? [old.field] : FIELDS.filter((name) => review[name]), "text")),
    field("Polarity", select("polarity", Object.keys(SIGNS), old?.polarity)),
    field("Aspect", select("aspect", [["", "Whichever fits"], ...aspects], old?.aspect)),
  ];
  ask(old ? "Change the opinion" : "Add an opinion", controls, "Save", (form) => {
    const label = Object.fromEntries([...form].map(([name, value]) => [name, value.trim() || null]));
    return correct({ action: "opinion", review_id: review.review_id, old, new: located(label, review, old) });
  });
}

export async function reviewContent(id, study) {
  const parameters = new URLSearchParams({ review_id: id });
  const [[review], opinions] = await Promise.all([get("tables/reviews", parameters), get("tables/opinions", parameters)]);
  if (!review) throw new Error("The study has no such review.");
  const aspects = study.aspects.filter(({ hidden }) => !hidden).map(({ name }) => name);
  const remove = (old) => correct({ action: "opinion", review_id: id, old }).catch((error) => byId("review").append(problem(error)));
  const rows = opinions.map((row) => [
    h("span", { class: row.polarity }, `${SIGNS[row.polarity]} ${row.polarity}`),
    row.aspect,
    row.feature ?? "–",
    row.opinion ?? "–",
    h("div", { class: "tools" }, button("Change", () => edit(review, aspects, row)), button("Delete", () => remove(row))),
  ]);
  const about = [review.date, review.rating != null && `rated ${review.rating}`, `review ${id}`];
  return [
    h("h2", {}, review.product),
    h("p", { class: "note" }, about.filter(Boolean).join(" · ")),
    FIELDS.filter((name) => review[name]).map((name) => [
      h("p", { class: "eyebrow" }, name),
      h("p", { class: "whole", dir: "auto" }, marked(review[name], opinions.filter((row) => row.field === name))),
    ]),
    rows.length > 0 && table(["Polarity", "Aspect", "Feature", "Opinion words", ""], rows),
    h("div", { class: "tools" }, button("Add an opinion", () => edit(review, aspects)), button("Close", () => byId("review").close())),
  ];
}
