
const BODY_NUMBERS = 5;

/** Holds one decoded frame, and moves to any other. */
class FrameCursor {
  /**
   * @param {FramesData} data
   * @param {Uint8Array} bytes
   */
  constructor(data, bytes) {
    this.data = data;
    this.bytes = bytes;
    this.index = -1;
    /** @type {number[][]} */
    this.rows = [];
  }

  /** @param {number} index */
  moveTo(index) {
    const key = index - index % this.data.framesPerKey;
    if (this.index < key || this.index > index) this.index = key - 1;
    while (this.index < index) this.decode(++this.index);
    return this.rows;
  }

  /** @param {number} index */
  decode(index) {
    const reader = new VarintReader(this.bytes, this.data.offsets[index]);
    const isKey = index % this.data.framesPerKey === 0;
    this.rows.length = reader.next();
    for (let number = 0; number < this.rows.length; ++number) {
      const row = this.rows[number] ??= [];
      const length = reader.next();
      if (row.length > length) row.length = length;
      if (isKey) row.fill(0);
      while (row.length < length) row.push(0);
      for (let at = 0; at < length;) {
        const change = reader.next();
        const size = Math.floor(change / 3);
        if (change % 3 === 0) at += size;
        else row[at++] += change % 3 === 1 ? size : -size;
      }
    }
  }
}

/** Where the agents are, and what the systems drew, at any moment. */
class Frames {
  /**
   * @param {FramesData} data
   * @param {Uint8Array} bytes
   * @param {number} dt
   */
  constructor(data, bytes, dt) {
    this.data = data;
    this.dt = dt;
    this.before = new FrameCursor(data, bytes);
    this.after = new FrameCursor(data, bytes);
    this.layers = [...new Set(data.styles.map(([, layer]) => data.words[layer]))].sort();
  }

  /** @param {number} tick */
  indexAt(tick) {
    return Math.max(countUpTo(this.data.ticks.length, (at) => this.data.ticks[at], tick) - 1, 0);
  }

  /** @param {number} tick */
  rowsAt(tick) {
    return this.before.moveTo(this.indexAt(tick));
  }

  /**
   * By agent. Between two frames a body glides from one to the other, unless it was teleported.
   * @param {number} tick
   * @returns {(Pose|undefined)[]}
   */
  posesAt(tick) {
    const fastestGlide = 60;  // metres a second
    const {ticks} = this.data;
    const index = this.indexAt(tick);
    const glides = tick > ticks[index] && index + 1 < ticks.length;
    const gap = glides ? ticks[index + 1] - ticks[index] : 1;
    const later = glides ? this.after.moveTo(index + 1) : [];
    const fraction = (tick - ticks[index]) / gap;
    return this.before.moveTo(index).slice(1).map((from, agent) => {
      if (from.length === 0) return undefined;
      let to = later[agent + 1];
      if (!to?.length || Math.hypot(to[0] - from[0], to[2] - from[2]) > 100 * fastestGlide * gap * this.dt) to = from;
      const turn = (to[3] - from[3]) / 100;
      return {
        agent,
        x: (from[0] + (to[0] - from[0]) * fraction) / 100,
        y: (from[1] + (to[1] - from[1]) * fraction) / 100,
        z: (from[2] + (to[2] - from[2]) * fraction) / 100,
        yaw: from[3] / 100 + (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI))) * fraction,
        radius: from[4] / 100,
      };
    });
  }

  /**
   * Where some of the agents go, judged from up to 100 frames.
   * @param {(agent: number) => boolean} counts
   * @param {Bounds} [map] The margin round an agent stops at its edge.
   * @returns {Bounds|null}
   */
  boundsOf(counts, map = {left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity}) {
    const {ticks, framesPerKey} = this.data;
    const bounds = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity};
    const stride = framesPerKey * Math.ceil(ticks.length / framesPerKey / 100);
    for (let index = 0; index < ticks.length + stride; index += stride) {
      for (const pose of this.posesAt(ticks[Math.min(index, ticks.length - 1)])) {
        if (!pose || !counts(pose.agent)) continue;
        const {x, z, radius} = pose;
        bounds.left = Math.min(bounds.left, clamp(map.left, x - radius - 5, x - radius));
        bounds.right = Math.max(bounds.right, clamp(map.right, x + radius, x + radius + 5));
        bounds.top = Math.min(bounds.top, clamp(map.top, z - radius - 5, z - radius));
        bounds.bottom = Math.max(bounds.bottom, clamp(map.bottom, z + radius, z + radius + 5));
      }
    }
    return bounds.left < bounds.right ? bounds : null;
  }
}
