"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

const painters = {
  Rect(pen, x, y, width, height, colour) {
    pen.fillStyle = colour;
    pen.fillRect(x, y, width, height);
  },
  Circle(pen, x, y, radius, colour) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  },
  Polygon(pen, points, colour) {
    pen.fillStyle = colour;
    trace(pen, points);
    pen.fill();
  },
  Line(pen, points, width, colour) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    trace(pen, points);
    pen.stroke();
  },
  Text(pen, x, y, text, size, colour, anchor) {
    // Browsers round small font sizes, and a game's unit can be a whole cell.
    pen.save();
    pen.translate(x, y);
    pen.scale(size / 20, size / 20);
    pen.font = `20px ${data.font}`;
    pen.fillStyle = colour;
    pen.textAlign = anchor === "middle" ? "center" : anchor;
    pen.textBaseline = "middle";
    pen.fillText(text, 0, 0);
    pen.restore();
  },
};

function paintShapes(pen, series, index) {
  for (const number of series.frames[index].shapes) {
    const [kind, ...fields] = series.shapes[number];
    painters[kind](pen, ...fields);
  }
}

// Draws one frame of a series as large as fits, and returns the pen for drawing over it.
function show(canvas, series, index, maxWidth, maxHeight, maxScale) {
  const frame = series.frames[index];
  const scale = Math.min(maxWidth / frame.width, maxHeight / frame.height, maxScale);
  const density = Math.max(window.devicePixelRatio, 2);
  canvas.style.width = `${Math.round(frame.width * scale)}px`;
  canvas.width = Math.round(frame.width * scale * density);
  canvas.height = Math.round(frame.height * scale * density);
  const pen = canvas.getContext("2d");
  pen.scale(scale * density, scale * density);
  painters.Rect(pen, 0, 0, frame.width, frame.height, frame.background);
  paintShapes(pen, series, index);
  return pen;
}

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
if (data.replay) setUpReplay(data.replay);
