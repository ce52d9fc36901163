// Draws the floors: lighter with height, and in colour where the ground is special.

const HEIGHT_SHADES = [[50, 62, 80], [88, 104, 125], [142, 158, 176]];
/** Under heat or lines, which should stand out. */
const QUIET_SHADES = [[42, 51, 65], [82, 95, 112]];
const GROUND_COLOURS = {
  harm: "#a8453d",
  unreachable: "#3d2a3c",
  "no way back": "#96612a",
  ladder: "#e0c088",
  "on a mover": "#b39445",
  "in a mover's way": "#77784a",
  water: "#2b6399",
  crouch: "#6f5c9e",
};
const GROUND_NAMES = { unreachable: "unreachable ground", harm: "harmful ground", crouch: "too low to stand" };

class Ground {
  constructor({ areas, floors }) {
    const LEVELS = 20;
    const played = areas.filter((area) => area[2] !== "unreachable");
    const heights = [...new Set(played.map((area) => area[1]))].sort((a, b) => a - b);
    const ranks = new Map(heights.map((height, rank) => [height, rank / Math.max(1, heights.length - 1)]));
    this.heights = [heights[0] ?? 0, heights.at(-1) ?? 0];
    this.kinds = [...new Set(areas.map((area) => area[2]))].filter((kind) => kind in GROUND_COLOURS);
    this.floors = floors.map(() => ({ outline: new Path2D(), unreachable: new Path2D(), coats: new Map() }));
    // Areas come from the lowest. Those of one colour make one path, which is far quicker to draw.
    for (const [floor, height, kind, corners] of areas) {
      const { outline, unreachable, coats } = this.floors[floor];
      if (kind === "unreachable") {
        Ground.trace(unreachable, corners);
        continue;
      }
      const shade = Math.round(ranks.get(height) * LEVELS) / LEVELS;
      const key = `${kind} ${shade}`;
      if (!coats.has(key)) coats.set(key, { kind, shade, path: new Path2D() });
      Ground.trace(coats.get(key).path, corners);
      Ground.trace(outline, corners);
    }
  }

  static trace(path, corners) {
    path.moveTo(corners[0], corners[1]);
    for (let index = 2; index < corners.length; index += 2) path.lineTo(corners[index], corners[index + 1]);
    path.lineTo(corners[0], corners[1]);
  }

  /** Of one floor, or of all for `null`. */
  shown(floor) {
    return floor === null ? this.floors : [this.floors[floor]];
  }

  outline(floor) {
    const path = new Path2D();
    for (const { outline } of this.shown(floor)) path.addPath(outline);
    return path;
  }

  /** `tinted` lists the kinds of ground that keep their colours. */
  draw(context, camera, floor, { tinted, shades }) {
    const paint = (path, colour, pixels) => {
      context.fillStyle = context.strokeStyle = colour;
      context.lineWidth = pixels / camera.scale;
      context.fill(path);
      context.stroke(path);
    };
    camera.inMapUnits(context, () => {
      context.lineJoin = "round";
      if (floor !== null) paint(this.outline(null), "#171d27", 1);
      for (const { unreachable } of tinted.includes("unreachable") ? this.shown(floor) : []) {
        paint(unreachable, GROUND_COLOURS.unreachable, 1);
      }
      for (const { outline, coats } of this.shown(floor)) {
        paint(outline, "#0d1117", 4);
        for (const { kind, shade, path } of coats.values()) {
          const isTinted = tinted.includes(kind);
          const colour = isTinted ? GROUND_COLOURS[kind] : css(along(shades, shade));
          paint(path, colour, isTinted && kind === "ladder" ? 4 : 1.2);
        }
      }
    });
  }

  looks(tinted) {
    return this.kinds
      .filter((kind) => tinted.includes(kind))
      .map((kind) => ({ name: GROUND_NAMES[kind] ?? kind, colour: GROUND_COLOURS[kind], shape: "square" }));
  }
}
