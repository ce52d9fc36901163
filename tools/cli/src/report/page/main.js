// Unpacks the content, and ties the views, the floors and the canvas together.

class Page {
  constructor(content) {
    const { plan, replay } = content;
    Object.assign(this, { content, floor: null, ground: new Ground(plan), landmarks: new Landmarks(plan) });
    Object.assign(this, { address: new Address(this), findings: new Findings(this), key: make("ul", { className: "keys" }) });
    // What stands still is drawn here, so a replay only has to copy it.
    this.backdrop = make("canvas");
    this.camera = new Camera(byId("canvas"), plan.frame, this);
    this.views = [
      ...(replay?.bots.length ? [new Replay(this, replay)] : []),
      layoutView(this),
      ...heatViews(this),
      linesView(this),
      exposureView(this),
      spawnsView(this),
      itemsView(this),
      troubleView(this),
    ];
    this.introduce();
    this.wire();
    this.address.follow();
  }

  introduce() {
    const { map, history, sites } = this.content;
    document.title = `${map} – RACC report`;
    byId("map").textContent = map;
    byId("summary").textContent = [
      counted(sites.spawns.length, "spawn"),
      counted(sites.pickups.length, "pickup"),
      ...(history ? [`${duration(history.seconds)} of play`, counted(history.deaths.total, "death")] : ["no atlas"]),
    ].join(" · ");
  }

  wire() {
    const { address, camera, content: { plan: { floors } } } = this;
    const tab = (view) => make("button", { value: view.id, onclick: () => address.visit(() => this.showView(view)) }, view.title);
    byId("views").append(...this.views.map(tab));
    const options = floors.map((heights, floor) => new Option(`Floor ${floor + 1}: ${heights.toLowerCase()}`, floor));
    byId("floor").append(new Option("All floors", ""), ...(floors.length > 1 ? options.reverse() : []));
    byId("floor").onchange = ({ target: { value } }) => address.visit(() => this.showFloor(value === "" ? null : Number(value)));
    byId("zoom-in").onclick = () => camera.zoom(1.5);
    byId("zoom-out").onclick = () => camera.zoom(1 / 1.5);
    byId("fit").onclick = () => camera.fit();
    byId("canvas").onpointerleave = ({ pointerType }) => pointerType === "mouse" && (byId("tip").hidden = true);
    // Going up past the top floor shows them all.
    const climb = (by) => () => address.visit(() => this.showFloor(Math.max(0, (this.floor ?? floors.length) + by)));
    onKeys(byId("canvas"), { PageUp: climb(1), PageDown: climb(-1) });
  }

  state() {
    const { view, floor, findings, camera } = this;
    return { view: view.id, floor: floor === null ? null : floor + 1, ...view.state?.(), pick: findings.key, at: camera.spot };
  }

  /** What the address does not have, or has wrong, is as on a first visit. */
  restore(asked) {
    const view = this.views.find((view) => view.id === asked.get("view")) ?? this.views[0];
    view.restore?.(asked);
    this.showView(view);
    this.showFloor(Number.parseInt(asked.get("floor"), 10) - 1);
    this.findings.pick(asked.get("pick"));
    this.camera.spot = asked.get("at")?.split(",").map(Number);
  }

  showView(view) {
    this.view?.leave?.();
    this.view = view;
    press(byId("views"), this.views.indexOf(view));
    byId("transport").hidden = !view.animate;
    this.findings.clear();
    byId("panel").replaceChildren(this.findings.card, ...view.panel());
    byId("panel").scrollTop = 0;
    this.camera.measure();
    view.enter?.();
    this.moved();
  }

  /** The panel is made anew, and the control that was used keeps the focus. */
  showWeapon(weapon) {
    const controls = () => [...byId("panel").querySelectorAll("select, table button")];
    const focused = controls().indexOf(document.activeElement);
    this.address.visit(() => {
      this.weapon = weapon;
      this.showView(this.view);
    });
    controls()[focused]?.focus();
  }

  /** Any number that is not a floor's stands for all of them. */
  showFloor(floor) {
    const { floors } = this.content.plan;
    this.floor = floors.length > 1 && floors[floor] !== undefined ? floor : null;
    byId("floor").value = this.floor ?? "";
    this.moved();
  }

  /** Shows a place, or the two ends of a line. */
  goTo(pin, other = pin) {
    const { camera } = this;
    const room = Math.min(camera.width, camera.height) / (Math.hypot(pin[0] - other[0], pin[1] - other[1]) + 1400);
    this.showFloor(pin[3] === other[3] ? pin[3] : null);
    camera.lookAt([(pin[0] + other[0]) / 2, (pin[1] + other[1]) / 2], Math.max(camera.fitting, room));
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  moved() {
    byId("tip").hidden = true;
    this.address.keepSoon();
    this.redraw();
  }

  pointed(x, y) {
    const { camera } = this;
    const at = camera.toMap(x, y).map(Math.round);
    const place = this.landmarks.nameAt([...at, undefined, this.floor]);
    const lines = [...new Set(this.pen?.tipsAt(x, y))].slice(0, 4);
    const tip = byId("tip");
    tip.textContent = [...lines, [place, `x ${at[0]}, y ${at[1]}`].filter(Boolean).join(", ")].join("\n");
    tip.hidden = false;
    const beside = (pointer, size, room) => `${Math.max(0, pointer + 14 + size > room ? pointer - 14 - size : pointer + 14)}px`;
    tip.style.left = beside(x, tip.offsetWidth, camera.width);
    tip.style.top = beside(y, tip.offsetHeight, camera.height);
  }

  tapped(x, y) {
    this.view.tapped?.(x, y);
    this.pointed(x, y);
  }

  redraw() {
    this.isStale = true;
    this.animate();
  }

  animate() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      if (this.isStale) this.drawBackdrop();
      const context = this.blank(byId("canvas"));
      context.drawImage(this.backdrop, 0, 0, this.camera.width, this.camera.height);
      this.view.animate?.(new Pen(context, this.camera, this.floor));
    });
  }

  /** The canvas, emptied, with a context that counts in CSS pixels. */
  blank(canvas) {
    const { width, height } = this.camera;
    [canvas.width, canvas.height] = [width, height].map((side) => Math.ceil(side * devicePixelRatio));
    const context = canvas.getContext("2d");
    context.scale(canvas.width / width, canvas.height / height);
    return context;
  }

  drawBackdrop() {
    const { camera, ground, floor, view } = this;
    const context = this.blank(this.backdrop);
    const pen = new Pen(context, camera, floor);
    Object.assign(this, { pen, isStale: false });
    ground.draw(context, camera, floor, { tinted: view.tinted ?? [], shades: view.shades ?? QUIET_SHADES });
    view.heat?.()?.draw({ context, camera, ground, floor });
    view.draw?.(pen);
    this.landmarks.drawNames(pen);
    this.findings.draw(pen);
    pen.list(...ground.looks(view.tinted ?? []));
    this.showKey([...pen.looks.values()]);
    const units = 2 ** Math.round(Math.log2(110 / camera.scale));
    byId("scale").textContent = `${units} units`;
    byId("scale").style.width = `${units * camera.scale}px`;
  }

  showKey(looks) {
    const listed = JSON.stringify(looks.map(({ name, colour, shape }) => [name, colour, shape]));
    if (listed === this.listedLooks) return;
    this.listedLooks = listed;
    this.key.replaceChildren(...looks.map(({ name, colour, shape }) => make("li", {}, swatch(colour, shape), name)));
  }
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

new Page(await unpack(byId("content").textContent));
