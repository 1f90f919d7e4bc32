// What the shapes of a picture say under the pointer, or under a finger.

const NEAR_PIXELS = 5;
const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });
document.body.append(tip);

function distanceToSegment([x, y], [fromX, fromY], [toX, toY]) {
  const [across, down] = [toX - fromX, toY - fromY];
  const along = ((x - fromX) * across + (y - fromY) * down) / (across * across + down * down || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x - fromX - share * across, y - fromY - share * down);
}

const distances = {
  Circle: ([x, y], centreX, centreY, radius) => Math.hypot(x - centreX, y - centreY) - radius,
  Rect: ([x, y], left, top, width, height) => Math.max(left - x, x - left - width, top - y, y - top - height),
  Line: (point, points) => Math.min(...points.slice(1).map((end, i) => distanceToSegment(point, points[i], end))),
  Polygon: (point, points) => distances.Line(point, points),
};

// Returns the place in the frame, and the text, of the noted shape that is nearest to a pointer's event.
function noteAt(event, series, index) {
  const frame = series.frames[index];
  const unit = frame.width / event.target.clientWidth;
  const point = [event.offsetX * unit, event.offsetY * unit];
  let [nearest, least] = [null, NEAR_PIXELS * unit];
  for (const note of frame.notes ?? []) {
    const [kind, ...fields] = series.shapes[frame.shapes[note[0]]];
    const distance = Math.max(distances[kind](point, ...fields), 0); // Of shapes that hold the point, the topmost wins.
    if (distance <= least) [nearest, least] = [note, distance];
  }
  return nearest;
}

// `shown` returns the series and the index of the frame that the canvas shows at that moment.
function explain(canvas, shown) {
  for (const type of ["pointermove", "pointerdown"]) {
    canvas.addEventListener(type, (event) => {
      const note = noteAt(event, ...shown());
      tip.hidden = !note;
      tip.textContent = note?.[1] ?? "";
      tip.style.left = `${Math.max(Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20), 0)}px`;
      tip.style.top = `${event.clientY + 18}px`;
    });
  }
  canvas.addEventListener("pointerleave", (event) => (tip.hidden ||= event.pointerType === "mouse"));
}
addEventListener("scroll", () => (tip.hidden = true), true);
