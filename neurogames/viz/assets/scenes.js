"use strict";
// Paints scenes on a canvas, for the report and the play page.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

const LEAST_LEGIBLE_SCALE = innerWidth > 700 ? 0.85 : 0.72; // A phone is held closer.

function make(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

// A bitmap can be painted only once it is decoded, which a browser does in its own time.
function decodeBitmaps(series) {
  const bitmaps = series.shapes.filter(([kind]) => kind === "Bitmap");
  return Promise.all(
    bitmaps.map((shape) => {
      shape[5] = Object.assign(new Image(), { src: shape[5] });
      return new Promise((resolve) => (shape[5].onload = shape[5].onerror = resolve));
    }),
  );
}

const painters = {
  Bitmap(pen, x, y, width, height, image) {
    pen.imageSmoothingEnabled = image.width > (width * pen.getTransform().a) / 4;
    pen.drawImage(image, x, y, width, height);
  },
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
    // A hairline closes the seam between polygons that share an edge.
    pen.closePath();
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1 / pen.getTransform().a });
    pen.stroke();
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
function show(canvas, series, index, maxWidth, maxHeight, maxScale, leastDensity = 2) {
  const frame = series.frames[index];
  const scale = Math.min(maxWidth / frame.width, maxHeight / frame.height, maxScale);
  const density = Math.max(window.devicePixelRatio, leastDensity);
  canvas.style.width = `${Math.round(frame.width * scale)}px`;
  const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * scale * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(scale * density, 0, 0, scale * density, 0, 0);
  painters.Rect(pen, 0, 0, frame.width, frame.height, frame.background);
  paintShapes(pen, series, index);
  return pen;
}

// Draws a picture with labels. If they could not be read at the width that there is, it scrolls, and says so.
function showLegibly(canvas, series, index, maxWidth, maxScale, leastDensity = 2) {
  const box = canvas.parentNode;
  const room = Math.min(maxWidth, box.closest("section").clientWidth - 26);
  const width = Math.max(room, LEAST_LEGIBLE_SCALE * series.frames[index].width);
  if (!box.previousElementSibling?.matches(".hint")) box.before(make("p", "Scroll sideways to see it all.", { className: "hint" }));
  box.style.maxWidth = `${room}px`;
  box.previousElementSibling.style.display = width > room ? "block" : "none";
  return show(canvas, series, index, width, Infinity, maxScale, leastDensity);
}
