import { button, byId, fill, h } from "./dom.js";

export async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Is `reviewlens serve` still running?");
  });
  const body = await response.json().catch(() => ({ detail: "The server failed. Its terminal says why." }));
  if (!response.ok) throw Object.assign(new Error(body.detail), { status: response.status });
  return body;
}

export const get = (path, parameters = "") => request(`${path}?${parameters}`);
export const post = (path, body) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const studyChanged = () => dispatchEvent(new Event("studychange"));

let hiding;
export function toast(...content) {
  fill(byId("toast"), content);
  clearTimeout(hiding);
  hiding = setTimeout(() => fill(byId("toast")), 8000);
}

export async function correct(change) {
  const { done } = await post("corrections", change);
  toast(h("span", {}, `Done: ${done}.`), button("Undo", undo));
  studyChanged();
}

export async function undo() {
  toast(await post("undo").then(({ done }) => `Undone: ${done}.`, (error) => error.message));
  studyChanged();
}

// Links that download what is shown.
export function downloads(parameters, table, chart) {
  const link = (label, path, format) => h("a", { class: "button", href: `/api/${path}?${parameters}&format=${format}`, download: true }, label);
  return [link("CSV", `tables/${table}`, "csv"), link("Excel", `tables/${table}`, "xlsx"), chart && link("Image", `charts/${chart}`, "png")];
}
