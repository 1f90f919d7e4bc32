// The play page. It knows no game: the server sends scenes, places to click and keys.

const KEY_NAMES = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down", " ": "space" };
const KEY_LABELS = { left: "\u2190", right: "\u2192", up: "\u2191", down: "\u2193" };
const BOARD_KEYS = [[["left", "right", "up", "down"], "choose"], [["Enter"], "click"], [["Backspace"], "undo"]];
const SMOOTH_SECONDS = 1 / 25;

const socket = new WebSocket(`ws://${location.host}/socket`);
const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
let setup = null;
let frame = null;
let glide = null; // the scene before this one, when this one came, and how long the change takes
let isStale = false;
let held = [];
let networkPen = null;

// Drawing.

function paint(now) {
  requestAnimationFrame(paint);
  if (!isStale || !frame) return;
  const share = glide ? Math.min(Math.max(now - glide.since, 0) / glide.milliseconds, 1) : 1;
  isStale = share < 1;
  const scene = share < 1 ? between(glide.from, frame.scene, share) : frame.scene;
  const pen = show(byId("game"), scene, 0, 620, Math.max(innerHeight - 250, 400), Infinity, setup.hasTurns ? 2 : 1);
  if (frame.turns) paintMarks(pen, frame.turns);
}

function showFrame(next) {
  const isSlow = !setup.hasTurns && frame?.secondsToNext > SMOOTH_SECONDS && next.position !== frame.position;
  glide = isSlow ? { from: frame.scene, since: performance.now(), milliseconds: 1000 * frame.secondsToNext } : null;
  if (frame?.isOver && !next.isOver && held.length) send({ type: "keys", held });
  frame = next;
  isStale = true;
  frame.lamps.forEach((colour, index) => painters.Circle(networkPen, ...setup.lamps[index], colour));
  byId("briefing").textContent = frame.briefing;
  byId("status").textContent = frame.status + (frame.isOver ? " Enter starts a new game." : "");
  byId("pause").textContent = frame.isPaused ? "Go on" : "Pause";
  byId("game").dataset.position = frame.position;
  const { sides, wins, draws } = frame.tally ?? {};
  byId("tally").textContent = sides ? `${sides[0]} ${wins[0]} : ${wins[1]} ${sides[1]}, ${draws} drawn` : "";
  if (frame.turns) showTurns(frame.turns);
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

// On a screen without a keyboard, the keys of a real-time game can be held with a finger.
function keyCap(key) {
  const cap = make("kbd", KEY_LABELS[key] ?? key);
  if (setup.hasTurns) return cap;
  cap.onpointerdown = () => hold([...held, key]);
  cap.onpointerup = cap.onpointerleave = () => hold(held.filter((other) => other !== key));
  return cap;
}

function showKeys() {
  const keysOf = (action) => setup.keys.filter((key) => key[1] === action).map(([key]) => key);
  const ofTheGame = [...new Set(setup.keys.map((key) => key[1]))].map((action) => [keysOf(action), action]);
  const help = ([keys, action]) => {
    const entry = make("span", "");
    entry.append(...keys.map(keyCap), action.replaceAll("_", " "));
    return entry;
  };
  byId("keys").replaceChildren(...(setup.hasTurns && setup.seat !== null ? BOARD_KEYS : ofTheGame).map(help));
  byId("keys").className = setup.hasTurns ? "" : "holdable";
}

function showSetup(next) {
  [setup, frame, cursor, held] = [next, null, null, []];
  if (setup.title) document.title = document.querySelector("h1").textContent = setup.title;
  showGallery(setup.gallery);
  if (setup.gallery) return;
  const seats = [...setup.sides.map((side, seat) => make("option", side, { value: seat })), make("option", "watch")];
  byId("seat").replaceChildren(...seats);
  byId("seat").value = setup.seat ?? "watch";
  byId("speed").replaceChildren(...setup.speeds.map((speed) => make("option", `\u00d7${speed}`, { value: speed })));
  byId("speed").value = setup.speed;
  const isOnMove = setup.hasTurns && setup.seat !== null;
  byId("pace").hidden = byId("pause").hidden = isOnMove;
  byId("undo").hidden = !isOnMove;
  byId("game").tabIndex = isOnMove ? 0 : -1;
  byId("record").hidden = !setup.hasTurns;
  byId("to-gallery").hidden = !setup.hasGallery;
  byId("seating").hidden = byId("new").hidden = !setup.sides.length;
  byId("moves").replaceChildren();
  showKeys();
  byId("sliders").replaceChildren(...Object.entries(setup.sliders ?? {}).map(slider));
  byId("network").hidden = !setup.network;
  const room = Math.min(byId("table").clientWidth > 1100 ? byId("table").clientWidth - 700 : Infinity, 620);
  networkPen = setup.network && showLegibly(byId("network"), setup.network, 0, room, 1, 1.5);
}

// Keys and controls.

function hold(keys) {
  if (String(keys) === String(held)) return;
  held = keys;
  send({ type: "keys", held });
}

for (const type of ["keydown", "keyup"]) {
  addEventListener(type, (event) => {
    const name = KEY_NAMES[event.key] ?? event.key.toLowerCase();
    const isOnTheGame = [document.body, byId("game")].includes(event.target);
    if (type === "keydown" && name === "enter" && frame?.isOver && isOnTheGame) send({ type: "new" });
    if (event.ctrlKey || event.metaKey || !setup?.keys?.some(([key]) => key === name)) return;
    event.preventDefault();
    if (!event.repeat) hold([...held.filter((key) => key !== name), ...(type === "keydown" ? [name] : [])]);
  });
}
addEventListener("blur", () => hold([]));
addEventListener("resize", () => (isStale = true));

function control(id, type, message) {
  byId(id).addEventListener(type, ({ target }) => {
    send(message(target.value));
    target.blur();
  });
}
control("new", "click", () => ({ type: "new" }));
control("undo", "click", () => ({ type: "undo" }));
control("to-gallery", "click", () => ({ type: "gallery" }));
control("pause", "click", () => ({ type: "pause", on: !frame?.isPaused }));
control("speed", "change", (value) => ({ type: "speed", speed: Number(value) }));
control("seat", "change", (value) => {
  byId("status").textContent = "Getting ready.";
  return { type: "seat", seat: value === "watch" ? null : Number(value) };
});
explain(byId("network"), () => [setup.network, 0]);

function showEnd(reason) {
  Object.assign(byId("ended"), { textContent: reason || "The command has ended.", hidden: false });
  byId("status").textContent = "";
  byId("table").inert = byId("gallery").inert = true;
  for (const control of document.querySelectorAll("button, select, input")) control.disabled = true;
}

let shown = Promise.resolve(); // Messages take effect in their order, however long their bitmaps take to decode.
socket.addEventListener("message", (event) => {
  const message = JSON.parse(event.data);
  shown = shown.then(async () => {
    if (message.frame) await decodeBitmaps(message.frame.scene);
    if (message.setup) showSetup(message.setup);
    if (message.frame) showFrame(message.frame);
  });
});
socket.addEventListener("close", ({ reason }) => shown.then(() => showEnd(reason)));
requestAnimationFrame(paint);
