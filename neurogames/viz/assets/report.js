// The report's sliders.

function setUpGrowth({ networks, labels }) {
  const slider = byId("generation");
  const update = () => {
    // A large network scrolls, since its labels could not be read if it shrank to fit.
    const { width } = networks.frames[slider.valueAsNumber];
    show(byId("topology"), networks, slider.valueAsNumber, Math.max(1080, 0.7 * width), Infinity, 1.15);
    byId("generation-label").textContent = labels[slider.valueAsNumber];
  };
  slider.max = labels.length - 1;
  slider.value = slider.max;
  slider.addEventListener("input", update);
  update();
}

function setUpReplay({ game, network, lamps, framesPerSecond }) {
  const slider = byId("frame");
  const button = byId("pause");
  let timer = null;
  const update = () => {
    const index = slider.valueAsNumber;
    show(byId("game"), game, index, 460, 520, Infinity);
    paintShapes(show(byId("activity"), network, 0, 600, 560, 1.15), lamps, index);
    byId("frame-label").textContent = `frame ${index + 1} of ${game.frames.length}`;
  };
  const advance = () => {
    slider.value = (slider.valueAsNumber + 1) % game.frames.length;
    update();
  };
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, 1000 / framesPerSecond) : null;
    button.textContent = playing ? "Pause" : "Play";
  };
  slider.max = game.frames.length - 1;
  slider.value = 0;
  slider.addEventListener("input", () => {
    setPlaying(false);
    update();
  });
  button.addEventListener("click", () => setPlaying(timer === null));
  update();
  setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}

if (data.growth) setUpGrowth(data.growth);
if (data.replay) decodeBitmaps(data.replay.game).then(() => setUpReplay(data.replay));
