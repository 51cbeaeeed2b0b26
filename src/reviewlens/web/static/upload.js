// Choose a file, confirm its columns, and watch it being read.

import { get, post, request, studyChanged, toast } from "./api.js";
import { card, counted, field, fill, h, problem, select, table } from "./dom.js";
import { go } from "./state.js";

const ROLES = { text: "Review text", title: "Title", pros: "Pros", cons: "Cons", product: "Product", date: "Date", rating: "Rating", id: "Review id" };
const STAGES = { Opening: "Opening the file", Reading: "Reading the reviews", Grouping: "Finding the aspects" };

async function watch(holder) {
  const [bar, label] = [h("progress", { max: 1, "aria-label": "Progress" }), h("p", { class: "note" })];
  fill(holder, bar, label);
  for (;;) {
    const { state, stage, share, seconds_left: left, message } = await get("job");
    if (state === "failed") throw new Error(message);
    if (state !== "running") {
      toast(message);
      if (holder.isConnected) go({ view: null });
      return studyChanged();
    }
    bar.value = share;
    const time = left > 90 ? counted(Math.round(left / 60), "minute") : counted(Math.round(left), "second");
    fill(label, STAGES[stage] ?? stage, left > 1 && `: about ${time} left`);
    await new Promise((resume) => setTimeout(resume, 400));
  }
}

function confirmation(preview) {
  const names = Object.keys(preview.sample);
  const status = h("div", {}, preview.problem && problem(new Error(preview.problem)));
  const start = h("button", { class: "primary" }, `Analyse ${counted(preview.rows, "row")}`);
  const onsubmit = async (event) => {
    event.preventDefault();
    const { product_name, date_order, ...columns } = Object.fromEntries(new FormData(event.target));
    start.disabled = true;
    await post("job", { upload: preview.upload, columns, date_order: date_order || null, product_name: (!columns.product && product_name.trim()) || null })
      .then(() => watch(status))
      .catch((error) => fill(status, problem(error)));
    start.disabled = false;
  };
  const roles = Object.entries(ROLES).map(([role, label]) => field(label, select(role, [["", "None"], ...names], preview.columns[role])));
  const orders = [["", "As the dates show"], ["day-first", "Day first: 31/01"], ["month-first", "Month first: 01/31"]];
  const more = [field("Product, if no column has it", h("input", { name: "product_name", placeholder: preview.product_name })), field("Order of dates", select("date_order", orders))];
  const rows = preview.sample[names[0]].map((_, row) => names.map((name) => preview.sample[name][row]));
  const form = h("form", { onsubmit }, h("div", { class: "roles" }, roles, more), h("div", { class: "sample" }, table(names, rows)), h("div", { class: "tools" }, start), status);
  return card("Check the columns", "These are our guesses. Columns that you do not choose are not stored.", [], form);
}

export async function upload(study) {
  const next = h("div");
  const onchange = async ({ target: { files } }) => {
    if (!files.length) return;
    fill(next, h("section", { class: "card" }, h("progress", { "aria-label": "Uploading" })));
    const sending = request(`uploads?${new URLSearchParams({ name: files[0].name })}`, { method: "POST", body: files[0] });
    fill(next, await sending.then(confirmation, problem));
  };
  if ((await get("job")).state === "running") {
    const status = next.appendChild(h("section", { class: "card" }));
    watch(status).catch((error) => fill(status, problem(error)));
  }
  const drop = h("label", { class: "drop" }, h("input", { type: "file", onchange }), h("b", {}, "Choose a file of reviews, or drop it here"), h("span", {}, "CSV, Excel, JSON, Parquet, text or a saved page, in English or Chinese"));
  const note = study ? "Reviews that the study already has are not added twice." : "See what customers praise and complain about, aspect by aspect. Nothing leaves this computer.";
  return [card(study ? "Add reviews" : "Start a study", note, [], drop), next];
}
