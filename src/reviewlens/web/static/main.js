import { fixFirst, heatmap, overview, sentences, trends, wins } from "./answers.js";
import { get } from "./api.js";
import { corrections } from "./corrections.js";
import { button, byId, counted, fill, h, problem } from "./dom.js";
import { drawFilters, tickFilters } from "./filters.js";
import { reviewContent } from "./review.js";
import { closeButton, drawerContent } from "./sentences.js";
import { addressWith, current, filters, go, withChanges } from "./state.js";
import { upload } from "./upload.js";

const VIEWS = {
  overview: { label: "Overview", draw: overview },
  heatmap: { label: "Heat map", draw: heatmap },
  wins: { label: "Wins", draw: wins },
  trends: { label: "Trends", draw: trends },
  fix: { label: "Fix first", draw: fixFirst },
  sentences: { label: "Sentences", draw: sentences },
  corrections: { label: "Correct", draw: corrections, isUnfiltered: true },
  upload: { label: "Add reviews", draw: upload, isUnfiltered: true },
};

let study = null;
let drawn = new Map();
let opener = null;
let isTyping = false; // words typed while an answer is on its way must outlast its drawing

// Draws a part again only if what it shows has changed. A slow answer never replaces a newer one.
async function draw(element, key, content, beside) {
  if (drawn.get(element)?.key === key) return;
  const turn = { key };
  drawn.set(element, turn);
  element.setAttribute("aria-busy", "true");
  const children = await Promise.resolve().then(content).catch((error) => [problem(error), beside?.()]);
  if (drawn.get(element) !== turn) return;
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, children);
  element.setAttribute("aria-busy", "false");
  const successor = focused?.id && byId(focused.id);
  if (successor) successor.focus();
  if (successor && isTyping) successor.value = focused.value;
}

function drawDrawer(narrowing) {
  const drawer = byId("drawer");
  const wasOpen = !drawer.hidden;
  drawer.hidden = !narrowing;
  if (narrowing) draw(drawer, `${filters()} ${narrowing}`, () => drawerContent(narrowing), closeButton);
  if (narrowing && !wasOpen) {
    opener = document.activeElement;
    drawer.focus();
  } else if (!narrowing && wasOpen) opener?.focus();
}

function drawReview(id) {
  const dialog = byId("review");
  if (!id) return dialog.close();
  draw(dialog, id, () => reviewContent(id, study), () => button("Close", () => dialog.close()));
  if (!dialog.open) dialog.showModal();
}

function render() {
  isTyping = false;
  const parameters = current();
  const name = !study ? "upload" : Object.hasOwn(VIEWS, parameters.get("view")) ? parameters.get("view") : "overview";
  for (const tab of byId("tabs").children) {
    tab.href = addressWith({ view: tab.dataset.view, sentences: null });
    tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  }
  byId("filters").hidden = Boolean(VIEWS[name].isUnfiltered);
  draw(byId("view"), `${name} ${withChanges(parameters, { sentences: null, review: null })}`, () => VIEWS[name].draw(study));
  if (!study) return;
  tickFilters();
  drawDrawer(parameters.get("sentences"));
  drawReview(parameters.get("review"));
}

function drawHeader() {
  const { totals, products } = study;
  const tab = ([view, { label }]) => {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      go({ view, sentences: null });
    };
    return h("a", { "data-view": view, onclick }, label);
  };
  const facts = [counted(totals.analysed, "review"), counted(products.length, "product"), counted(totals.opinions, "opinion"), totals.first_date && `${totals.first_date} to ${totals.last_date}`];
  const unfinished = totals.unfinished > 0 && h("span", { class: "warning" }, `Unfinished: ${counted(totals.unfinished, "review")} not counted yet`);
  document.title = `${study.name} · reviewlens`;
  fill(byId("name"), study.name);
  fill(byId("facts"), facts.filter(Boolean).map((fact) => h("span", {}, fact)), unfinished);
  fill(byId("tabs"), Object.entries(VIEWS).map(tab));
}

// A filter on something that has since been renamed or hidden is dropped.
function dropStaleFilters() {
  const kept = (name, items) => current().getAll(name).filter((value) => items.some((item) => item.name === value && !item.hidden));
  history.replaceState(null, "", addressWith({ product: kept("product", study.products), aspect: kept("aspect", study.aspects) }));
}

async function load() {
  try {
    study = await get("study");
  } catch (error) {
    if (error.status !== 404) return draw(byId("view"), error, () => [problem(error), button("Try again", load)]);
  }
  drawn = new Map();
  if (study) {
    dropStaleFilters();
    drawHeader();
    drawFilters(study);
  }
  render();
}

addEventListener("input", ({ target }) => (isTyping = target.type === "search"));
addEventListener("popstate", render);
addEventListener("studychange", load);
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open]") && !byId("drawer").hidden) go({ sentences: null });
});
byId("review").addEventListener("close", () => current().has("review") && go({ review: null }));
load();
