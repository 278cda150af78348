/** How many numbers begin a slot's row. */
const BODY_NUMBERS = 6;

/** Holds one decoded frame, and moves to any other. */
class FrameCursor {
  constructor() {
    /** @type {Segment|null} */
    this.segment = null;
    this.index = -1;
    /** @type {number[][]} */
    this.rows = [];
  }

  /** @param {Frame} frame */
  moveTo({segment, index}) {
    const key = index - index % segment.framesPerKey;
    if (this.segment !== segment || this.index < key || this.index > index) this.index = key - 1;
    this.segment = segment;
    while (this.index < index) this.decode(segment, ++this.index);
    return this.rows;
  }

  /** @type {(segment: Segment, index: number) => void} */
  decode({bytes, offsets, framesPerKey}, index) {
    const reader = new VarintReader(bytes, offsets[index]);
    const isKey = index % framesPerKey === 0;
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

/** Frames in order of time, from any number of clips. */
class Track {
  constructor() {
    /** @type {Frame[]} */
    this.frames = [];
    this.cursor = new FrameCursor();
  }

  /** @type {(clip: Clip, data: TrackData, bytes: Uint8Array) => void} */
  add({words, styles}, {ticks, times, offsets, framesPerKey}, bytes) {
    const segment = {words, styles, offsets, framesPerKey, bytes};
    ticks.forEach((tick, index) => this.frames.push({tick, time: times[index], segment, index}));
  }

  /** @param {number} tick */
  indexAt(tick) {
    return Math.max(countUpTo(this.frames.length, (at) => this.frames[at].tick, tick) - 1, 0);
  }

  /** @type {(tick: number) => Frame|undefined} The last at or before the tick, or else the first. */
  frameAt(tick) {
    return this.frames[this.indexAt(tick)];
  }
}

/** Where the agents are at any moment, and what time it is. */
class BodyTrack extends Track {
  constructor() {
    super();
    this.laterCursor = new FrameCursor();
  }

  /** @param {number} tick How many seconds a tick takes there. */
  dtAt(tick) {
    const index = Math.min(this.indexAt(tick), this.frames.length - 2);
    const [from, to] = [this.frames[index], this.frames[index + 1]];
    return from && to.time > from.time ? (to.time - from.time) / (to.tick - from.tick) : 1 / 60;
  }

  /** @param {number} tick In seconds. */
  timeAt(tick) {
    const frame = this.frames[this.indexAt(tick)];
    return frame.time + (tick - frame.tick) * this.dtAt(tick);
  }

  /** @param {number} time In seconds. */
  tickAt(time) {
    const frame = this.frames[Math.max(countUpTo(this.frames.length, (at) => this.frames[at].time, time) - 1, 0)];
    return frame.tick + (time - frame.time) / this.dtAt(frame.tick);
  }

  /**
   * By agent. Between two frames a body glides from one to the other, unless it was teleported.
   * @param {number} tick
   */
  posesAt(tick) {
    const fastestGlide = 60;  // metres a second
    const index = this.indexAt(tick);
    const frame = this.frames[index];
    const next = (tick > frame.tick && this.frames[index + 1]) || frame;
    const later = next === frame ? [] : this.laterCursor.moveTo(next);
    const fraction = next === frame ? 0 : (tick - frame.tick) / (next.tick - frame.tick);
    /** @type {(Pose|undefined)[]} */
    const poses = [];
    this.cursor.moveTo(frame).forEach((from, slot) => {
      if (from.length === 0) return;
      let to = later[slot];
      if (to?.[0] !== from[0] || Math.hypot(to[1] - from[1], to[3] - from[3]) > 100 * fastestGlide * (next.time - frame.time)) to = from;
      const turn = (to[4] - from[4]) / 100;
      poses[from[0]] = {
        agent: from[0],
        x: (from[1] + (to[1] - from[1]) * fraction) / 100,
        y: (from[2] + (to[2] - from[2]) * fraction) / 100,
        z: (from[3] + (to[3] - from[3]) * fraction) / 100,
        yaw: from[4] / 100 + (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI))) * fraction,
        radius: from[5] / 100,
      };
    });
    return poses;
  }

  /**
   * Where some of the agents go, judged from up to 100 frames.
   * @param {(agent: number) => boolean} counts
   * @param {Bounds} [map] The margin round an agent stops at its edge.
   * @returns {Bounds|null}
   */
  boundsOf(counts, map = {left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity}) {
    const {frames} = this;
    const {framesPerKey} = frames[0].segment;
    const bounds = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity};
    const stride = framesPerKey * Math.ceil(frames.length / framesPerKey / 100);
    for (let index = 0; index < frames.length + stride; index += stride) {
      for (const pose of this.posesAt(frames[Math.min(index, frames.length - 1)].tick)) {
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
