import { get } from "./api.js";
import { h, notice } from "./dom.js";
import { showSentences } from "./state.js";

const MONTHS = { month: 1, quarter: 3 };

function lastDay(first, by) {
  const date = new Date(first);
  if (by in MONTHS) date.setUTCMonth(date.getUTCMonth() + MONTHS[by], 0);
  else if (by === "week") date.setUTCDate(date.getUTCDate() + 6);
  return date.toISOString().slice(0, 10);
}

export function periodOf(first, by) {
  return { since: new Date(first).toISOString().slice(0, 10), until: lastDay(first, by) };
}

function open({ product, aspect, polarity, period, by } = {}) {
  if (aspect) showSentences({ product, aspect, polarity, ...(period && periodOf(period, by)) });
}

// One tab stop for the whole chart: the arrow keys move between its marks, and Enter opens one.
function allowKeyboard(holder) {
  const marks = [...holder.querySelectorAll(".role-mark path[aria-label]")];
  const centre = (mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const steps = { ArrowRight: [0, 1], ArrowLeft: [0, -1], ArrowDown: [1, 1], ArrowUp: [1, -1] };
  marks.forEach((mark, place) => mark.setAttribute("tabindex", place ? -1 : 0));
  holder.addEventListener("keydown", (event) => {
    if (event.key === "Enter") open(event.target.__data__?.datum);
    if (!(event.key in steps)) return;
    event.preventDefault();
    const [axis, sign] = steps[event.key];
    const from = centre(event.target);
    const offsets = marks.map((mark) => [mark, ...centre(mark).map((at, own) => at - from[own])]);
    const cost = ([, ...offset]) => Math.abs(offset[axis]) * (axis ? 1 : 40) + Math.abs(offset[1 - axis]) * (axis ? 40 : 1);
    const ahead = offsets.filter(([, ...offset]) => offset[axis] * sign > 0.5);
    ahead.sort((a, b) => cost(a) - cost(b))[0]?.[0].focus();
  });
}

export async function chart(name, parameters, whenEmpty) {
  const specification = await get(`charts/${name}`, parameters);
  if (!specification.data.values.length) return notice("Nothing to show", whenEmpty ?? "No opinion fits these filters.");
  if (name === "comparison") specification.width = Math.max(640, document.getElementById("view").clientWidth - 150);
  const holder = h("div", { class: "chart scroll" });
  const { view } = await vegaEmbed(holder, specification, { mode: "vega-lite", actions: false, ast: true, renderer: "svg" });
  view.addEventListener("click", (_, item) => open(item?.datum));
  allowKeyboard(holder);
  return holder;
}
