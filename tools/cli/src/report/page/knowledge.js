// What the chosen bot of a replay knew and meant to do: on the map, and in words.

const MIND_LOOKS = {
  fan: look("its fan of sight", "line", 1, "#ffe58f90"),
  path: look("its path", "line", 2.5, "#7ee787"),
  goal: look("where it is going", "ring", 8, "#7ee787"),
  seen: look("an enemy that it sees", "diamond", 13, "#ff8bd1"),
  lead: look("where it places an unseen enemy", "ring", 9, "#ff8bd1"),
  expected: look("where it expects one to appear", "cross", 6, "#d2a8ff"),
};
const LEAD_WORDS = {
  sight: "saw an enemy",
  steps: "heard steps",
  gunfire: "heard shots",
  wound: "was hit by someone",
  radio: "was told of an enemy",
};

/** At a sample in which it was alive. */
function drawKnowledge(pen, replay, bot, sample) {
  const { context } = pen;
  const pinOf = (track) => track.pose(sample === replay.sample ? replay.moment : sample, replay.step).pin;
  const [pin, { pin: sampled, yaw }] = [pinOf(bot), bot.pose(sample, replay.step)];
  const reach = (ray) => bot.fan[sample * replay.rays.length + ray] * replay.fan_grain;
  const ends = replay.rays.map((degrees, ray) => toward(sampled, yaw + degrees, reach(ray)));
  pen.stroke([pin, ...ends, pin], "#ffe58f30", 1);
  context.fillStyle = "#ffe58f1c";
  context.fill();
  for (const end of ends) pen.line([pin, end], MIND_LOOKS.fan);

  const [corners, to, sees, leads, expects] = ["path", "to", "sees", "leads", "expects"].map((column) => bot.latest(column, sample));
  const path = [pin];
  for (let index = 0; index < corners.length; index += 2) path.push(corners.slice(index, index + 2));
  pen.stroke(path, DARK, 5);
  pen.line(path, MIND_LOOKS.path);
  if (to) {
    pen.stroke([path.at(-1), to], MIND_LOOKS.path.colour, 1.5, [2, 5]);
    pen.symbol(to, MIND_LOOKS.goal);
  }
  for (const seen of sees) pen.symbol(pinOf(replay.bots[seen]), MIND_LOOKS.seen);
  for (const [source, x, y] of leads) {
    pen.symbol([x, y], MIND_LOOKS.lead);
    pen.label([x, y], source, MIND_LOOKS.lead.colour, -18);
  }
  if (expects) pen.symbol(expects, MIND_LOOKS.expected);
}

function tellKnowledge(replay, bot, sample) {
  const [goal, reason, sees, odds, leads] = ["goal", "reason", "sees", "odds", "leads"].map((column) => bot.latest(column, sample));
  const [{ pin }, time] = [bot.pose(sample, replay.step), replay.start + sample * replay.step];
  const lead = ([source, x, y, when]) =>
    `It ${LEAD_WORDS[source] ?? source}, ${whole(Math.max(0, time - when))} s ago and ${whole(Math.hypot(x - pin[0], y - pin[1]))} units away.`;
  return [
    `Goal: ${goal}${reason ? `, as ${reason}` : ""}.`,
    sees.length ? `It sees ${sees.map((seen) => replay.bots[seen].name).join(" and ")}.` : "It sees no enemy.",
    ...(odds === null ? [] : [`It puts its odds at ${odds / 10} to 1.`]),
    ...leads.map(lead),
  ];
}
