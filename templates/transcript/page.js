const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const debate = JSON.parse(byId("debate-data").textContent);
const argumentsById = new Map(debate.arguments.map((argument) => [argument.id, argument]));
const moves = all(".move");
const nodes = all(".node");
const lastMove = moves.length - 1;
const switchedOff = new Set();
let current = lastMove;
let opened = null;

function tableAfter(place) {
  const onTable = new Set();
  for (const move of debate.moves.slice(0, place + 1)) {
    move.removes.forEach((id) => onTable.delete(id));
    move.adds.forEach((id) => onTable.add(id));
  }
  return onTable;
}

function draw() {
  const onTable = tableAfter(current);
  const strengths = strengthsOf(debate, new Set([...onTable].filter((id) => !switchedOff.has(id))));
  if (!onTable.has(opened)) opened = null;
  drawGraph(onTable, strengths);
  moves.forEach((move, place) => {
    move.classList.toggle("later", place > current);
    move.tabIndex = place === current ? 0 : -1;
    if (place === current) move.setAttribute("aria-current", "step");
    else move.removeAttribute("aria-current");
  });

  const score = strengths.get("bias") ?? 0;
  byId("score").textContent = scoreText(score);
  byId("score").dataset.exact = score;
  byId("meter").style.width = `${100 * score}%`;
  byId("position").textContent = `Move ${current + 1} of ${moves.length}`;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", current === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", current === lastMove);
  const withAll = scoreText(strengthsOf(debate, onTable).get("bias") ?? 0);
  byId("restore").hidden = !switchedOff.size;
  byId("restore").textContent = `Switch ${switchedOff.size} back on (${withAll})`;
  byId("detail").hidden = !opened;
}

function drawGraph(onTable, strengths) {
  const isIdle = (id) => (strengths.get(id) ?? 0) <= 1e-9;
  for (const node of nodes) {
    const id = node.dataset.id;
    const shown = switchedOff.has(id) ? "off" : scoreText(strengths.get(id) ?? 0);
    node.querySelector(".strength").textContent = shown;
    node.classList.toggle("absent", !onTable.has(id));
    node.classList.toggle("off", switchedOff.has(id));
    node.classList.toggle("idle", isIdle(id));
    node.classList.toggle("fresh", debate.moves[current].adds.includes(id));
    node.setAttribute("tabindex", onTable.has(id) ? 0 : -1);
    node.setAttribute("aria-hidden", !onTable.has(id));
    node.setAttribute("aria-expanded", id === opened);
    node.setAttribute("aria-label", `${node.querySelector("text").textContent}, ${shown}`);
  }
  for (const link of all(".link")) {
    const { from, to } = link.dataset;
    const present = onTable.has(from) && onTable.has(to);
    link.classList.toggle("absent", !present);
    link.classList.toggle("off", present && (switchedOff.has(from) || switchedOff.has(to)));
    link.classList.toggle("idle", isIdle(from));
    link.querySelector(".line").setAttribute("stroke-width", 1 + 4 * (strengths.get(from) ?? 0));
  }
  const boxed = [...onTable].filter((id) => id !== "bias" && nodes.some((node) => node.dataset.id === id));
  const heard = new Set(boxed.map((id) => argumentsById.get(id).neighbourhood ?? ""));
  for (const box of all(".box")) box.classList.toggle("absent", !heard.has(box.dataset.id));
}

// Scrolls the diagram alone, where scrollIntoView would move the page as well.
function reveal(part) {
  const frame = byId("graph").getBoundingClientRect();
  const { top, bottom } = part.getBoundingClientRect();
  byId("graph").scrollTop += Math.min(0, top - frame.top - 8) || Math.max(0, bottom - frame.bottom + 8);
}

function goTo(place, follow) {
  current = Math.max(0, Math.min(lastMove, place));
  draw();
  const move = moves[current];
  byId("spoken").textContent = `${move.querySelector("b").textContent}: ${move.querySelector(".said").textContent}`;
  byId("spoken").classList.toggle("closing", current === lastMove);
  const sideBySide = getComputedStyle(byId("graph").parentNode).position === "sticky";
  if (document.activeElement.matches(".move")) move.focus({ preventScroll: sideBySide });
  if (follow && sideBySide) move.scrollIntoView({ block: "nearest" });
  const box = all(".box").find((each) => each.dataset.id === debate.moves[current].neighbourhood);
  if (box) reveal(box);
  if (follow && !sideBySide && !document.activeElement.matches(".move")) {
    // On a phone the move is read in the sticky bar, so the diagram is what must stay in sight.
    const { top, bottom } = (box ?? byId("graph")).getBoundingClientRect();
    const ceiling = byId("controls").offsetHeight + 8;
    if (top < ceiling || bottom > innerHeight) scrollBy(0, top - ceiling);
  }
}

function openArgument(node) {
  const { id, kind, neighbourhood } = argumentsById.get(node.dataset.id);
  opened = opened === id ? null : id;
  byId("detail-name").textContent = node.querySelector("text").textContent;
  byId("detail-meaning").textContent = node.querySelector("title").textContent;
  byId("switch").checked = switchedOff.has(id);
  byId("switch-label").hidden = id === "bias";
  showRows(kind, neighbourhood);
  draw();
  reveal(node);
}

function showRows(kind, neighbourhood) {
  byId("detail-rows").replaceChildren();
  byId("detail-count").textContent = "";
  if (!neighbourhood) return;
  const sides = { "pos-group": [true], "pos-others": [false] }[kind] ?? [true, false];
  const rows = all("#people tr[data-within]").filter(
    (row) => row.dataset.within.split(" ").includes(neighbourhood) && sides.includes("group" in row.dataset),
  );
  const [group, others] = debate.sizes[neighbourhood];
  const total = sides.reduce((sum, inGroup) => sum + (inGroup ? group : others), 0);
  const [listed, counted] = [rows.length, total].map((count) => count.toLocaleString("en-GB"));
  byId("detail-count").textContent = rows.length
    ? `${rows.length === total ? "All" : `${listed} of the`} ${counted} rows, nearest first. ✓ is favourable.`
    : "This file lists no rows for it.";
  if (!rows.length) return;
  const table = document.createElement("table");
  table.append(document.querySelector("#people .rows thead").cloneNode(true));
  table.createTBody().append(...rows.map((row) => row.cloneNode(true)));
  byId("detail-rows").append(table);
}

function closeArgument() {
  nodes.find((node) => node.dataset.id === opened)?.focus();
  opened = null;
  draw();
}

function restore() {
  switchedOff.clear();
  byId("switch").checked = false;
  draw();
}

function showWholeDebate() {
  restore();
  goTo(lastMove);
}

moves.forEach((move, place) => move.addEventListener("click", () => goTo(place)));
for (const node of nodes) {
  node.setAttribute("role", "button");
  node.addEventListener("click", () => openArgument(node));
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    openArgument(node);
    if (opened) byId("switch").focus({ preventScroll: true });
  });
}
byId("first").addEventListener("click", () => goTo(0, true));
byId("back").addEventListener("click", () => goTo(current - 1, true));
byId("next").addEventListener("click", () => goTo(current + 1, true));
byId("last").addEventListener("click", () => goTo(lastMove, true));
byId("close").addEventListener("click", closeArgument);
byId("switch").addEventListener("change", (event) => {
  if (event.target.checked) switchedOff.add(opened);
  else switchedOff.delete(opened);
  draw();
});
byId("restore").addEventListener("click", restore);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeArgument();
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.closest(".scroll")) return;
  const inDebate = event.target.closest("#debate") ? { Home: 0, End: lastMove } : {};
  const place = { ArrowLeft: current - 1, ArrowRight: current + 1, ...inDebate }[event.key];
  if (place === undefined) return;
  event.preventDefault();
  goTo(place, true);
});
// Paper has no buttons to show that it is of a half-played debate.
window.addEventListener("beforeprint", showWholeDebate);
for (const part of all(".scripted")) part.hidden = false;
showWholeDebate();
