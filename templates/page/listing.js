const listing = document.getElementById("listing");
const form = listing.querySelector("form");
const body = listing.querySelector("tbody");
const heads = [...listing.querySelectorAll(".scroll th")];
const filters = [...form.querySelectorAll(".filter")];
const rows = [...body.rows].map((element) => ({
  element,
  tags: new Set(element.dataset.tags.split(" ")),
  texts: [...element.cells].slice(2).map((cell) => cell.textContent),
}));
const collator = new Intl.Collator("en", { numeric: true });
const figure = (text) => (text.trim() ? Number(text.replaceAll(",", "")) : NaN);
const counted = (count) => count.toLocaleString("en");

// Figures come before words, such as "unknown".
function compare(one, other) {
  const [a, b] = [figure(one), figure(other)];
  return isNaN(a) && isNaN(b) ? collator.compare(one, other) : isNaN(a) - isNaN(b) || a - b;
}

function matches(text, typed) {
  const [, sign, rest] = typed.trim().match(/^([<>]?=?)\s*(.*)/);
  const lead = figure(text) - figure(rest);
  if (!isNaN(lead)) return (sign || "=").includes("<=>"[Math.sign(lead) + 1]);
  if (sign) return !rest || (sign === "=" && text.toLowerCase() === rest.toLowerCase());
  // From the start of a word, so that "male" does not find "female".
  return ` ${text}`.toLowerCase().includes(` ${rest.toLowerCase()}`);
}

function show() {
  const sides = [...listing.querySelectorAll("[data-side]")].map((part) => ({ part, hits: 0, seen: 0 }));
  const { column, value } = form.elements;
  let number = 0;
  for (const { element, tags, texts } of rows) {
    const chosen = filters.every((filter) => !filter.value || tags.has(filter.value));
    element.hidden = !(chosen && matches(texts[column.selectedIndex], value.value));
    if (element.hidden) continue;
    const side = sides.find(({ part }) => tags.has(part.dataset.side));
    side.seen += 1;
    side.hits += tags.has(listing.dataset.counted);
    element.cells[0].textContent = ++number;
    element.cells[1].textContent = `${counted(side.hits)} of ${counted(side.seen)}`;
  }
  for (const { part, hits, seen } of sides) part.firstChild.textContent = `${counted(hits)} of ${counted(seen)}`;
}

heads.forEach((head, place) => {
  head.firstChild.disabled = false;
  head.addEventListener("click", () => {
    const direction = head.ariaSort === "ascending" ? -1 : 1;
    for (const each of heads) each.ariaSort = null;
    head.ariaSort = direction > 0 ? "ascending" : "descending";
    rows.sort((one, other) => direction * compare(one.texts[place], other.texts[place]));
    body.replaceChildren(...rows.map((row) => row.element));
    show();
  });
});
form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(show));
// Another part of the page asks for the rows with these tags.
listing.addEventListener("choose", ({ detail: tags }) => {
  form.reset();
  for (const option of form.querySelectorAll(".filter option")) option.selected ||= tags.includes(option.value);
  show();
  listing.focus({ preventScroll: true });
  listing.scrollIntoView();
});
form.hidden = false;
