// Which part of the map the canvas shows, and how the mouse, fingers and keys change that.

class Camera {
  /** `listener` hears of each `moved()`, of a `pointed(x, y)` on the canvas, and of a `tapped(x, y)`. */
  constructor(canvas, frame, listener) {
    Object.assign(this, { canvas, frame, listener, isFitted: true, pointers: new Map() });
    this.measure();
    new ResizeObserver(() => {
      this.measure();
      listener.moved();
    }).observe(canvas);
    this.heedPointers();
    this.heedKeys();
  }

  measure() {
    const TOOLS = 44;
    const [left, bottom, right, top] = this.frame;
    this.width = Math.max(1, this.canvas.clientWidth);
    this.height = Math.max(2 * TOOLS, this.canvas.clientHeight);
    this.fitting = Math.min(this.width / (right - left), (this.height - TOOLS) / (top - bottom));
    if (this.isFitted) {
      this.scale = this.fitting;
      [this.x, this.y] = [(left + right) / 2, (bottom + top + TOOLS / 2 / this.scale) / 2];
    }
  }

  toScreen([x, y]) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  toMap(x, y) {
    return [this.x + (x - this.width / 2) / this.scale, this.y - (y - this.height / 2) / this.scale];
  }

  /** Runs `draw` with the context in the map's units. */
  inMapUnits(context, draw) {
    context.save();
    context.transform(this.scale, 0, 0, -this.scale, ...this.toScreen([0, 0]));
    draw();
    context.restore();
  }

  fit() {
    this.isFitted = true;
    this.measure();
    this.listener.moved();
  }

  /** The middle stays within the frame, so the map cannot be lost. */
  lookAt([x, y], scale = this.scale) {
    const [left, bottom, right, top] = this.frame;
    this.x = Math.max(left, Math.min(right, x));
    this.y = Math.max(bottom, Math.min(top, y));
    Object.assign(this, { scale, isFitted: false });
    this.listener.moved();
  }

  /** The middle, and the units across the shorter side, so that any screen shows as much. `null` while it is fitted. */
  get spot() {
    return this.isFitted ? null : [this.x, this.y, Math.min(this.width, this.height) / this.scale].map(Math.round);
  }

  set spot(numbers) {
    const [x, y, span] = numbers ?? [];
    if ([x, y, span].every(Number.isFinite) && span > 0) this.lookAt([x, y], this.bounded(Math.min(this.width, this.height) / span));
    else this.fit();
  }

  bounded(scale) {
    return Math.max(this.fitting / 2, Math.min(Math.max(4, this.fitting), scale));
  }

  pan(right, down) {
    this.lookAt([this.x - right / this.scale, this.y + down / this.scale]);
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = this.bounded(this.scale * factor);
    const [fixed, kept] = [this.toMap(x, y), this.scale / scale];
    this.lookAt([this.x, this.y].map((axis, index) => fixed[index] + (axis - fixed[index]) * kept), scale);
  }

  heedPointers() {
    const { canvas, pointers, listener } = this;
    const SLOP = 6;
    let travelled = 0;
    const grip = () => {
      const [one, other = one] = pointers.values();
      const spread = Math.hypot(one[0] - other[0], one[1] - other[1]);
      return { x: (one[0] + other[0]) / 2, y: (one[1] + other[1]) / 2, spread };
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      travelled = pointers.size ? Infinity : 0;
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    };
    canvas.onpointermove = (event) => {
      if (!pointers.has(event.pointerId)) return listener.pointed(event.offsetX, event.offsetY);
      const before = grip();
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      const after = grip();
      travelled += Math.hypot(after.x - before.x, after.y - before.y);
      this.pan(after.x - before.x, after.y - before.y);
      if (before.spread > 0) this.zoom(after.spread / before.spread, after.x, after.y);
    };
    canvas.onpointerup = (event) => {
      if (pointers.delete(event.pointerId) && travelled < SLOP) listener.tapped(event.offsetX, event.offsetY);
    };
    canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    const onWheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  heedKeys() {
    const STEP = 60;
    onKeys(this.canvas, {
      ArrowLeft: () => this.pan(STEP, 0),
      ArrowRight: () => this.pan(-STEP, 0),
      ArrowUp: () => this.pan(0, STEP),
      ArrowDown: () => this.pan(0, -STEP),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      0: () => this.fit(),
    });
  }
}

/** The browser keeps its own shortcuts. */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
