// The rows that lead to a place, and the card that tells why it is so and which entities to edit.

const PICKED = look("what was chosen", "ring", 18, LIGHT);
const PICKED_LINE = look("the chosen line", "line", 2, LIGHT);
const CITED = look("entity to edit", "dashes", 2.5, "#6cb6ff");

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

class Findings {
  constructor(page) {
    Object.assign(this, { page, entities: page.content.entities, card: make("section", { id: "finding", tabIndex: -1 }) });
    this.clear();
  }

  clear() {
    this.listed = new Map();
    this.pick(null);
  }

  /** A row of a table. A finding is `at` a pin, and may have a `title`, a line's `end`, a `cause` and `entities`. */
  row(finding, cells, label, note) {
    const { page } = this;
    const where = [page.landmarks.nameAt(finding.at), finding.at.slice(0, 3).join(" ")].filter(Boolean);
    let key = finding.at.slice(0, 3).join(",");
    while (this.listed.has(key)) key += "_";
    this.listed.set(key, { title: label ?? where[0], ...finding, note, where: where.join(", ") });
    const onChoose = ({ target }) => page.address.visit(() => {
      this.pick(key);
      this.opener = target.closest("tr").querySelector("button");
      this.card.focus();
      const culprit = this.entities[finding.entities?.[0]];
      page.goTo(finding.at, finding.end ?? (culprit?.sides ? culprit.at : undefined));
    });
    if (label) return { label, note: [where.join(", "), note].filter(Boolean).join(": "), cells, onChoose };
    return { label: where[0], note: where[1], cells, onChoose };
  }

  /** Any key that is not a finding's picks none. */
  pick(key) {
    const finding = this.listed.get(key);
    Object.assign(this, { key: finding ? key : null, finding });
    this.card.hidden = !finding;
    if (!finding) return;
    const { title, where, note, cause, entities = [] } = finding;
    const close = () => {
      this.page.address.visit(() => this.pick(null));
      this.opener?.focus();
      this.page.redraw();
    };
    this.card.onkeydown = ({ key }) => key === "Escape" && close();
    this.card.replaceChildren(
      make("h2", {}, title, make("button", { onclick: close }, "Close")),
      ...[`At ${where}`, note, cause].filter(Boolean).map((text) => paragraph(sentence(text))),
      ...(entities.length ? [this.list(entities, new Set())] : []),
    );
  }

  /** Under each entity are its master and those that target it. */
  list(numbers, shown) {
    const fresh = numbers.filter((number) => !shown.has(number) && shown.add(number));
    const item = (number) => {
      const { label, at, keys, sources } = this.entities[number];
      const onclick = () => this.page.address.visit(() => this.page.goTo(at));
      const facts = [`entity ${number}, at ${at.slice(0, 3).join(" ")}`, ...keys.map(([key, value]) => `${key}: ${value}`)];
      const wired = sources.some((source) => !shown.has(source)) ? ["worked by", this.list(sources, shown)] : [];
      return make("li", {}, make("button", { onclick }, label), make("small", {}, facts.join(" · ")), ...wired);
    };
    return make("ul", {}, ...fresh.map(item));
  }

  draw(floorPen) {
    if (!this.finding) return;
    const { at, end, entities = [] } = this.finding;
    const here = (pin) => [...pin.slice(0, 3), floorPen.floor];
    if (end) floorPen.line([at, end], PICKED_LINE);
    for (const pin of end ? [at, end] : [at]) floorPen.symbol(here(pin), PICKED);
    const cited = new Set(entities);
    for (const number of cited) {
      const { sides, sources, label, at: middle } = this.entities[number];
      sources.forEach((source) => cited.add(source));
      if (!sides) continue;
      floorPen.line(outline(sides), CITED);
      floorPen.label(middle, label, CITED.colour, 14);
    }
  }
}
