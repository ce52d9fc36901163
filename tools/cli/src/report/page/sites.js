// The views of pickups and spawns: the layout, spawn safety and item use.

const SITE_LOOKS = {
  weapon: look("weapon", "diamond", 6, "#ffd33d"),
  ammo: look("ammunition", "round", 2.8, "#f0883e"),
  health: look("health", "round", 3.2, "#56d364"),
  item: look("battery or other item", "round", 3.2, "#56d4dd"),
  spawn: look("spawn", "square", 3.5, LIGHT),
};
const UNREACHABLE = look("cannot be reached or left", "ring", 10, ALARM);
const SAFETY_COLOURS = [[88, 166, 255], [240, 230, 170], [255, 90, 80]];

const shortName = (pickup) => pickup.name.replace(/^(weapon|item)_/, "");

function standing({ reason, equipment }) {
  return reason ?? (equipment && `takes a ${equipment.join(" and a ").replaceAll("_", " ")}`);
}

function drawSite(pen, site) {
  pen.symbol(site.at, SITE_LOOKS[site.kind ?? "spawn"], [site.name ?? "spawn", standing(site)].filter(Boolean).join(": "));
  if (site.reason) pen.symbol(site.at, UNREACHABLE);
}

function layoutView(page) {
  const { plan, sites, physics } = page.content;
  const [entrance, leap] = [look("teleporter", "ring", 5, "#56d4dd90"), look("where it leads", "dashes", 1.5, "#56d4dd90")];
  const reached = (list) => `${list.filter((site) => !site.reason).length} of ${list.length}`;
  const facts = [
    ["Pickups that can be reached", reached(sites.pickups)],
    ["Spawns that lead somewhere", reached(sites.spawns)],
    ["Floors", whole(plan.floors.length)],
    ["Gravity, speed and step", `${physics.gravity}, ${physics.max_speed}, ${physics.step_height}`],
  ];
  const placeRow = (place) => {
    const floor = place.floors[0] === place.floors[1] ? place.floors[0] : null;
    return { label: place.name, onChoose: () => page.address.visit(() => page.goTo([...Landmarks.middle(place), place.heights[0], floor])) };
  };
  return {
    id: "layout",
    title: "Layout",
    tinted: Object.keys(GROUND_COLOURS),
    shades: HEIGHT_SHADES,
    draw(pen) {
      for (const ends of plan.teleports.filter((ends) => ends.some((end) => pen.shows(end)))) {
        pen.line(ends, leap);
        pen.symbol(ends[0], entrance, "teleporter");
      }
      page.landmarks.drawOutlines(pen);
      for (const site of [...sites.spawns, ...sites.pickups]) drawSite(pen, site);
      const weapons = sites.pickups.filter((site) => site.kind === "weapon" && pen.shows(site.at));
      page.landmarks.drawNames(pen);
      for (const weapon of pen.camera.scale > 0.2 ? weapons : []) pen.label(weapon.at, shortName(weapon), "#ffe58f", 14);
    },
    panel: () => [
      heading("Layout"),
      paragraph("The ground is where the middle of a player can be, so it stops 16 units short of each wall."),
      rampKey(HEIGHT_SHADES, `z ${page.ground.heights[0]}`, `z ${page.ground.heights[1]}`),
      page.key,
      table([], facts.map(([label, value]) => ({ label, cells: [value] }))),
      ...advice(page.content),
      ...section("Places", [], plan.places.map(placeRow)),
      ...section("Marked spots", [], plan.marks.map(({ at, kind }) => page.findings.row({ at }, [], kind))),
    ],
  };
}

/**
 * The share of its lives that a spawn can be trusted to cut short. Each starts as if 20 lives had gone as they
 * do on the whole map, and loses one standard error, so that a few deaths by chance do not put it first.
 */
function trustedRisk({ cut_short, lives }, usual) {
  const PRIOR = 20;
  const share = (cut_short + PRIOR * usual) / (lives + PRIOR);
  return lives ? share - Math.sqrt((share * (1 - share)) / (lives + PRIOR)) : -1;
}

function spawnsView(page) {
  const { spawns } = page.content.sites;
  const isPlayed = spawns.some((spawn) => spawn.lives > 0);
  const sum = (field) => spawns.reduce((total, spawn) => total + spawn[field], 0);
  const usual = sum("cut_short") / sum("lives");
  const risk = (spawn) => (isPlayed ? trustedRisk(spawn, usual) : spawn.exposure / 100);
  const worst = Math.max(0.25, ...spawns.map(risk));
  const ranked = spawns.toSorted((a, b) => risk(b) - risk(a));
  const rated = look("spawn, by its rank", "round", 9, css(SAFETY_COLOURS[1]));
  const unused = look("spawn that nobody used", "round", 9, "#6e7681");
  const died = (spawn) => (spawn.lives ? percent(spawn.cut_short / spawn.lives) : "–");
  const tip = (spawn, rank) =>
    [
      `Spawn ${rank + 1}`,
      spawn.lives && `${spawn.cut_short} of ${spawn.lives} lives ended within 10 s`,
      `seen from ${percent(spawn.exposure / 100)} of the ground and ${counted(spawn.seen_by.length, "spawn")}`,
      spawn.reason,
    ].filter(Boolean).join("\n");
  const row = (spawn, rank) => {
    const played = isPlayed ? [died(spawn), whole(spawn.lives)] : [];
    const cells = [...played, percent(spawn.exposure / 100), whole(spawn.seen_by.length)];
    return page.findings.row(spawn, cells, `Spawn ${rank + 1}`, spawn.reason);
  };
  return {
    id: "spawns",
    title: "Spawn safety",
    draw(pen) {
      const pairs = spawns.flatMap((spawn, index) =>
        spawn.seen_by.filter((other) => other < index).map((other) => [spawn.at, spawns[other].at]));
      const faint = `rgb(255 107 107 / ${Math.min(0.55, 4 / Math.sqrt(pairs.length))})`;
      for (const ends of pairs) if (ends.some((end) => pen.shows(end))) pen.line(ends, look("they see each other", "dashes", 1, ALARM), faint);
      ranked.forEach((spawn, rank) => {
        if (isPlayed && !spawn.lives) pen.symbol(spawn.at, unused, tip(spawn, rank));
        else pen.symbol(spawn.at, rated, tip(spawn, rank), { colour: css(along(SAFETY_COLOURS, risk(spawn) / worst)) });
        if (pen.shows(spawn.at)) pen.label(spawn.at, `${rank + 1}`, LIGHT, 9 * pen.size + 9);
      });
    },
    panel: () => [
      heading("Spawn safety"),
      paragraph(isPlayed
        ? "The colour and the order go by the share of lives that ended within 10 seconds, as far as the number of lives bears it out."
        : "The colour is the share of the map's ground that has a clear view of the spawn."),
      rampKey(SAFETY_COLOURS, "0%", percent(worst)),
      page.key,
      table(["Spawn", ...(isPlayed ? ["Died early", "Lives"] : []), "Seen from", "Spawns in sight"], ranked.map(row)),
      ...advice(page.content),
    ],
  };
}

function itemsView(page) {
  const { history, sites: { pickups } } = page.content;
  const ranked = pickups.toSorted((a, b) => b.taken - a.taken);
  const most = Math.max(1, ranked[0]?.taken ?? 0);
  const unused = history ? ranked.filter((pickup) => !pickup.taken) : [];
  const classes = new Map();
  for (const { name, taken } of ranked) {
    const [places, times] = classes.get(name) ?? [0, 0];
    classes.set(name, [places + 1, times + taken]);
  }
  const classRows = [...classes]
    .sort(([, a], [, b]) => b[1] - a[1] || b[0] - a[0])
    .map(([label, [places, times]]) => ({ label, cells: [whole(places), ...(history ? [whole(times)] : [])] }));
  const row = (pickup) => page.findings.row(pickup, pickup.taken ? [whole(pickup.taken)] : [], pickup.name, standing(pickup));
  return {
    id: "items",
    title: "Item use",
    draw(pen) {
      if (!history) return pickups.forEach((pickup) => drawSite(pen, pickup));
      for (const { at, kind, name, taken } of ranked) {
        const tip = `${name}: taken ${counted(taken, "time")}`;
        if (taken) pen.symbol(at, { ...SITE_LOOKS[kind], shape: "round" }, tip, { size: 3 + 11 * Math.sqrt(taken / most) });
        else pen.symbol(at, look("never taken", "ring", 3.5, ALARM), tip);
      }
    },
    panel: () => [
      heading("Item use"),
      paragraph(history ? "The larger a circle, the more often its pickup was taken." : "What lies on the map."),
      page.key,
      ...advice(page.content),
      ...section("Most taken", ["Pickup", "Taken"], ranked.filter((pickup) => pickup.taken).slice(0, 8).map(row)),
      ...section("By class", ["Class", "Places", ...(history ? ["Taken"] : [])], classRows),
      ...section(`Never taken (${unused.length})`, ["Pickup"], unused.map(row)),
    ],
  };
}
