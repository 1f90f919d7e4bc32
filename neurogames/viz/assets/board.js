// Games with turns: the marks on the board, the list of moves, and moving by pointer or keyboard.

const COLOURS = { last: "#ff8a3d", offered: "#3fb6f0", selected: "#ffd23b", cursor: "#ffffff", rim: "#141826" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let cursor = null; // the place that the keyboard is at, once it has been used

const middleOf = ([x, y, width, height]) => [x + width / 2, y + height / 2];
const holds = ([left, top, width, height], [x, y]) => x >= left && x <= left + width && y >= top && y <= top + height;
const nearest = (items, cost) => items.reduce((best, one) => (cost(one) < cost(best) ? one : best), items[0]);

function targetUnderCursor() {
  const away = (area) => Math.hypot(...middleOf(area).map((value, axis) => value - cursor[axis]));
  return cursor && nearest(frame.turns.targets, away);
}

function paintMarks(pen, { origins, landings, targets, offered, selected }) {
  const outline = ([x, y, width, height], colour, inset, dashes = []) => {
    pen.setLineDash(dashes);
    for (const [strokeStyle, lineWidth] of [[COLOURS.rim, 0.1], [colour, 0.055]]) {
      Object.assign(pen, { strokeStyle, lineWidth });
      pen.strokeRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset);
    }
    pen.setLineDash([]);
  };
  for (const area of origins) outline(area, COLOURS.last, 0.05, [0.12, 0.1]);
  for (const area of landings) outline(area, COLOURS.last, 0.05);
  for (const area of targets.slice(0, offered)) {
    if (selected) painters.Circle(pen, ...middleOf(area), 0.17, COLOURS.offered);
    else outline(area, COLOURS.offered, 0.1);
  }
  if (selected) outline(selected, COLOURS.selected, 0.1);
  if (targetUnderCursor()) outline(targetUnderCursor(), COLOURS.cursor, 0.17, [0.1, 0.06]);
}

function showTurns({ buttons, undo, last, moves, firstMove }) {
  const button = (name, index) => make("button", name, { onclick: () => ask("move", index) });
  const hadFocus = byId("moves").contains(document.activeElement);
  byId("moves").replaceChildren(...buttons.map(button));
  if (buttons.length && (hadFocus || (cursor && frame.turns.selected === null))) byId("moves").firstChild.focus();
  else if (hadFocus) byId("game").focus({ preventScroll: true });
  Object.assign(byId("undo"), { textContent: undo ?? "Take back", disabled: !undo });
  byId("last").textContent = last?.length ? `Last move, ${last}` : "";
  const list = byId("move-list");
  list.hidden = !moves.length;
  list.start = firstMove;
  list.replaceChildren(...moves.map(([side, name]) => make("li", `${side}: ${name}`)));
  list.scrollTop = list.scrollHeight;
}

const ask = (type, index) => send({ type, index, position: frame.position });

byId("game").addEventListener("click", (event) => {
  if (!frame?.turns) return;
  const unit = frame.scene.frames[0].width / event.target.clientWidth;
  const index = frame.turns.targets.findIndex((area) => holds(area, [event.offsetX * unit, event.offsetY * unit]));
  [cursor, isStale] = [null, true];
  if (index >= 0) ask("click", index);
});

// Left and right go through the targets row by row, and up and down column by column, so that all can be reached.
function moveCursor([across, down]) {
  const { targets } = frame.turns;
  const axis = across ? 0 : 1;
  const current = targetUnderCursor();
  if (!current) return middleOf(targets[0]);
  const order = (a, b) => a[1 - axis] - b[1 - axis] || a[axis] - b[axis];
  const sorted = [...targets].sort(order);
  return middleOf(sorted.at((sorted.indexOf(current) + across + down) % sorted.length));
}

addEventListener("keydown", (event) => {
  const isOnTheBoard = [document.body, byId("game")].includes(event.target);
  if (!frame?.turns || setup.seat === null || !isOnTheBoard || event.ctrlKey || event.metaKey) return;
  const { targets, undo } = frame.turns;
  if (event.key in ARROWS && targets.length) cursor = moveCursor(ARROWS[event.key]);
  else if (["Enter", " "].includes(event.key) && targetUnderCursor()) ask("click", targets.indexOf(targetUnderCursor()));
  else if (event.key === "Backspace" && undo) send({ type: "undo" });
  else return;
  event.preventDefault();
  isStale = true;
});
