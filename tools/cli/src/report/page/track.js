// One bot's samples in a replay.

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

function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
