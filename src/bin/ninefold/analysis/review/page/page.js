"use strict";

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);
const CHART = { width: 600, height: 130 };
const BOARD_SIZE = 90;

let gameIndex = 0;
let ply = 0;
/** How many moves of the refutation are on the board. */
let step = 0;

const notes = () => games[gameIndex].review.moves;
const refutation = () => notes()[ply - 1]?.refutation ?? [];
const currentFrame = () => (step ? games[gameIndex].refutations[ply - 1][step - 1] : games[gameIndex].frames[ply]);
const isError = (note) => ["inaccuracy", "mistake", "blunder"].includes(note.label);
const sideAfter = (note, plies) => ((note.side === "x") === (plies % 2 === 0) ? "x" : "o");
const moveName = (note) => `${note.number}. ${note.side.toUpperCase()} ${note.move}`;

/** Only a proof is shown as 0 or 100. */
function percent(chances) {
  const rounded = Math.round(100 * chances);
  return `${chances > 0 && chances < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

const marked = (chances, isProven) => percent(chances) + (isProven ? " (proven)" : "");

/** Strings among the children become text, never markup. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

function square(box, inset, kind) {
  const side = box.size - 2 * inset;
  return svg("rect", { x: box.x + inset, y: box.y + inset, width: side, height: side, rx: 1, class: kind });
}

function mark(box, side, kind) {
  const [x, y, reach] = [box.x + box.size / 2, box.y + box.size / 2, box.size * 0.24];
  const style = { class: `mark ${side} ${kind}`, "stroke-width": box.size * 0.1 };
  if (side === "o") return svg("circle", { cx: x, cy: y, r: reach * 1.12, ...style });
  const d = `M${x - reach} ${y - reach}L${x + reach} ${y + reach}M${x + reach} ${y - reach}L${x - reach} ${y + reach}`;
  return svg("path", { d, ...style });
}

/** One of the nine places of a box, in reading order. */
function ninth(box, place, inset = 0) {
  const size = box.size / 3;
  const [x, y] = [box.x + (place % 3) * size, box.y + Math.floor(place / 3) * size];
  return { x: x + inset, y: y + inset, size: size - 2 * inset };
}

function smallBoard(box, kind) {
  const lines = [1, 2].map((third) => {
    const [at, length] = [(third * box.size) / 3, box.size - 2];
    return `M${box.x + at} ${box.y + 1}v${length}M${box.x + 1} ${box.y + at}h${length}`;
  });
  return [square(box, 0, `small ${kind}`), svg("path", { d: lines.join(""), class: "grid" })];
}

function drawBoard() {
  const frame = currentFrame();
  const width = Math.sqrt(frame.cells.length);
  const isUltimate = width === 9;
  const whole = { x: 0, y: 0, size: BOARD_SIZE };
  const boards = isUltimate ? frame.boards.map((_, place) => ninth(whole, place, 0.9)) : [whole];
  const boardOf = (column, row) => Math.floor(row / 3) * 3 + Math.floor(column / 3);
  const cell = (column, row) => ninth(boards[boardOf(column, row)], (row % 3) * 3 + (column % 3));
  const cellOf = (move) => cell(move.charCodeAt(0) - "a".charCodeAt(0), width - Number(move[1]));
  const stateOf = (place) => (isUltimate ? frame.boards[place] : "open");
  const isPlayable = (place) => isUltimate && frame.playable.includes(place);

  const parts = boards.flatMap((box, place) => smallBoard(box, isPlayable(place) ? "playable" : stateOf(place)));
  for (let at = 0; at < width; at++) {
    const { x, y, size } = cell(at, at);
    parts.push(svg("text", { x: x + size / 2, y: BOARD_SIZE + 2.5 }, "abcdefghi"[at]));
    parts.push(svg("text", { x: -2.5, y: y + size / 2 }, String(width - at)));
  }
  [...frame.cells].forEach((side, at) => {
    const [column, row] = [at % width, Math.floor(at / width)];
    const kind = stateOf(boardOf(column, row)) === "open" ? "cell" : "cell closed";
    if (side !== " ") parts.push(mark(cell(column, row), side, kind));
  });
  boards.forEach((box, place) => {
    if (["x", "o"].includes(stateOf(place))) parts.push(mark(box, stateOf(place), "won"));
  });
  const note = notes()[ply - 1];
  const played = note ? [note.move, ...refutation().slice(0, step)] : [];
  if (note) parts.push(square(cellOf(played.at(-1)), 0.5, `played ${sideAfter(note, step)}`));
  if (note?.better && !step) parts.push(square(cellOf(note.better), 0.7, "better"));
  if (frame.line) {
    const centres = frame.line.map((place) => ninth(whole, place, BOARD_SIZE / 6));
    parts.push(svg("polyline", { points: centres.map(({ x, y }) => `${x},${y}`).join(" "), class: "win" }));
  }
  byId("board").replaceChildren(...parts);
  const when = note ? `after ${[moveName(note), ...played.slice(1)].join(" ")}` : "at the start";
  byId("board").setAttribute("aria-label", `The board ${when}`);
}

/** X's chances at the start and after each move. */
function chancesOfX() {
  const ofX = (note, chances) => (note.side === "x" ? chances : 1 - chances);
  return [ofX(notes()[0], notes()[0].before), ...notes().map((note) => ofX(note, note.after))];
}

function drawChart() {
  const { width, height } = CHART;
  const xOf = (at) => (at / notes().length) * width;
  const yOf = (chances) => (1 - chances) * height;
  const chances = chancesOfX();
  const points = chances.map((value, at) => `${xOf(at)},${yOf(value)}`).join(" ");
  // An inner viewport clips the area to the half where its side is ahead.
  const half = (side, y) =>
    svg(
      "svg",
      { y, width, height: height / 2, viewBox: `0 ${y} ${width} ${height / 2}` },
      svg("polygon", { points: `0,${height / 2} ${points} ${width},${height / 2}`, class: `area ${side}` }),
    );
  const level = (value) => [
    svg("path", { d: `M0 ${yOf(value)}h${width}`, class: "grid" }),
    svg("text", { x: -21, y: yOf(value) }, percent(value)),
  ];
  const dot = (note) =>
    svg(
      "circle",
      { cx: xOf(note.ply), cy: yOf(chances[note.ply]), r: 4.5, class: note.label },
      svg("title", {}, `${moveName(note)}: ${note.label}`),
    );
  byId("chart").replaceChildren(
    ...[0, 0.5, 1].flatMap(level),
    half("x", 0),
    half("o", height / 2),
    svg("path", { d: `M${xOf(ply)} 0v${height}`, class: "cursor" }),
    svg("polyline", { points, class: "curve" }),
    ...notes().filter(isError).map(dot),
  );
}

function drawNote() {
  const note = notes()[ply - 1];
  if (!note) {
    const chances = html("p", { class: "faint" }, `X's chances: ${percent(chancesOfX()[0])}`);
    return byId("note").replaceChildren(html("h2", {}, "Start"), chances);
  }
  const line = (heading, kind, ...moves) =>
    html("div", {}, html("b", { class: kind }, heading), html("span", { class: "faint" }, ...moves));
  const replies = refutation().map((move, at) => {
    const button = html("button", { tabindex: -1, "aria-current": at + 1 === step }, move);
    button.addEventListener("click", () => show(ply, at + 1));
    return button;
  });
  const chances = `${note.side.toUpperCase()}'s chances: ${marked(note.before, note.before_proven)} → ${marked(note.after, note.after_proven)}`;
  byId("note").replaceChildren(
    html("h2", {}, `${moveName(note)} · `, html("span", { class: note.label }, note.label)),
    html("p", { class: "faint" }, chances),
    html("p", {}, note.reasons.map((reason) => reason.text).join("; ")),
    note.better ? line(`${note.better} was better: `, "best", note.pv.slice(0, 8).join(" ")) : "",
    replies.length ? line("Best reply: ", "", ...replies) : "",
  );
}

function drawMoves() {
  const rows = notes().flatMap((note) => {
    const button = html(
      "button",
      { tabindex: -1 },
      html("b", { class: note.side }, note.move),
      html("span", { class: note.label }, note.missed_win ? "missed win" : isError(note) ? note.label : ""),
      html("span", { class: "faint" }, percent(note.after)),
    );
    button.addEventListener("click", () => show(note.ply));
    const number = html("span", { class: "faint" }, `${note.number}.`);
    if (note.side === "x") return [number, button];
    return note.ply === 1 ? [number, html("span", {}), button] : [button];
  });
  byId("moves").replaceChildren(...rows);
}

function markCurrentMove() {
  const list = byId("moves");
  const buttons = list.querySelectorAll("button");
  buttons.forEach((button, at) => button.setAttribute("aria-current", at + 1 === ply));
  // Scrolling the move into view would move the whole page on a narrow screen.
  list.scrollTop = ply === 0 ? 0 : buttons[ply - 1].offsetTop - list.clientHeight / 2;
}

const nextError = () => notes().find((note) => note.ply > ply && isError(note))?.ply;
const previousError = () => notes().findLast((note) => note.ply < ply && isError(note))?.ply;

function show(wanted = ply, replies = 0) {
  ply = Math.min(notes().length, Math.max(0, wanted));
  step = replies % (refutation().length + 1);
  drawBoard();
  drawChart();
  drawNote();
  markCurrentMove();
  byId("fen").textContent = currentFrame().fen;
  byId("first").disabled = byId("back").disabled = ply === 0;
  byId("last").disabled = byId("forward").disabled = ply === notes().length;
  byId("error").disabled = nextError() === undefined;
}

function showGame(index) {
  if (!games[index]) return;
  gameIndex = byId("games").selectedIndex = index;
  const { title, ending, tallies } = games[index];
  document.title = byId("title").textContent = title;
  byId("ending").textContent = ending;
  [byId("tally-x").textContent, byId("tally-o").textContent] = tallies;
  drawMoves();
  show(0);
}

const actions = {
  first: () => show(0),
  back: () => (step ? show(ply, step - 1) : show(ply - 1)),
  forward: () => show(ply + 1),
  last: () => show(Infinity),
  error: () => show(nextError()),
};
const keys = new Map([
  ["home", actions.first],
  ["arrowleft", actions.back],
  ["arrowright", actions.forward],
  ["end", actions.last],
  ["n", actions.error],
  ["p", () => show(previousError())],
  ["r", () => show(ply, step + 1)],
  ["[", () => showGame(gameIndex - 1)],
  ["]", () => showGame(gameIndex + 1)],
]);

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const action = keys.get(event.key.toLowerCase());
  const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!action || isShortcut) return;
  event.preventDefault();
  action();
});
byId("chart").addEventListener("click", (event) => {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("chart").getScreenCTM().inverse());
  show(Math.round((x / CHART.width) * notes().length));
});
byId("games").append(...games.map((game) => html("option", {}, `${game.title} · ${game.ending}`)));
byId("games").addEventListener("change", (event) => showGame(event.target.selectedIndex));
byId("games").hidden = byId("game-keys").hidden = games.length === 1;
showGame(0);
