// A channel, 150 mm long along x. The second argument is the replicad library.
export function build({ width_mm: width, height_mm: height, wall_mm: wall }, { makeBox }) {
  const inside = makeBox([-1, wall, wall], [151, width + 1, height - wall]);
  return makeBox([0, 0, 0], [150, width, height]).cut(inside);
}
