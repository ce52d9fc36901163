// A replay's deaths: the marks under the slider, the list, and the steps from one to the next.

const DEATH_MARKS = {
  death: look("on the slider: its death", "square", 0, ALARM),
  kill: look("on the slider: its kill", "square", 0, "#7ee787"),
  other: look("on the slider: another death", "square", 0, "#6e7681"),
};

class Deaths {
  /** Seconds before a death at which it is taken up. */
  static RUN_UP = 2;

  constructor(replay) {
    Object.assign(this, { replay, onlyChosen: false, feed: make("ol", { id: "feed" }) });
  }

  tell({ time, killer, victim, weapon }) {
    const [by, whom] = [killer, victim].map((index) => this.replay.bots[index]?.name);
    return `${clock(time)} ${killer === null ? `${whom} died` : `${by} killed ${whom}`} (${weapon})`;
  }

  /** The last sample before it. */
  sampleOf({ time }) {
    const { start, step } = this.replay;
    return Math.max(0, Math.floor((time - start) / step - 0.01));
  }

  startOf(death) {
    return Math.max(0, this.sampleOf(death) - Math.round(Deaths.RUN_UP / this.replay.step));
  }

  /** Pauses just before it, on the victim, or on the chosen bot while the list has only its own. */
  show(death) {
    const { replay } = this;
    replay.page.address.visit(() => {
      replay.play(false);
      replay.seek(this.startOf(death));
      this.shown = death;
      replay.choose(this.onlyChosen ? replay.chosen : death.victim);
    });
  }

  /** `by` is 1 or -1. Two deaths may fall in one sample, so it goes on from the one that is shown. */
  skip(by) {
    const { listed, replay: { sample } } = this;
    const from = listed.includes(this.shown) && this.startOf(this.shown) === sample ? listed.indexOf(this.shown) : null;
    const nearest = by > 0 ? listed.find((it) => this.startOf(it) > sample) : listed.findLast((it) => this.startOf(it) < sample);
    const death = from === null ? nearest : listed[from + by];
    if (death) this.show(death);
  }

  /** When the chosen bot or the filter changes. The list is kept if it can be, and the focus with it. */
  fill() {
    const { deaths, chosen, start, step, samples } = this.replay;
    const part = ({ killer, victim }) => (victim === chosen ? "death" : killer === chosen ? "kill" : "other");
    const listed = deaths.filter((death) => !this.onlyChosen || part(death) !== "other");
    const item = (death) => make("li", {}, make("button", { onclick: () => this.show(death) }, this.tell(death)));
    if (listed.length !== this.listed?.length || listed.some((death, index) => death !== this.listed[index])) {
      this.feed.replaceChildren(...listed.map(item));
      this.marked = undefined;
    }
    this.listed = listed;
    const mark = (death) => {
      const element = make("span", { title: this.tell(death), onclick: () => this.show(death) });
      const [left, zIndex] = [`${(100 * (death.time - start)) / step / (samples - 1)}%`, Number(part(death) !== "other")];
      Object.assign(element.style, { left, zIndex, background: DEATH_MARKS[part(death)].colour });
      return element;
    };
    byId("death-marks").replaceChildren(...listed.map(mark));
  }

  /** Marks the death that is at hand, and keeps it in the list's view. */
  keepUp() {
    const { feed, listed, replay: { sample } } = this;
    const isAtHand = (death) => this.startOf(death) <= sample && sample <= this.sampleOf(death) + 1;
    const marked = listed.includes(this.shown) && isAtHand(this.shown)
      ? listed.indexOf(this.shown)
      : listed.findLastIndex((death) => this.startOf(death) <= sample);
    if (marked === this.marked) return;
    this.marked = marked;
    press(feed, marked);
    feed.scrollTop = (feed.children[marked]?.offsetTop ?? 0) - feed.clientHeight / 2;
  }
}
