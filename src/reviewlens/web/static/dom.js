// Builds elements from text only: nothing here parses HTML, so reviewers' words stay words.

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const fill = (element, ...children) => element.replaceChildren(...present(children));
export const byId = (id) => document.getElementById(id);
export const button = (text, onclick, more = {}) => h("button", { type: "button", onclick, ...more }, text);
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const notice = (title, text) => h("div", { class: "notice" }, h("h2", {}, title), h("p", {}, text));
export const problem = (error) => h("p", { class: "problem", role: "alert" }, error.message);
export const SIGNS = { positive: "▲", negative: "▼", neutral: "●" };

// Each option is a value, or [value, label].
export function select(name, options, chosen, more = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h("select", { name, ...more }, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

export function table(headings, rows) {
  const head = h("thead", {}, h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text))));
  const body = h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))));
  return h("div", { class: "scroll" }, h("table", {}, head, body));
}

export function card(title, note, tools, ...body) {
  const heading = h("div", {}, h("h2", {}, title), h("p", { class: "note" }, note));
  return h("section", { class: "card" }, h("div", { class: "card-top" }, heading, h("div", { class: "tools" }, tools)), body);
}

// A small form in a dialog. It stays open, with the reason, if `submit` throws.
export function ask(title, controls, verb, submit) {
  const dialog = byId("question");
  const message = h("div");
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await submit(new FormData(event.target));
      dialog.close();
    } catch (error) {
      fill(message, problem(error));
    }
  };
  const actions = h("div", { class: "tools" }, h("button", { class: "primary" }, verb), button("Cancel", () => dialog.close()));
  dialog.setAttribute("aria-label", title);
  fill(dialog, h("form", { onsubmit }, h("h2", {}, title), controls, message, actions));
  dialog.showModal();
}
