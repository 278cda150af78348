
/** The map from above, floor by floor. */
class Ground {
  /**
   * @param {MapData} map
   * @param {Uint8Array[]} floorRuns
   */
  constructor(map, floorRuns) {
    this.map = map;
    const [left, , top] = map.origin;
    /** @type {Bounds} */
    this.bounds = {left, top, right: left + map.width * map.cellSize, bottom: top + map.height * map.cellSize};
    this.highest = 1;
    this.floors = floorRuns.map((runs) => {
      const cells = new Uint16Array(map.width * map.height);
      for (let reader = new VarintReader(runs), cell = 0; reader.at < runs.length;) {
        const value = reader.next();
        cells.fill(value, cell, cell += reader.next());
        this.highest = Math.max(this.highest, value);
      }
      return cells;
    });
    /** @type {HTMLCanvasElement[]} */
    this.pictures = [];
  }

  /**
   * The level may have more floors at another tick, and those show its top.
   * @param {number} floor
   */
  cellsOf(floor) {
    return this.floors[Math.min(floor, this.floors.length - 1)];
  }

  /**
   * One pixel for each cell. Higher ground is lighter, and the foot of a drop is in shadow.
   * @param {number} floor
   */
  picture(floor) {
    if (this.pictures[floor]) return this.pictures[floor];
    const {width, height, heightStep} = this.map;
    const cells = this.cellsOf(floor);
    const image = new ImageData(width, height);
    const drop = 0.6 / heightStep;
    const range = Math.max(this.highest - 1, 3 / heightStep);
    for (let cell = 0; cell < cells.length; ++cell) {
      if (cells[cell] === 0) continue;
      const isShaded = Math.max(cells[cell - 1], cells[cell + 1], cells[cell - width], cells[cell + width]) > cells[cell] + drop;
      const light = isShaded ? 0.55 : 1 + 0.9 * (cells[cell] - 1) / range;
      image.data[4 * cell] = 50 * light;
      image.data[4 * cell + 1] = 58 * light;
      image.data[4 * cell + 2] = 72 * light;
      image.data[4 * cell + 3] = 255;
    }
    const picture = Object.assign(document.createElement('canvas'), {width, height});
    picture.getContext('2d')?.putImageData(image, 0, 0);
    return this.pictures[floor] = picture;
  }

  /**
   * Whether a point is neither under the ground that this floor shows, nor on ground that it cuts off.
   * @param {number} floor
   * @param {{x: number, y: number, z: number}} point
   */
  shows(floor, {x, y, z}) {
    if (this.floors.length === 1) return true;
    const {width, height, cellSize, heightStep, origin} = this.map;
    const cell = clamp(Math.floor((z - origin[2]) / cellSize), 0, height - 1) * width +
                 clamp(Math.floor((x - origin[0]) / cellSize), 0, width - 1);
    const head = 1 + (y + 0.75 - origin[1]) / heightStep;
    const shown = this.cellsOf(floor)[cell];
    return shown <= head && !this.floors.some((cells) => cells[cell] > shown && cells[cell] <= head);
  }

  /**
   * Metres that a ray goes before a wall, at most `range`.
   * @param {number} x
   * @param {number} z
   * @param {number} yaw
   * @param {number} range
   */
  reach(x, z, yaw, range) {
    const {width, cellSize, origin} = this.map;
    const cells = this.floors[0];
    const fromX = (x - origin[0]) / cellSize, fromZ = (z - origin[2]) / cellSize;
    const wayX = Math.sin(yaw), wayZ = Math.cos(yaw);
    let column = Math.floor(fromX), row = Math.floor(fromZ);
    let nextX = wayX ? (column + Number(wayX > 0) - fromX) / wayX : Infinity;
    let nextZ = wayZ ? (row + Number(wayZ > 0) - fromZ) / wayZ : Infinity;
    for (let gone = 0; gone * cellSize < range;) {
      if (column < 0 || column >= width || !cells[row * width + column]) return gone * cellSize;
      gone = Math.min(nextX, nextZ);
      if (nextX < nextZ) {
        nextX += 1 / Math.abs(wayX);
        column += Math.sign(wayX);
      } else {
        nextZ += 1 / Math.abs(wayZ);
        row += Math.sign(wayZ);
      }
    }
    return range;
  }
}
