// Rename, merge, split and hide aspects; rename and merge products.

import { correct, toast, undo } from "./api.js";
import { ask, button, card, field, h, number, select, table } from "./dom.js";

const FIXED = ["overall", "other"];

function rename(action, name) {
  const box = h("input", { name: "to", value: name, required: true });
  ask(`Rename ${name}`, field("New name", box), "Rename", (form) => correct({ action, names: [name], to: form.get("to") }));
  box.select();
}

function merge(action, name, names) {
  const others = select("to", names.filter((other) => other !== name));
  ask(`Merge ${name}`, field("Into", others), "Merge", (form) => correct({ action, names: [name], to: form.get("to") }));
}

function move({ name, features }, names, ticked) {
  const boxes = features.map(([feature, count]) =>
    h("label", {}, h("input", { type: "checkbox", name: "feature", value: feature, checked: feature === ticked }), h("span", {}, feature), h("small", {}, number(count))),
  );
  const controls = [
    h("div", { class: "choices" }, boxes),
    field("To this aspect, or a new one", h("input", { name: "to", list: "aspect-names", required: true, autocomplete: "off", autofocus: Boolean(ticked) })),
    h("datalist", { id: "aspect-names" }, names.map((value) => h("option", { value }))),
  ];
  ask(`Move features out of ${name}`, controls, "Move", (form) => {
    if (!form.has("feature")) throw new Error("Tick at least one feature.");
    return correct({ action: "move", names: form.getAll("feature"), to: form.get("to") });
  });
}

function aspectRow(aspect, names) {
  const { name, reviews, features } = aspect;
  const isFixed = FIXED.includes(name);
  const chips = features.slice(0, 7).map(([feature]) => button(feature, () => move(aspect, names, feature), { title: "Move this feature" }));
  const action = (verb, onclick, disabled) => button(verb, onclick, { disabled, "aria-label": `${verb} ${name}` });
  const tools = [
    action("Rename", () => rename("rename", name), isFixed),
    action("Merge", () => merge("merge", name, names), isFixed),
    action("Split", () => move(aspect, names), !features.length),
    action("Hide", () => correct({ action: "hide", names: [name] }).catch((error) => toast(error.message))),
  ];
  return [h("b", {}, name), number(reviews), h("p", { class: "said" }, chips), h("div", { class: "tools" }, tools)];
}

export function corrections(study) {
  const shown = study.aspects.filter(({ hidden }) => !hidden);
  const [aspects, products] = [shown, study.products].map((items) => items.map(({ name }) => name));
  const productRow = ({ name, reviews }) => [
    name,
    number(reviews),
    h(
      "div",
      { class: "tools" },
      button("Rename", () => rename("rename_product", name), { "aria-label": `Rename ${name}` }),
      button("Merge", () => merge("merge_products", name, products), { disabled: products.length < 2, "aria-label": `Merge ${name}` }),
    ),
  ];
  const made = study.corrections;
  const history = [button("Undo the last", undo, { id: "undo", disabled: !made.length }), h("a", { class: "button", href: "/api/labels" }, "Labelled data")];
  const note = "They last through new data. To correct a single opinion, open its review from any sentence.";
  return [
    card("Your corrections", note, history, made.length ? h("ol", { class: "history", reversed: true }, made.toReversed().map((text) => h("li", {}, text))) : h("p", {}, "None yet.")),
    card("Aspects", "Click a feature to move it.", [], table(["Aspect", "Reviews", "Features", ""], shown.map((aspect) => aspectRow(aspect, aspects)))),
    card("Products", "Merge the listings of one product.", [], table(["Product", "Reviews", ""], study.products.slice(0, 500).map(productRow))),
  ];
}
