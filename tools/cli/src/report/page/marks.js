// Symbols, lines and labels on the map. They keep their size on the screen at any zoom.
// A pin is `[x, y, z, floor]`. Each thing is drawn in a look, which has a `name`, a `colour`, a `shape` and a
// `size`. The pen notes the looks that it uses, and the key is made of those, so it lacks none.

const DARK = "#0d1117";
const ALARM = "#ff6b6b";
const LIGHT = "#f0f6fc";

class Pen {
  constructor(context, camera, floor) {
    Object.assign(this, { context, camera, floor, tips: [], labelled: [], looks: new Map() });
    context.lineJoin = context.lineCap = "round";
  }

  shows(pin) {
    return this.floor === null || pin[3] === this.floor;
  }

  /** Symbols shrink a little on a large map, where they would crowd. */
  get size() {
    return Math.max(0.55, Math.min(1.25, 0.45 + 1.8 * this.camera.scale));
  }

  list(...looks) {
    for (const look of looks) this.looks.set(look.name, look);
  }

  /** For the shapes `round`, `square`, `diamond`, `ring` and `cross`. One symbol may have a size and a colour of its own. */
  symbol(pin, look, tip, { size: radius = look.size, colour = look.colour } = {}) {
    const { shape } = look;
    this.list(look);
    if (!this.shows(pin)) return;
    const { context } = this;
    const [x, y] = this.camera.toScreen(pin);
    const [r, path] = [radius * this.size, new Path2D()];
    if (shape === "square") path.rect(x - r, y - r, 2 * r, 2 * r);
    else if (shape === "diamond") path.addPath(new Path2D(`M${x} ${y - r}l${r} ${r} ${-r} ${r} ${-r} ${-r}z`));
    else if (shape === "cross") path.addPath(new Path2D(`M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`));
    else path.arc(x, y, r, 0, 2 * Math.PI);
    const isHollow = shape === "ring" || shape === "cross";
    Object.assign(context, { strokeStyle: DARK, lineWidth: isHollow ? 4 : 2.5, fillStyle: colour });
    context.stroke(path);
    Object.assign(context, { strokeStyle: colour, lineWidth: 2 });
    if (isHollow) context.stroke(path);
    else context.fill(path);
    if (tip) this.tips.push({ x, y, radius: r, tip });
  }

  /** For the shapes `line` and `dashes`. */
  line(points, look, colour = look.colour) {
    this.list(look);
    this.stroke(points, colour, look.size, look.shape === "dashes" ? [3, 5] : []);
  }

  /** A part of something that has its look already. */
  stroke(points, colour, width, dashes = []) {
    const { context } = this;
    context.beginPath();
    for (const point of points) context.lineTo(...this.camera.toScreen(point));
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /** It is left out if it would cover an earlier one. */
  label(point, text, colour = LIGHT, rise = 0) {
    const { context } = this;
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const [x, y] = this.camera.toScreen(point).map((axis, index) => axis - index * rise);
    const half = context.measureText(text).width / 2 + 2;
    if (this.labelled.some((old) => Math.abs(old.x - x) < old.half + half && Math.abs(old.y - y) < 13)) return;
    this.labelled.push({ x, y, half });
    Object.assign(context, { strokeStyle: DARK, lineWidth: 3.5, fillStyle: colour });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  /** What the symbols under a point of the screen say, the nearest first. */
  tipsAt(x, y) {
    const gap = (tip) => Math.hypot(tip.x - x, tip.y - y) - tip.radius;
    return this.tips.filter((tip) => gap(tip) < 8).sort((a, b) => gap(a) - gap(b)).map(({ tip }) => tip);
  }
}

/** The point so far from another in a direction. */
function toward([x, y], degrees, distance) {
  const angle = (degrees * Math.PI) / 180;
  return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
}

const look = (name, shape, size, colour) => ({ name, shape, size, colour });
const outline = ([left, bottom, right, top]) => [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]];

/** What the hints file names, marks and blocks. */
class Landmarks {
  static PLACE = look("named place", "dashes", 1, "#f0f6fc60");
  static BLOCK = look("closed by a hint", "line", 1.5, `${ALARM}b0`);
  static MARK = look("marked spot", "cross", 4, "#d2a8ff");

  constructor({ places, blocks, marks }) {
    Object.assign(this, { places, blocks, marks });
  }

  static isOn(region, floor) {
    return floor === null || (region.floors[0] <= floor && floor <= region.floors[1]);
  }

  static middle({ sides: [left, bottom, right, top] }) {
    return [(left + right) / 2, (bottom + top) / 2];
  }

  /** The smallest named place at a pin. Without a height, any on the floor will do. */
  nameAt([x, y, z, floor]) {
    const size = ({ sides: [left, bottom, right, top] }) => (right - left) * (top - bottom);
    const holds = (place) => {
      const [[left, bottom, right, top], [low, high]] = [place.sides, place.heights];
      const isLevel = z === undefined ? Landmarks.isOn(place, floor) : low - 16 <= z && z <= high;
      return isLevel && left <= x && x <= right && bottom <= y && y <= top;
    };
    return this.places.filter(holds).sort((a, b) => size(a) - size(b))[0]?.name;
  }

  drawOutlines(pen) {
    const shown = (regions) => regions.filter((region) => Landmarks.isOn(region, pen.floor));
    for (const place of shown(this.places)) pen.line(outline(place.sides), Landmarks.PLACE);
    for (const block of shown(this.blocks)) {
      const corners = outline(block.sides);
      pen.line([...corners, corners[2], corners[1], corners[3]], Landmarks.BLOCK);
    }
    for (const { at, kind, yaw } of this.marks.filter((mark) => pen.shows(mark.at))) {
      if (yaw !== null) pen.stroke([at, toward(at, yaw, 18 / pen.camera.scale)], Landmarks.MARK.colour, 2);
      pen.symbol(at, Landmarks.MARK, `marked to ${kind}`);
    }
  }

  /** The highest first, since a place hides those under it. */
  drawNames(pen) {
    const shown = this.places.filter((place) => Landmarks.isOn(place, pen.floor));
    for (const place of shown.sort((a, b) => b.floors[1] - a.floors[1])) {
      pen.label(Landmarks.middle(place), place.name, "#dbe4ee");
    }
  }
}
