// Frames between the steps of a slow real-time game.

const LONGEST_GLIDE = 0.08; // of the scene's width; a longer way is a jump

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
