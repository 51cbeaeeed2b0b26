(() => {
  const { specification, colours } = JSON.parse(document.getElementById("chart-data").textContent);
  const articles = [...document.querySelectorAll("#evidence article")];
  const boxes = [...document.querySelectorAll("#products input")];
  const colourOf = new Map();
  const QUOTES_AT_FIRST = 4;
  let drawn = null;

  function fold(section) {
    const more = section.querySelectorAll("blockquote").length - QUOTES_AT_FIRST;
    if (more <= 0) return;
    const button = section.appendChild(document.createElement("button"));
    button.textContent = `${more} more`;
    section.classList.add("folded");
    button.onclick = () => {
      section.classList.remove("folded");
      button.remove();
    };
  }

  function show(article, polarity) {
    document.querySelector(".chosen")?.classList.remove("chosen");
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
    document.querySelector(`a[href="#${article.id}"]`)?.setAttribute("aria-current", "true");
    article.classList.add("chosen");
    for (const section of article.querySelectorAll("section")) {
      section.classList.toggle("first", section.classList.contains(polarity));
    }
    article.parentElement.scrollTop = 0;
  }

  function reveal(article, polarity) {
    show(article, polarity);
    article.parentElement.scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  // A product keeps its colour while it is ticked.
  function assignColours() {
    boxes.filter((box) => !box.checked).forEach((box) => colourOf.delete(Number(box.value)));
    for (const box of boxes) {
      const rank = Number(box.value);
      if (box.checked && !colourOf.has(rank)) {
        colourOf.set(rank, colours.find((colour) => ![...colourOf.values()].includes(colour)));
      }
      box.parentElement.style.setProperty("--colour", colourOf.get(rank) ?? "");
    }
    boxes.forEach((box) => (box.disabled = !box.checked && colourOf.size >= colours.length));
  }

  async function draw() {
    assignColours();
    const own = structuredClone(specification);
    own.width = "container";
    own.data.values = own.data.values.filter((bar) => colourOf.has(bar.product_rank));
    own.layer[0].encoding.color.scale.range = [...colourOf].sort(([a], [b]) => a - b).map(([, colour]) => colour);
    own.layer[0].encoding.color.legend = null;
    drawn?.finalize();
    drawn = await vegaEmbed("#chart", own, { mode: "vega-lite", actions: false, ast: true, renderer: "svg" });
    drawn.view.addEventListener("click", (_, item) => {
      const bar = item?.datum ?? {};
      const article = articles.find(({ dataset }) => dataset.aspect === bar.aspect && Number(dataset.product) === bar.product_rank);
      if (article) reveal(article, bar.polarity);
    });
  }

  if (!articles.length) return;
  document.body.classList.add("scripted");
  document.querySelectorAll("#evidence section").forEach(fold);
  document.querySelector("table").addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    reveal(document.getElementById(link.hash.slice(1)), event.target.closest("span")?.className);
  });
  const firstAspect = specification.data.values[0]?.aspect;
  show(articles.find(({ dataset }) => dataset.aspect === firstAspect) ?? articles[0]);
  boxes.forEach((box) => box.addEventListener("change", draw));
  if (boxes.length) draw();
})();
