// Unpacks the content, and ties the views, the floors and the canvas together.
// The view and the floor are kept in the address, as in `report.html#view=kills&floor=2`.

class Page {
  constructor(content) {
    const { plan, replay } = content;
    Object.assign(this, { content, floor: null, picked: [], ground: new Ground(plan), landmarks: new Landmarks(plan) });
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
    this.followAddress();
    onhashchange = () => this.followAddress();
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
    const { camera, content: { plan: { floors } } } = this;
    const tab = (view) => make("button", { value: view.id, onclick: () => this.showView(view) }, view.title);
    byId("views").append(...this.views.map(tab));
    const options = floors.map((heights, floor) => new Option(`Floor ${floor + 1}: ${heights.toLowerCase()}`, floor));
    byId("floor").append(new Option("All floors", ""), ...(floors.length > 1 ? options.reverse() : []));
    byId("floor").onchange = ({ target: { value } }) => this.showFloor(value === "" ? null : Number(value));
    byId("zoom-in").onclick = () => camera.zoom(1.5);
    byId("zoom-out").onclick = () => camera.zoom(1 / 1.5);
    byId("fit").onclick = () => camera.fit();
    byId("canvas").onpointerleave = ({ pointerType }) => pointerType === "mouse" && (byId("tip").hidden = true);
    // Going up past the top floor shows them all.
    const climb = (by) => () => this.showFloor(Math.max(0, (this.floor ?? floors.length) + by));
    onKeys(byId("canvas"), { PageUp: climb(1), PageDown: climb(-1) });
  }

  followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    this.showView(this.views.find((view) => view.id === asked.get("view")) ?? this.views[0]);
    this.showFloor(Number.parseInt(asked.get("floor"), 10) - 1);
  }

  keepAddress() {
    const floor = this.floor === null ? "" : `&floor=${this.floor + 1}`;
    window.history.replaceState(null, "", `#view=${this.view.id}${floor}`);
  }

  showView(view) {
    this.view?.leave?.();
    Object.assign(this, { view, picked: [] });
    press(byId("views"), this.views.indexOf(view));
    byId("transport").hidden = !view.animate;
    byId("panel").replaceChildren(...view.panel());
    byId("panel").scrollTop = 0;
    view.enter?.();
    this.keepAddress();
    this.moved();
  }

  /** Any number that is not a floor's stands for all of them. */
  showFloor(floor) {
    const { floors } = this.content.plan;
    this.floor = floors.length > 1 && floors[floor] !== undefined ? floor : null;
    byId("floor").value = this.floor ?? "";
    this.keepAddress();
    this.moved();
  }

  /** Points out a place, or the two ends of a line. */
  goTo(pin, other = pin) {
    const { camera } = this;
    const room = Math.min(camera.width, camera.height) / (Math.hypot(pin[0] - other[0], pin[1] - other[1]) + 1400);
    this.picked = [pin, other];
    this.showFloor(pin[3] === other[3] ? pin[3] : null);
    camera.lookAt([(pin[0] + other[0]) / 2, (pin[1] + other[1]) / 2], Math.max(camera.fitting, room));
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  moved() {
    byId("tip").hidden = true;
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
    view.heat?.draw({ context, camera, ground, floor });
    view.draw?.(pen);
    this.landmarks.drawNames(pen);
    if (this.picked.length) pen.line(this.picked, LIGHT, 2);
    for (const pin of this.picked) pen.symbol([pin[0], pin[1], pin[2], floor], "ring", 18, LIGHT);
    const units = 2 ** Math.round(Math.log2(110 / camera.scale));
    byId("scale").textContent = `${units} units`;
    byId("scale").style.width = `${units * camera.scale}px`;
  }
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

new Page(await unpack(byId("content").textContent));
