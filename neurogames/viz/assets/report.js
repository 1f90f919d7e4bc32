// The report's replays, its map of players, and its slider of generations.

function setUpGrowth({ networks, labels }) {
  const slider = byId("generation");
  const update = () => {
    showLegibly(byId("topology"), networks, slider.valueAsNumber, 1080, 1.15);
    byId("generation-label").textContent = labels[slider.valueAsNumber];
  };
  slider.max = labels.length - 1;
  slider.value = slider.max;
  slider.addEventListener("input", update);
  explain(byId("topology"), () => [networks, slider.valueAsNumber]);
  update();
}

// Shows one of several replays in the elements whose ids start with `prefix`. Returns the function that picks one.
function setUpReplays(prefix, replays) {
  const [slider, button, activity] = ["frame", "pause", "activity"].map((id) => byId(prefix + id));
  let replay = null;
  let timer = null;
  const update = () => {
    const { game, network, lamps } = replay;
    const index = slider.valueAsNumber;
    show(byId(`${prefix}game`), game, index, 460, 520, Infinity);
    paintShapes(showLegibly(activity, network, 0, 580, 1.15), lamps, index);
    byId(`${prefix}frame-label`).textContent = `frame ${index + 1} of ${game.frames.length}`;
  };
  const advance = () => {
    slider.value = (slider.valueAsNumber + 1) % replay.game.frames.length;
    update();
  };
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, 1000 / replay.framesPerSecond) : null;
    button.textContent = playing ? "Pause" : "Play";
  };
  const pick = (number) => {
    replay = replays[number];
    choices.forEach((choice, other) => (choice.ariaPressed = other === number));
    byId(`${prefix}caption`).textContent = replay.caption;
    Object.assign(slider, { max: replay.game.frames.length - 1, value: 0 });
    update();
    setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  };
  const choices = replays.map(({ label }, number) => make("button", label, { onclick: () => pick(number) }));
  byId(`${prefix}choices`).replaceChildren(...(choices.length > 1 ? choices : []));
  slider.addEventListener("input", () => {
    setPlaying(false);
    update();
  });
  button.addEventListener("click", () => setPlaying(timer === null));
  explain(activity, () => [replay.network, 0]);
  pick(0);
  return pick;
}

// `marked` has the place in the picture of the mark of each player that has a replay.
function setUpCast({ picture, marked, replays }) {
  const canvas = byId("cast");
  const pick = replays.length ? setUpReplays("cast-", replays) : null;
  const markAt = (event) => marked.indexOf(noteAt(event, picture, 0)?.[0]);
  showLegibly(canvas, picture, 0, 1080, 1.15);
  explain(canvas, () => [picture, 0]);
  canvas.addEventListener("pointermove", (event) => (canvas.style.cursor = markAt(event) < 0 ? "" : "pointer"));
  canvas.addEventListener("click", (event) => {
    if (!pick || markAt(event) < 0) return;
    pick(markAt(event));
    byId("cast-game").scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}

const decoded = (replays) => Promise.all(replays.map(({ game }) => decodeBitmaps(game)));
if (data.growth) setUpGrowth(data.growth);
if (data.replays) decoded(data.replays).then(() => setUpReplays("", data.replays));
if (data.cast) decoded(data.cast.replays).then(() => setUpCast(data.cast));
