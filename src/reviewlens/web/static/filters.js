import { SIGNS, button, byId, field, fill, h, number } from "./dom.js";
import { NO_FILTERS, current, filters, go } from "./state.js";

const MOST_LISTED = 300;

function choices(name, title, items) {
  const rows = items.slice(0, MOST_LISTED).map(({ value, label = value, count }) =>
    h("label", { title: value }, h("input", { type: "checkbox", name, value }), h("span", {}, label), count && h("small", {}, number(count))),
  );
  return h("fieldset", {}, h("legend", {}, title), h("div", { class: `choices ${name}` }, rows));
}

export function drawFilters(study) {
  const form = byId("filters");
  const { first_date: min, last_date: max } = study.totals;
  const listed = (items) => items.map(({ name, reviews }) => ({ value: name, count: reviews }));
  const day = (name) => h("input", { type: "date", name, min, max });
  fill(
    form,
    choices("product", "Products", listed(study.products)),
    choices("aspect", "Aspects", listed(study.aspects.filter((aspect) => !aspect.hidden))),
    choices("polarity", "Polarity", Object.entries(SIGNS).map(([value, sign]) => ({ value, label: `${sign} ${value}` }))),
    h("fieldset", {}, h("legend", {}, "Period"), min ? [field("From", day("since")), field("To", day("until"))] : h("small", {}, "These reviews have no dates.")),
    button("Clear filters", () => go(NO_FILTERS), { id: "clear" }),
  );
  form.onchange = ({ target: { name } }) => go({ [name]: new FormData(form).getAll(name), sentences: null });
}

export function tickFilters() {
  const parameters = current();
  for (const input of byId("filters").querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = parameters.getAll(input.name).includes(input.value);
    else if (input !== document.activeElement) input.value = parameters.get(input.name) ?? "";
  }
  byId("clear").disabled = !filters().size;
}
