// The play page. It knows no game: the server sends scenes, legal moves and keys.

const KEY_NAMES = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down", " ": "space" };
const KEY_LABELS = { left: "\u2190", right: "\u2192", up: "\u2191", down: "\u2193" };
const SMOOTH_SECONDS = 1 / 25;
const LONGEST_GLIDE = 0.08; // of the scene's width; a longer way is a jump

const socket = new WebSocket(`ws://${location.host}/socket`);
const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
let setup = null;
let frame = null;
let glide = null; // the scene before this one, when this one came, and how long the change takes
let isStale = false;
let clicked = [];
let held = [];
let networkPen = null;

function make(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

// Drawing.

// Things that move are drawn last, so two scenes' shapes are paired from the end.
function between(before, after, share) {
  const [from, to] = [before, after].map(({ shapes, frames }) => frames[0].shapes.map((number) => shapes[number]));
  const reach = LONGEST_GLIDE * after.frames[0].width;
  const mix = (a, b) => (Array.isArray(b) ? b.map((item, i) => mix(a[i], item)) : a === b ? b : a + (b - a) * share);
  const isNear = (a, b) =>
    Array.isArray(b)
      ? Array.isArray(a) && a.length === b.length && b.every((item, i) => isNear(a[i], item))
      : a === b || Math.abs(a - b) < reach;
  const stayed = new Set(from.map(String));
  const shapes = to.map((shape, index) => {
    const old = from[index + from.length - to.length];
    const isLoose = typeof shape[1] === "number" ? !["Text", "Bitmap"].includes(shape[0]) : shape[1].length <= 32;
    return old && isLoose && !stayed.has(String(shape)) && isNear(old, shape) ? mix(old, shape) : shape;
  });
  return { shapes, frames: [{ ...after.frames[0], shapes: shapes.map((_, index) => index) }] };
}

function paint(now) {
  requestAnimationFrame(paint);
  if (!isStale) return;
  const share = glide ? Math.min(Math.max(now - glide.since, 0) / glide.milliseconds, 1) : 1;
  isStale = share < 1;
  const scene = share < 1 ? between(glide.from, frame.scene, share) : frame.scene;
  const pen = show(byId("game"), scene, 0, 620, Math.max(innerHeight - 230, 300), Infinity, setup.hasTurns ? 2 : 1);
  const outline = ([x, y], colour) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: 0.06 });
    pen.strokeRect(x - 0.44, y - 0.44, 0.88, 0.88);
  };
  for (const place of clicked) outline(place, "#ffd23b");
  const next = continuing(clicked).map(({ path }) => path[clicked.length]);
  if (clicked.length || frame.choices.some(({ path }) => path.length > 1)) {
    for (const place of next.filter(Boolean)) outline(place, "#3fb6f0");
  }
}

function showFrame(next) {
  const isSlow = !setup.hasTurns && frame?.secondsToNext > SMOOTH_SECONDS && next.position !== frame.position;
  glide = isSlow ? { from: frame.scene, since: performance.now(), milliseconds: 1000 * frame.secondsToNext } : null;
  if (next.position !== frame?.position) clicked = [];
  frame = next;
  isStale = true;
  frame.lamps.forEach((colour, index) => painters.Circle(networkPen, ...setup.lamps[index], colour));
  byId("status").textContent = frame.status + (frame.isOver ? " Enter starts a new game." : "");
  byId("pause").textContent = frame.isPaused ? "Go on" : "Pause";
  byId("game").dataset.position = frame.position;
  const { sides, wins, draws } = frame.tally ?? {};
  byId("tally").textContent = sides ? `${sides[0]} ${wins[0]} : ${wins[1]} ${sides[1]}, ${draws} drawn` : "";
  showButtons();
}

function slider([name, value]) {
  const input = make("input", "", { type: "range", name, min: -1, max: 1, step: 0.05, value });
  const shown = make("output", value.toFixed(2));
  input.addEventListener("input", () => {
    shown.textContent = input.valueAsNumber.toFixed(2);
    send({ type: "slider", name, value: input.valueAsNumber });
  });
  const label = make("label", "");
  label.append(make("span", name.replaceAll("_", " ")), input, shown);
  return label;
}

function showSetup(next) {
  setup = next;
  frame = null;
  const seats = [...setup.sides.map((side, seat) => make("option", side, { value: seat })), make("option", "watch")];
  byId("seat").replaceChildren(...seats);
  byId("seat").value = setup.seat ?? "watch";
  byId("speed").replaceChildren(...setup.speeds.map((speed) => make("option", `\u00d7${speed}`, { value: speed })));
  byId("speed").value = setup.speed;
  byId("pace").hidden = byId("pause").hidden = setup.hasTurns && setup.seat !== null;
  const keysOf = (action) => setup.keys.filter((key) => key[1] === action).map(([key]) => KEY_LABELS[key] ?? key);
  const actions = [...new Set(setup.keys.map((key) => key[1]))];
  const help = (action) => [...keysOf(action).map((key) => make("kbd", key)), make("span", action)];
  byId("keys").replaceChildren(...actions.flatMap(help));
  byId("seating").hidden = byId("new").hidden = !setup.sides.length;
  byId("sliders").replaceChildren(...Object.entries(setup.sliders ?? {}).map(slider));
  byId("network").hidden = !setup.network;
  const room = Math.min(Math.max(byId("network").parentNode.clientWidth - 660, 420), 620); // beside the widest game
  networkPen = setup.network && show(byId("network"), setup.network, 0, room, Math.max(innerHeight - 190, 560), 1, 1.5);
}

// Moves.

const isAt = (a, b) => Math.abs(a[0] - b[0]) < 0.5 && Math.abs(a[1] - b[1]) < 0.5;

function continuing(places) {
  const follows = ({ path }) => path.length >= places.length && places.every((place, i) => isAt(place, path[i]));
  return frame.choices.filter(follows);
}

function move(choice) {
  send({ type: "move", index: frame.choices.indexOf(choice), position: frame.position });
}

// Buttons are for moves that have no squares, and for those that share theirs, as promotions do.
function showButtons() {
  const complete = continuing(clicked).filter(({ path }) => path.length === clicked.length);
  byId("moves").replaceChildren(...complete.map((one) => make("button", one.name, { onclick: () => move(one) })));
}

byId("game").addEventListener("click", (event) => {
  if (!frame) return;
  const unit = frame.scene.frames[0].width / event.target.clientWidth;
  const place = [event.offsetX * unit, event.offsetY * unit];
  const places = [[...clicked, place], [place]].find((tried) => continuing(tried).length) ?? [];
  const open = continuing(places);
  clicked = places.length ? open[0].path.slice(0, places.length) : [];
  isStale = true;
  if (clicked.length && open.length === 1 && open[0].path.length === clicked.length) move(open[0]);
  else showButtons();
});

// Keys and controls.

function hold(keys) {
  if (String(keys) === String(held)) return;
  held = keys;
  send({ type: "keys", held });
}

for (const type of ["keydown", "keyup"]) {
  addEventListener(type, (event) => {
    const name = KEY_NAMES[event.key] ?? event.key.toLowerCase();
    if (type === "keydown" && name === "enter" && frame?.isOver && event.target === document.body) send({ type: "new" });
    if (event.ctrlKey || event.metaKey || !setup?.keys.some(([key]) => key === name)) return;
    event.preventDefault();
    if (!event.repeat) hold([...held.filter((key) => key !== name), ...(type === "keydown" ? [name] : [])]);
  });
}
addEventListener("blur", () => hold([]));
addEventListener("resize", () => (isStale = frame !== null));

function control(id, type, message) {
  byId(id).addEventListener(type, ({ target }) => {
    send(message(target.value));
    target.blur();
  });
}
control("new", "click", () => ({ type: "new" }));
control("pause", "click", () => ({ type: "pause", on: !frame?.isPaused }));
control("speed", "change", (value) => ({ type: "speed", speed: Number(value) }));
control("seat", "change", (value) => {
  byId("status").textContent = "Getting ready.";
  held = [];
  return { type: "seat", seat: value === "watch" ? null : Number(value) };
});

let shown = Promise.resolve(); // Messages take effect in their order, however long their bitmaps take to decode.
socket.addEventListener("message", (event) => {
  const message = JSON.parse(event.data);
  shown = shown.then(async () => {
    if (message.frame) await decodeBitmaps(message.frame.scene);
    if (message.setup) showSetup(message.setup);
    if (message.frame) showFrame(message.frame);
  });
});
socket.addEventListener("close", ({ reason }) => {
  shown.then(() => (byId("status").textContent = reason || "The command has ended."));
});
requestAnimationFrame(paint);
