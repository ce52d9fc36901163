// The replay: every bot at a moment of the match, and the chosen one's fan, path and goal.

const FAN_COLOUR = "#ffe58f";
const PATH_COLOUR = "#7ee787";

/** One bot's samples. */
class Track {
  constructor(columns, index) {
    const summed = (steps) => {
      let sum = 0;
      return steps.map((step) => (sum += step));
    };
    Object.assign(this, columns, { x: summed(columns.x), y: summed(columns.y), yaw: summed(columns.yaw) });
    this.colour = `hsl(${(200 + index * 137.5) % 360} 85% 68%)`;
  }

  /** From a column that lists only its changes. */
  latest(column, sample) {
    return this[column].findLast(([since]) => since <= sample)?.[1];
  }

  /** Between two samples it glides, unless it died or was teleported. */
  pose(moment, step) {
    const FASTEST = 1500;
    const [now, next] = [Math.floor(moment), Math.ceil(moment)];
    const [east, north] = [this.x[next] - this.x[now], this.y[next] - this.y[now]];
    const share = this.health[next] && Math.hypot(east, north) < FASTEST * step ? moment - now : 0;
    const turn = ((((this.yaw[next] - this.yaw[now]) % 360) + 540) % 360) - 180;
    const pin = [this.x[now] + east * share, this.y[now] + north * share, undefined, this.floor[now]];
    return { pin, yaw: this.yaw[now] + turn * share };
  }
}

class Replay {
  id = "replay";
  title = "Replay";
  tinted = ["water", "harm", "ladder", "on a mover"];

  constructor(page, replay) {
    Object.assign(this, replay, { page, id: this.id, title: this.title, about: replay.title });
    Object.assign(this, { moment: 0, chosen: 0, follows: false, isPlaying: false });
    this.bots = replay.bots.map((columns, index) => new Track(columns, index));
    const slider = Object.assign(byId("time"), { max: this.samples - 1 });
    slider.oninput = () => this.seek(slider.valueAsNumber);
    byId("play").onclick = () => this.play(!this.isPlaying);
    for (const element of [byId("canvas"), slider]) {
      onKeys(element, { " ": () => page.view === this && this.play(!this.isPlaying) });
    }
  }

  get sample() {
    return Math.floor(this.moment);
  }

  get time() {
    return this.start + this.moment * this.step;
  }

  static clock(seconds) {
    const tenths = Math.round(seconds * 10);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  }

  play(isPlaying) {
    this.isPlaying = isPlaying;
    byId("play").textContent = isPlaying ? "Pause" : "Play";
    cancelAnimationFrame(this.nextFrame);
    if (!isPlaying) return;
    if (this.moment === this.samples - 1) this.seek(0);
    const advance = (before) => (now) => {
      // No frames come while the tab is hidden, and that time is not made up.
      const seconds = Math.min(0.25, (now - (before ?? now)) / 1000) * byId("speed").value;
      this.seek(this.moment + seconds / this.step);
      if (this.moment === this.samples - 1) this.play(false);
      else this.nextFrame = requestAnimationFrame(advance(now));
    };
    this.nextFrame = requestAnimationFrame(advance());
  }

  seek(moment) {
    this.moment = Math.max(0, Math.min(this.samples - 1, moment));
    const clock = Replay.clock(this.time);
    Object.assign(byId("time"), { value: this.sample, ariaValueText: clock });
    byId("clock").value = clock;
    this.fillPanel();
    if (this.follows) {
      const { pin } = this.bots[this.chosen].pose(this.moment, this.step);
      if (this.page.floor !== null && this.page.floor !== pin[3]) this.page.showFloor(pin[3]);
      this.page.camera.lookAt(pin);
    }
    this.page.animate();
  }

  choose(index) {
    this.chosen = index;
    this.seek(this.moment);
  }

  enter() {
    this.seek(this.moment);
  }

  leave() {
    this.play(false);
  }

  tapped(x, y) {
    const gaps = this.bots.map((bot) => {
      const at = this.page.camera.toScreen(bot.pose(this.moment, this.step).pin);
      return bot.health[this.sample] ? Math.hypot(at[0] - x, at[1] - y) : Infinity;
    });
    const least = Math.min(...gaps);
    if (least < 24) this.choose(gaps.indexOf(least));
  }

  panel() {
    const row = (bot, index) => ({
      label: [swatch(bot.colour, "round"), bot.name],
      note: " ",
      cells: ["", "", ""],
      onChoose: () => this.choose(index),
    });
    const onchange = ({ target }) => {
      this.follows = target.checked;
      this.seek(this.moment);
    };
    this.board = table(["Bot and goal", "Health", "Kills", "Deaths"], this.bots.map(row));
    this.feed = make("div", { id: "feed" });
    return [
      heading("Replay"),
      paragraph(this.start ? `${this.about}. The replay has the match from ${Replay.clock(this.start)} on.` : `${this.about}.`),
      keys([["fan of sight", FAN_COLOUR], ["path and goal", PATH_COLOUR]]),
      make("label", {}, make("input", { type: "checkbox", id: "follow", checked: this.follows, onchange }), " Follow the chosen bot"),
      this.board,
      heading("Latest deaths"),
      this.feed,
    ];
  }

  /** In place, so that the focus stays where it is. */
  fillPanel() {
    const past = this.deaths.filter((death) => death.time <= this.time + 1e-6);
    const scores = this.bots.map((bot) => [...bot.earlier]);
    for (const { killer, victim } of past) {
      if (killer !== null) scores[killer][0]++;
      scores[victim][1]++;
    }
    this.bots.forEach((bot, index) => {
      const [first, ...cells] = this.board.tBodies[0].rows[index].cells;
      const health = bot.health[this.sample];
      const doing = ["goal", "weapon"].map((column) => bot.latest(column, this.sample)).filter(Boolean);
      first.lastChild.textContent = health ? doing.join(" · ") : "dead";
      [health || "–", ...scores[index]].forEach((value, cell) => (cells[cell].textContent = value));
    });
    press(this.board, this.chosen);
    const tell = ({ time, killer, victim, weapon }) => {
      const [by, whom] = [this.bots[killer]?.name, this.bots[victim].name];
      return paragraph(`${Replay.clock(time)} ${killer === null ? `${whom} died` : `${by} killed ${whom}`} (${weapon})`);
    };
    this.feed.replaceChildren(...past.slice(-5).reverse().map(tell));
  }

  draw(pen) {
    pen.context.globalAlpha = 0.45;
    for (const site of this.page.content.sites.pickups) drawSite(pen, site);
    this.page.landmarks.drawNames(pen);
    pen.context.globalAlpha = 1;
  }

  /** What moves. Bots on other floors are faint. */
  animate(floorPen) {
    const pen = new Pen(floorPen.context, floorPen.camera, null);
    const chosen = this.bots[this.chosen];
    this.drawDeaths(pen);
    if (chosen.health[this.sample]) this.drawMind(pen, chosen);
    const living = [chosen, ...this.bots.filter((bot) => bot !== chosen)]
      .filter((bot) => bot.health[this.sample])
      .map((bot) => ({ bot, ...bot.pose(this.moment, this.step) }));
    for (const { bot, pin, yaw } of living) {
      const pixels = (count) => [pin, toward(pin, yaw, count / pen.camera.scale)];
      pen.context.globalAlpha = floorPen.shows(pin) ? 1 : 0.3;
      if (bot.fires[this.sample]) pen.line(pixels(34), FIRE, 2, [5, 4]);
      pen.line(pixels(14), bot.colour, 3);
      pen.symbol(pin, "round", 6.5, bot.colour);
      if (bot === chosen) pen.symbol(pin, "ring", 11, LIGHT);
    }
    for (const { bot, pin } of living) {
      pen.context.globalAlpha = floorPen.shows(pin) ? 1 : 0.3;
      pen.label(pin, bot.name, bot.colour, 21);
      if (bot === chosen) pen.label(pin, bot.latest("goal", this.sample), PATH_COLOUR, -22);
    }
    pen.context.globalAlpha = 1;
  }

  drawDeaths(pen) {
    const LINGER = 2;
    for (const { time, killer, victim } of this.deaths) {
      if (time > this.time || time < this.time - LINGER) continue;
      const before = Math.max(0, Math.floor((time - this.start) / this.step - 0.01));
      const where = (bot) => this.bots[bot].pose(before, this.step).pin;
      pen.context.globalAlpha = 1 - (this.time - time) / LINGER;
      if (killer !== null) pen.line([where(killer), where(victim)], ALARM, 1.5);
      pen.symbol(where(victim), "cross", 6, ALARM);
    }
    pen.context.globalAlpha = 1;
  }

  drawMind(pen, bot) {
    const { context } = pen;
    const { pin } = bot.pose(this.moment, this.step);
    const { pin: sampled, yaw } = bot.pose(this.sample, this.step);
    const reach = (ray) => bot.fan[this.sample * this.rays.length + ray] * this.fan_grain;
    const ends = this.rays.map((degrees, ray) => toward(sampled, yaw + degrees, reach(ray)));
    pen.line([pin, ...ends, pin], `${FAN_COLOUR}30`, 1);
    context.fillStyle = `${FAN_COLOUR}1c`;
    context.fill();
    for (const end of ends) pen.line([pin, end], `${FAN_COLOUR}90`, 1);

    const [corners, to] = ["path", "to"].map((column) => bot.latest(column, this.sample));
    const path = [pin];
    for (let index = 0; index < corners.length; index += 2) path.push(corners.slice(index, index + 2));
    pen.line(path, DARK, 5);
    pen.line(path, PATH_COLOUR, 2.5);
    if (!to) return;
    pen.line([path.at(-1), to], PATH_COLOUR, 1.5, [2, 5]);
    pen.symbol(to, "ring", 8, PATH_COLOUR);
  }
}
