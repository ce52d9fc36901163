// The views of pickups and spawns: the layout, spawn safety and item use.

const SITE_LOOKS = {
  weapon: ["diamond", 6, "#ffd33d"],
  ammo: ["round", 2.8, "#f0883e"],
  health: ["round", 3.2, "#56d364"],
  item: ["round", 3.2, "#56d4dd"],
  spawn: ["square", 3.5, LIGHT],
};
const SAFETY_COLOURS = [[88, 166, 255], [240, 230, 170], [255, 90, 80]];

const shortName = (pickup) => pickup.name.replace(/^(weapon|item)_/, "");

function standing({ reason, equipment }) {
  return reason ?? (equipment && `takes a ${equipment.join(" and a ").replaceAll("_", " ")}`);
}

function drawSite(pen, site) {
  const [shape, radius, colour] = SITE_LOOKS[site.kind ?? "spawn"];
  pen.symbol(site.at, shape, radius, colour, [site.name ?? "spawn", standing(site)].filter(Boolean).join(": "));
  if (site.reason) pen.symbol(site.at, "ring", 10, ALARM);
}

function layoutView(page) {
  const { plan, sites, physics } = page.content;
  const TELEPORT = "#56d4dd90";
  const reached = (list) => `${list.filter((site) => !site.reason).length} of ${list.length}`;
  const facts = [
    ["Pickups that can be reached", reached(sites.pickups)],
    ["Spawns that lead somewhere", reached(sites.spawns)],
    ["Floors", whole(plan.floors.length)],
    ["Gravity, speed and step", `${physics.gravity}, ${physics.max_speed}, ${physics.step_height}`],
  ];
  const placeRow = (place) => {
    const floor = place.floors[0] === place.floors[1] ? place.floors[0] : null;
    return { label: place.name, onChoose: () => page.goTo([...Landmarks.middle(place), place.heights[0], floor]) };
  };
  return {
    id: "layout",
    title: "Layout",
    tinted: Object.keys(GROUND_COLOURS),
    shades: HEIGHT_SHADES,
    draw(pen) {
      for (const ends of plan.teleports.filter((ends) => ends.some((end) => pen.shows(end)))) {
        pen.line(ends, TELEPORT, 1.5, [2, 5]);
        pen.symbol(ends[0], "ring", 5, TELEPORT, "teleporter");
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
      keys([
        ...Object.entries(SITE_LOOKS).map(([name, [shape, , colour]]) => [name, colour, shape]),
        ...page.ground.keys(Object.keys(GROUND_COLOURS)),
      ]),
      table([], facts.map(([label, value]) => ({ label, cells: [value] }))),
      ...advice(page.content),
      ...section("Places", [], plan.places.map(placeRow)),
      ...section("Marked spots", [], plan.marks.map(({ at, kind }) => rowAt(page, at, [], kind))),
    ],
  };
}

function spawnsView(page) {
  const { spawns } = page.content.sites;
  const isPlayed = spawns.some((spawn) => spawn.lives > 0);
  const risk = (spawn) => (isPlayed ? spawn.cut_short / Math.max(1, spawn.lives) : spawn.exposure / 100);
  const worst = Math.max(isPlayed ? 0.5 : 0.25, ...spawns.map(risk));
  const ranked = spawns.toSorted((a, b) => risk(b) - risk(a));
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
    return rowAt(page, spawn.at, cells, `Spawn ${rank + 1}`, spawn.reason);
  };
  return {
    id: "spawns",
    title: "Spawn safety",
    draw(pen) {
      const pairs = spawns.flatMap((spawn, index) =>
        spawn.seen_by.filter((other) => other < index).map((other) => [spawn.at, spawns[other].at]));
      const faint = `rgb(255 107 107 / ${Math.min(0.55, 4 / Math.sqrt(pairs.length))})`;
      for (const ends of pairs) if (ends.some((end) => pen.shows(end))) pen.line(ends, faint, 1, [4, 4]);
      ranked.forEach((spawn, rank) => {
        const colour = isPlayed && !spawn.lives ? "#6e7681" : css(along(SAFETY_COLOURS, risk(spawn) / worst));
        pen.symbol(spawn.at, "round", 9, colour, tip(spawn, rank));
        if (pen.shows(spawn.at)) pen.label(spawn.at, `${rank + 1}`, LIGHT, 9 * pen.size + 9);
      });
    },
    panel: () => [
      heading("Spawn safety"),
      paragraph(isPlayed
        ? "The colour is the share of lives that ended within 10 seconds. Few lives make a rough figure."
        : "The colour is the share of the map's ground that has a clear view of the spawn."),
      paragraph("Dashed lines join spawns that see each other. The most dangerous comes first."),
      rampKey(SAFETY_COLOURS, "0%", percent(worst)),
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
  const row = (pickup) => rowAt(page, pickup.at, pickup.taken ? [whole(pickup.taken)] : [], pickup.name, standing(pickup));
  return {
    id: "items",
    title: "Item use",
    draw(pen) {
      if (!history) return pickups.forEach((pickup) => drawSite(pen, pickup));
      for (const { at, kind, name, taken } of ranked) {
        const tip = `${name}: taken ${counted(taken, "time")}`;
        if (taken) pen.symbol(at, "round", 3 + 11 * Math.sqrt(taken / most), SITE_LOOKS[kind][2], tip);
        else pen.symbol(at, "ring", 3.5, ALARM, tip);
      }
    },
    panel: () => [
      heading("Item use"),
      paragraph(history ? "The larger a circle, the more often its pickup was taken." : "What lies on the map."),
      keys([
        ...["weapon", "ammo", "health", "item"].map((kind) => [kind, SITE_LOOKS[kind][2], history ? "round" : SITE_LOOKS[kind][0]]),
        ...(unused.length ? [["never taken", ALARM, "ring"]] : []),
      ]),
      ...advice(page.content),
      ...section("Most taken", ["Pickup", "Taken"], ranked.filter((pickup) => pickup.taken).slice(0, 8).map(row)),
      ...section("By class", ["Class", "Places", ...(history ? ["Taken"] : [])], classRows),
      ...section(`Never taken (${unused.length})`, ["Pickup"], unused.map(row)),
    ],
  };
}
