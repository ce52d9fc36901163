// The views of the ground: heat maps, lines of fire and trouble.
// A view has an `id`, a `title` and a `panel()` of elements. It may `draw(pen)`, have `heat()`, name the kinds
// of ground that are `tinted`, and keep a `state()` in the address that it can `restore(asked)`.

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

/** The kills, the deaths and the lines of fire share one choice of weapon. */
const byWeapon = (page) => ({
  state: () => ({ weapon: page.weapon?.name }),
  restore: (asked) => (page.weapon = page.content.history?.weapons.find(({ name }) => name === asked.get("weapon"))),
});

function weaponChoice(page) {
  const { weapons } = page.content.history;
  const onchange = ({ target }) => page.showWeapon(weapons[target.selectedIndex - 1]);
  const options = weapons.map((weapon) => new Option(`${weapon.name} (${whole(weapon.kills)})`, weapon.name, false, weapon === page.weapon));
  return make("label", {}, "Weapon ", make("select", { id: "weapon", onchange }, new Option("All", ""), ...options));
}

function heatView(page, id, title, about, { total, amount, hasWeapons, ...style }) {
  const { history, plan } = page.content;
  const layer = () => (hasWeapons && page.weapon?.layers?.[id]) || history?.[id];
  const row = (spot) => page.findings.row(spot, [amount(spot.weight), percent(spot.weight / layer().total)]);
  const findings = () => [
    ...(hasWeapons && history.weapons.length ? [weaponChoice(page)] : []),
    paragraph(total(layer().total)),
    rampKey(HEAT_COLOURS, "least", "most"),
    page.key,
    ...section("Hotspots", ["Place", title, "Share"], layer().hotspots.map(row)),
  ];
  return {
    id,
    title,
    ...(hasWeapons && byWeapon(page)),
    heat: () => history && (layer().map ??= new HeatMap(layer().heat, plan.frame, style)),
    panel: () => [heading(title), paragraph(about), ...(history ? findings() : advice(page.content))],
  };
}

function heatViews(page) {
  const tally = (noun) => ({ spread: 1.4, hasWeapons: true, amount: whole, total: (count) => `${counted(count, noun)} in all.` });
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
    heat: () => heat,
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
  const weaponRow = (weapon) => ({
    label: weapon.name,
    cells: [whole(weapon.kills), whole(weapon.range)],
    onChoose: () => page.showWeapon(weapon === page.weapon ? undefined : weapon),
  });
  const sightRow = ([at, end]) => page.findings.row({ at, end, title: "Line of sight" }, [whole(length([at, end]))]);
  const killed = () => {
    const rows = table(["Weapon", "Kills", "Median range"], weapons.map(weaponRow));
    press(rows, weapons.indexOf(page.weapon));
    return [
      paragraph("A line runs from each killer to his victim. Choose a weapon to see its lines alone."),
      ...(lines.length < history.kills.total ? [paragraph(`The latest ${whole(lines.length)} are drawn.`)] : []),
      page.key,
      rows,
    ];
  };
  const line = look(lines.length ? "line of fire" : "clear line", "line", 1.3, FIRE);
  const victim = look("victim", "round", 2.2, ALARM);
  return {
    id: "lines",
    title: "Lines of fire",
    ...byWeapon(page),
    draw(pen) {
      const isShown = ([from, to]) => pen.shows(from) || pen.shows(to);
      const shown = lines.length ? lines.filter((line) => !page.weapon || line[2] === page.weapon.name) : sight.longest;
      const drawn = shown.filter(isShown);
      pen.context.globalAlpha = Math.max(0.12, Math.min(0.85, 6 / Math.sqrt(drawn.length)));
      for (const [from, to] of drawn) pen.line([from, to], line);
      pen.context.globalAlpha = Math.min(1, 2 * pen.context.globalAlpha);
      for (const [, to] of lines.length ? drawn : []) pen.symbol(to, victim);
      pen.context.globalAlpha = 1;
    },
    panel: () => [
      heading("Lines of fire"),
      ...(lines.length ? killed() : [paragraph("No kills are known, so these are the longest clear lines that the walls allow."), page.key]),
      ...advice(page.content),
      ...section("Longest lines of sight", ["From", "Units"], sight.longest.slice(0, 10).map(sightRow)),
    ],
  };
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
  const siteRow = (site) => page.findings.row(site, [], site.name ?? "spawn", standing(site));
  const findings = () => [
    ...section(`Unreachable (${barred.length})`, ["Pickup or spawn"], barred.map(siteRow)),
    ...kinds.flatMap(({ title, measure, spots, amount }) =>
      section(title, ["Place", measure], spots.map((spot) => page.findings.row({ ...spot, title }, [amount(spot.weight)])))),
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
          pen.symbol(at, look(title.toLowerCase(), "ring", 4 + 9 * Math.sqrt(weight / spots[0].weight), colour), tip);
        }
      }
      for (const site of [...equipped, ...barred]) drawSite(pen, site);
    },
    panel: () => [
      heading("Trouble"),
      paragraph(barred.length ? "What the mesh finds no way to. A player may know a way that it missed." : "Every pickup and spawn can be reached."),
      ...(history && !history.stuck.length ? [paragraph("Nobody was seen to get stuck.")] : []),
      paragraph("Choose a finding to see its cause, and the entities that have to do with it."),
      page.key,
      ...findings(),
      ...advice(page.content),
    ],
  };
}
