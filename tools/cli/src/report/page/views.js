// The views of the ground: heat maps, lines of fire and trouble.
// A view has an `id`, a `title`, a `panel()` of elements, and may `draw(pen)`, have `heat`, and
// name the kinds of ground that are `tinted`.

const FIRE = "#ffb454";

/** How to get an atlas, for a page that has none. */
function advice({ map, history }) {
  if (history) return [];
  // The lines get pasted into a shell, so an odd name is left out.
  const file = /^\w[\w.-]*$/.test(map) ? `${map}.bsp` : "MAP.bsp";
  const commands = `racc match ${file} \\\n  --data data --minutes 20\nracc report ${file} \\\n  --data data --out report.html`;
  const parts = [
    paragraph("There is no atlas, so nothing is known of how this map plays. Let bots play it, and make the report again:"),
    make("pre", {}, commands),
    paragraph("A server with RACC also keeps an atlas of all who play there. For that, give its addons/racc/data folder as --data."),
  ];
  return [make("div", { className: "advice" }, ...parts)];
}

/** A row of a table that leads to a place on the map. */
function rowAt(page, pin, cells, label, note) {
  const where = [page.landmarks.nameAt(pin), pin.slice(0, 3).join(" ")].filter(Boolean);
  const onChoose = () => page.goTo(pin);
  if (label) return { label, note: [where.join(", "), note].filter(Boolean).join(": "), cells, onChoose };
  return { label: where[0], note: where[1], cells, onChoose };
}

function heatView(page, id, title, about, { total, amount, ...style }) {
  const layer = page.content.history?.[id];
  const row = ({ at, weight }) => rowAt(page, at, [amount(weight), percent(weight / layer.total)]);
  const findings = () => [
    paragraph(total(layer.total)),
    rampKey(HEAT_COLOURS, "least", "most"),
    ...section("Hotspots", ["Place", title, "Share"], layer.hotspots.map(row)),
  ];
  return {
    id,
    title,
    heat: layer && new HeatMap(layer.heat, page.content.plan.frame, style),
    panel: () => [heading(title), paragraph(about), ...(layer ? findings() : advice(page.content))],
  };
}

function heatViews(page) {
  const tally = (noun) => ({ spread: 1.4, amount: whole, total: (count) => `${counted(count, noun)} in all.` });
  return [
    heatView(page, "traffic", "Traffic", "Where players spend their time.", {
      spread: 0.9,
      isClipped: true,
      amount: duration,
      total: (seconds) => `${duration(seconds)} in all, adding up every player.`,
    }),
    heatView(page, "kills", "Kills", "Where killers stood. A projectile counts from where it was fired.", tally("kill")),
    heatView(page, "deaths", "Deaths", "Where the victims fell, whatever killed them.", tally("death")),
  ];
}

function exposureView(page) {
  const { sight, plan } = page.content;
  const heat = new HeatMap(sight.exposure, plan.frame, { spread: 0.8, isMean: true, isClipped: true });
  return {
    id: "exposure",
    title: "Exposure",
    heat,
    panel: () => [
      heading("Exposure"),
      paragraph("How much of the map's ground has a clear view of each place. Dark is cover, and bright is open ground. Doors count as open."),
      rampKey(HEAT_COLOURS, "seen from 0%", `${Math.round(heat.peak)}% or more`),
    ],
  };
}

function linesView(page) {
  const { history, sight } = page.content;
  const [lines, weapons] = [history?.lines ?? [], history?.weapons ?? []];
  const length = ([from, to]) => Math.hypot(...[0, 1, 2].map((axis) => from[axis] - to[axis]));
  let only = null;
  const choose = (name) => () => {
    only = only === name ? null : name;
    press(byId("panel").querySelector("table"), weapons.findIndex((weapon) => weapon.name === only));
    page.redraw();
  };
  const weaponRow = ({ name, kills, range }) => ({ label: name, cells: [whole(kills), whole(range)], onChoose: choose(name) });
  const sightRow = (line) => ({ ...rowAt(page, line[0], [whole(length(line))]), onChoose: () => page.goTo(...line) });
  const killed = () => [
    paragraph("A line runs from each killer to his victim, who is the dot. Choose a weapon to see its lines alone."),
    ...(lines.length < history.kills.total ? [paragraph(`The latest ${whole(lines.length)} are drawn.`)] : []),
    table(["Weapon", "Kills", "Median range"], weapons.map(weaponRow)),
  ];
  return {
    id: "lines",
    title: "Lines of fire",
    draw(pen) {
      const isShown = ([from, to]) => pen.shows(from) || pen.shows(to);
      const shown = lines.length ? lines.filter((line) => only === null || line[2] === only) : sight.longest;
      const drawn = shown.filter(isShown);
      pen.context.globalAlpha = Math.max(0.12, Math.min(0.85, 6 / Math.sqrt(drawn.length)));
      for (const [from, to] of drawn) pen.line([from, to], FIRE, 1.3);
      pen.context.globalAlpha = Math.min(1, 2 * pen.context.globalAlpha);
      for (const [, to] of lines.length ? drawn : []) pen.line([to, [to[0] + 0.1, to[1]]], ALARM, 4.5);
      pen.context.globalAlpha = 1;
    },
    panel() {
      only = null;
      return [
        heading("Lines of fire"),
        ...(lines.length ? killed() : [paragraph("No kills are known, so these are the longest clear lines that the walls allow.")]),
        ...advice(page.content),
        ...section("Longest lines of sight", ["From", "Units"], sight.longest.slice(0, 10).map(sightRow)),
      ];
    },
  };
}

/** Shows one row of a table as chosen, or none for -1. */
function press(rows, chosen) {
  rows.querySelectorAll("button").forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
}

function troubleView(page) {
  const { history, plan, sites } = page.content;
  const barred = [...sites.pickups, ...sites.spawns].filter((site) => site.reason);
  const equipped = sites.pickups.filter((site) => site.equipment);
  const kinds = [
    ["Stuck places", "Time stuck", "#ffd33d", history?.stuck, duration],
    ["Harmful falls", "Landings", "#79c0ff", history?.falls, whole],
    ["Killed by the map", "Deaths", "#ff8bd1", history?.hazards, whole],
    ["Traps", "Square units", "#f0883e", plan.traps, whole],
  ].map(([title, measure, colour, spots = [], amount]) => ({ title, measure, colour, spots, amount }));
  const tinted = ["harm", "unreachable", "no way back"];
  const siteRow = (site) => rowAt(page, site.at, [], site.name ?? "spawn", standing(site));
  const findings = () => [
    ...section(`Unreachable (${barred.length})`, ["Pickup or spawn"], barred.map(siteRow)),
    ...kinds.flatMap(({ title, measure, spots, amount }) =>
      section(title, ["Place", measure], spots.map(({ at, weight }) => rowAt(page, at, [amount(weight)])))),
    ...section("Needs equipment", ["Pickup"], equipped.map(siteRow)),
    ...section("Hints that do not fit", ["Hint"], plan.misfits.map((label) => ({ label }))),
  ];
  return {
    id: "trouble",
    title: barred.length ? `Trouble (${barred.length})` : "Trouble",
    tinted,
    draw(pen) {
      for (const { title, measure, colour, spots, amount } of kinds) {
        for (const { at, weight } of spots) {
          const tip = `${title}\n${measure}: ${amount(weight)}`;
          pen.symbol(at, "ring", 4 + 9 * Math.sqrt(weight / spots[0].weight), colour, tip);
        }
      }
      for (const site of [...equipped, ...barred]) drawSite(pen, site);
    },
    panel: () => [
      heading("Trouble"),
      paragraph(barred.length ? "What the mesh finds no way to. A player may know a way that it missed." : "Every pickup and spawn can be reached."),
      ...(history && !history.stuck.length ? [paragraph("Nobody was seen to get stuck.")] : []),
      keys([
        ...(barred.length ? [["unreachable site", ALARM, "ring"]] : []),
        ...kinds.filter(({ spots }) => spots.length).map(({ title, colour }) => [title.toLowerCase(), colour, "ring"]),
        ...page.ground.keys(tinted),
      ]),
      ...findings(),
      ...advice(page.content),
    ],
  };
}
