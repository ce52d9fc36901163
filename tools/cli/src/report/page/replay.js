// The replay: every bot at a moment of the match, and what the chosen one knew.

const REPLAY_LOOKS = {
  bot: look("a bot, and its facing", "round", 6.5, "hsl(200 85% 68%)"),
  chosen: look("the chosen bot", "ring", 11, LIGHT),
  fires: look("it fires", "dashes", 2, FIRE),
  died: look("a death just now", "cross", 6, ALARM),
  shot: look("from the killer", "line", 1.5, ALARM),
};

class Replay {
  id = "replay";
  title = "Replay";
  tinted = ["water", "harm", "ladder", "on a mover"];

  constructor(page, replay) {
    Object.assign(this, replay, { page, id: this.id, title: this.title, about: replay.title });
    Object.assign(this, { moment: 0, chosen: 0, follows: false, isPlaying: false });
    this.bots = replay.bots.map((columns, index) => new Track(columns, index));
    this.list = new Deaths(this);
    const slider = Object.assign(byId("time"), { max: this.samples - 1 });
    slider.oninput = () => this.seek(slider.valueAsNumber);
    const actions = [
      ["play", " ", () => this.play(!this.isPlaying)],
      ["step-back", ",", () => this.stepBy(-1)],
      ["step-on", ".", () => this.stepBy(1)],
      ["earlier-death", "[", () => this.list.skip(-1)],
      ["later-death", "]", () => this.list.skip(1)],
    ];
    for (const [id, key, act] of actions) {
      byId(id).onclick = act;
      // Space belongs to whichever button has the focus.
      const listeners = key === " " ? [byId("canvas"), slider] : [document.body];
      for (const element of listeners) onKeys(element, { [key]: () => page.view === this && act() });
    }
  }

  get sample() {
    return Math.floor(this.moment);
  }

  get time() {
    return this.start + this.moment * this.step;
  }

  /** The chosen bot's last sample alive, or -1. */
  get lastAlive() {
    return this.bots[this.chosen].health.findLastIndex((health, sample) => health && sample <= this.sample);
  }

  state() {
    const time = (this.start + this.sample * this.step).toFixed(1);
    return { bot: this.bots[this.chosen].name, time, follow: this.follows ? 1 : null, own: this.list.onlyChosen ? 1 : null };
  }

  restore(asked) {
    this.chosen = Math.max(0, this.bots.findIndex(({ name }) => name === asked.get("bot")));
    this.moment = Math.round((Number(asked.get("time")) - this.start) / this.step) || 0;
    this.follows = asked.has("follow");
    this.list.onlyChosen = asked.has("own");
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

  stepBy(samples) {
    this.play(false);
    this.seek(this.sample + samples);
  }

  seek(moment) {
    this.moment = Math.max(0, Math.min(this.samples - 1, moment));
    Object.assign(byId("time"), { value: this.sample, ariaValueText: clock(this.time) });
    byId("clock").value = clock(this.time);
    this.fillPanel();
    if (this.follows) this.centre();
    this.page.address.keepSoon();
    this.page.animate();
  }

  centre(scale) {
    const { pin } = this.bots[this.chosen].pose(this.moment, this.step);
    if (this.page.floor !== null && this.page.floor !== pin[3]) this.page.showFloor(pin[3]);
    this.page.camera.lookAt(pin, scale);
  }

  /** The view goes to it, and near enough to show what it sees. */
  choose(index) {
    const { camera } = this.page;
    this.chosen = index;
    this.list.fill();
    this.seek(this.moment);
    this.centre(Math.max(camera.scale, Math.min(camera.width, camera.height) / 1800));
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  enter() {
    this.list.fill();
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
    if (least < 24) this.page.address.visit(() => this.choose(gaps.indexOf(least)));
  }

  panel() {
    const row = (bot, index) => ({
      label: [swatch(bot.colour, "round"), bot.name],
      note: " ",
      cells: ["", "", ""],
      onChoose: () => this.page.address.visit(() => this.choose(index)),
    });
    const flag = (owner, key) => (isOn) => this.page.address.visit(() => {
      owner[key] = isOn;
      this.enter();
    });
    this.board = table(["Bot and goal", "Health", "Kills", "Deaths"], this.bots.map(row));
    [this.caption, this.knowledge] = [heading(""), make("div", { id: "knowledge" })];
    return [
      this.caption,
      this.knowledge,
      checkbox("follow", "Follow the chosen bot", this.follows, flag(this, "follows")),
      heading("Deaths"),
      checkbox("own", "Only the chosen bot's deaths and kills", this.list.onlyChosen, flag(this.list, "onlyChosen")),
      this.list.feed,
      heading("Bots"),
      this.board,
      heading("Key"),
      this.page.key,
      paragraph(this.start ? `${this.about}. The replay has the match from ${clock(this.start)} on.` : `${this.about}.`),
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
    this.list.keepUp();
    const [bot, alive] = [this.bots[this.chosen], this.lastAlive];
    const isDead = 0 <= alive && alive < this.sample;
    const end = isDead && past.findLast(({ victim }) => victim === this.chosen);
    this.caption.textContent = isDead ? `What ${bot.name} knew as it died` : `What ${bot.name} knows`;
    const lines = alive < 0 ? ["It has not spawned yet."] : [...(end ? [`${this.list.tell(end)}.`] : []), ...tellKnowledge(this, bot, alive)];
    this.knowledge.replaceChildren(...lines.map(paragraph));
  }

  draw(pen) {
    pen.list(...[REPLAY_LOOKS, MIND_LOOKS, DEATH_MARKS].flatMap(Object.values));
    pen.context.globalAlpha = 0.45;
    for (const site of this.page.content.sites.pickups) drawSite(pen, site);
    this.page.landmarks.drawNames(pen);
    pen.context.globalAlpha = 1;
  }

  /** What moves. Bots on other floors are faint, and so is what a dead one knew. */
  animate(floorPen) {
    const pen = new Pen(floorPen.context, floorPen.camera, null);
    const [chosen, alive] = [this.bots[this.chosen], this.lastAlive];
    this.drawDeaths(pen);
    pen.context.globalAlpha = alive === this.sample ? 1 : 0.5;
    if (alive >= 0) drawKnowledge(pen, this, chosen, alive);
    const living = [chosen, ...this.bots.filter((bot) => bot !== chosen)]
      .filter((bot) => bot.health[this.sample])
      .map((bot) => ({ bot, ...bot.pose(this.moment, this.step) }));
    for (const { bot, pin, yaw } of living) {
      const pixels = (count) => [pin, toward(pin, yaw, count / pen.camera.scale)];
      pen.context.globalAlpha = floorPen.shows(pin) ? 1 : 0.3;
      if (bot.fires[this.sample]) pen.line(pixels(34), REPLAY_LOOKS.fires);
      pen.stroke(pixels(14), bot.colour, 3);
      pen.symbol(pin, REPLAY_LOOKS.bot, null, { colour: bot.colour });
      if (bot === chosen) pen.symbol(pin, REPLAY_LOOKS.chosen);
    }
    for (const { bot, pin } of living) {
      pen.context.globalAlpha = floorPen.shows(pin) ? 1 : 0.3;
      pen.label(pin, bot.name, bot.colour, 21);
      if (bot === chosen) pen.label(pin, bot.latest("goal", this.sample), MIND_LOOKS.path.colour, -22);
    }
    pen.context.globalAlpha = 1;
  }

  drawDeaths(pen) {
    const LINGER = 2;
    for (const death of this.deaths) {
      const { time, killer, victim } = death;
      if (time > this.time || time < this.time - LINGER) continue;
      const where = (bot) => this.bots[bot].pose(this.list.sampleOf(death), this.step).pin;
      pen.context.globalAlpha = 1 - (this.time - time) / LINGER;
      if (killer !== null) pen.line([where(killer), where(victim)], REPLAY_LOOKS.shot);
      pen.symbol(where(victim), REPLAY_LOOKS.died);
    }
    pen.context.globalAlpha = 1;
  }
}
