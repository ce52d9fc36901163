// Turns a grid of weights into a smooth picture, to lay over the ground.

const HEAT_COLOURS = [[66, 40, 130], [160, 44, 125], [230, 85, 70], [252, 170, 50], [255, 245, 170]];

class HeatMap {
  /**
   * `spread` is the blur in squares. Weights are added up, unless `isMean` is set.
   * With `isClipped`, the heat stops at the edge of the ground.
   */
  constructor({ side, squares }, frame, { spread, isMean = false, isClipped = false }) {
    const [left, bottom, right, top] = frame.map((edge) => Math.round(edge / side));
    Object.assign(this, { side, squares, spread, isMean, isClipped, left, bottom, pictures: new Map() });
    [this.columns, this.rows] = [right - left + 1, top - bottom + 1];
  }

  blurred(values) {
    const reach = Math.ceil(2.5 * this.spread);
    const weights = Array.from({ length: 2 * reach + 1 }, (_, at) => Math.exp(-(((at - reach) / this.spread) ** 2) / 2));
    const pass = (source, stride, length) => {
      const result = new Float32Array(source.length);
      source.forEach((value, index) => {
        const place = Math.floor(index / stride) % length;
        for (let by = Math.max(-reach, -place); value && by <= reach && place + by < length; by++) {
          result[index + by * stride] += value * weights[by + reach];
        }
      });
      return result;
    };
    return pass(pass(values, 1, this.columns), this.columns, this.rows);
  }

  /** Of the floors over each other, a mean shows the highest, which is the one in view. */
  field(floor) {
    const [sums, counts, floors] = [0, 0, -1].map((start) => new Float32Array(this.columns * this.rows).fill(start));
    for (const [column, row, on, weight] of this.squares) {
      const [x, y] = [column - this.left, row - this.bottom];
      if ((floor !== null && on !== floor) || x < 0 || y < 0 || x >= this.columns || y >= this.rows) continue;
      const index = y * this.columns + x;
      if (!this.isMean) sums[index] += weight;
      else if (on >= floors[index]) [sums[index], counts[index], floors[index]] = [weight, 1, on];
    }
    const field = this.blurred(sums);
    if (!this.isMean) return field;
    const cover = this.blurred(counts);
    return field.map((sum, index) => (cover[index] ? Math.max(sum / cover[index], 1e-6) : 0));
  }

  /** The value with the hottest colour, on every floor. A few freak squares do not dim the rest. */
  get peak() {
    if (this.hottest === undefined) {
      const values = this.isMean ? Float32Array.from(this.squares, (square) => square[3]) : this.field(null);
      const sorted = values.filter((value) => value > 0).sort();
      this.hottest = sorted[Math.floor(sorted.length * 0.995)] ?? 1;
    }
    return this.hottest;
  }

  picture(floor) {
    if (!this.pictures.has(floor)) {
      const image = new ImageData(this.columns, this.rows);
      this.field(floor).forEach((value, index) => {
        if (!value) return;
        const share = this.isMean ? value / this.peak : (value / this.peak) ** 0.7;
        const opacity = this.isMean ? 0.85 : Math.min(0.92, share * 3.5);
        image.data.set([...along(HEAT_COLOURS, share), 255 * opacity], 4 * index);
      });
      const canvas = make("canvas", { width: this.columns, height: this.rows });
      canvas.getContext("2d").putImageData(image, 0, 0);
      this.pictures.set(floor, canvas);
    }
    return this.pictures.get(floor);
  }

  draw({ context, camera, ground, floor }) {
    const { side } = this;
    camera.inMapUnits(context, () => {
      if (this.isClipped) context.clip(ground.outline(floor));
      context.imageSmoothingQuality = "high";
      const corner = [(this.left - 0.5) * side, (this.bottom - 0.5) * side];
      context.drawImage(this.picture(floor), ...corner, this.columns * side, this.rows * side);
    });
  }
}
