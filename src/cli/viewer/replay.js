'use strict';

/** @type {Map<string, string>} */
const STATE_COLORS = new Map([
  ['patrol', '#6fcf97'], ['search', '#f2c94c'], ['chase', '#f2994a'], ['attack', '#ff5c5c'],
  ['flee', '#c58bf2'], ['dead', '#6b7280'], ['moving', '#9db4d6'], ['idle', '#8793a6'],
]);

/**
 * Other states take a blue of their own, which keeps warm colours for danger.
 * @param {string} state
 * @returns {string}
 */
function stateColor(state) {
  let hash = 0;
  for (const letter of state) hash = (hash * 31 + letter.charCodeAt(0)) % 9973;
  return STATE_COLORS.get(state) ?? `hsl(${175 + hash % 70}, 85%, 72%)`;
}

/**
 * The number of items at the front of a sorted list whose first number is at most `tick`.
 * @param {(FrameData|EventData)[]} list
 * @param {number} tick
 * @returns {number}
 */
function countUpTo(list, tick) {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >> 1;
    if (list[middle][0] <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Answers questions about the recorded run. */
class Replay {
  /** @param {ReplayData} data */
  constructor(data) {
    this.data = data;
    this.firstTick = data.frames[0][0];
    this.lastTick = data.frames[data.frames.length - 1][0];
    this.walkable = new Uint8Array(data.map ? data.map.width * data.map.height : 0);
    let cell = 0;
    data.map?.runs.forEach((length, run) => this.walkable.fill(run % 2, cell, cell += length));
  }

  /**
   * @param {number} tick
   * @returns {FrameData}
   */
  frameAt(tick) {
    return this.data.frames[Math.max(0, countUpTo(this.data.frames, tick) - 1)];
  }

  /**
   * @param {number} tick
   * @returns {AgentPose[]}
   */
  posesAt(tick) {
    const bodies = this.frameAt(tick)[1];
    /** @type {AgentPose[]} */
    const poses = [];
    for (let at = 0; at < bodies.length; at += 6) {
      const [agent, x, y, z, yaw, state] = bodies.slice(at, at + 6);
      poses.push({agent, x, y, z, yaw, state: this.data.words[state]});
    }
    return poses;
  }

  /** @returns {string[]} */
  layers() {
    /** @type {Set<string>} */
    const names = new Set();
    for (const frame of this.data.frames) {
      for (const shape of frame[2]) names.add(this.data.words[shape[1]]);
    }
    return [...names].sort();
  }

  /** @returns {Bounds} Where the agents with minds go, or all agents if none has one. */
  actionBounds() {
    const hasMinds = this.data.agents.some((agent) => agent.hasMind);
    const bounds = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity};
    for (const [, bodies] of this.data.frames) {
      for (let at = 0; at < bodies.length; at += 6) {
        if (hasMinds && !this.data.agents[bodies[at]].hasMind) continue;
        bounds.left = Math.min(bounds.left, bodies[at + 1] - 6);
        bounds.right = Math.max(bounds.right, bodies[at + 1] + 6);
        bounds.top = Math.min(bounds.top, bodies[at + 3] - 6);
        bounds.bottom = Math.max(bounds.bottom, bodies[at + 3] + 6);
      }
    }
    return bounds.left < bounds.right ? bounds : this.mapBounds() ?? {left: -10, top: -10, right: 10, bottom: 10};
  }

  /** @returns {Bounds|null} */
  mapBounds() {
    const map = this.data.map;
    return map && {left: map.x, top: map.z, right: map.x + map.width * map.cellSize, bottom: map.z + map.height * map.cellSize};
  }

  /**
   * Metres that a ray goes before a wall, at most `range`.
   * @param {number} x
   * @param {number} z
   * @param {number} yaw
   * @param {number} range
   * @returns {number}
   */
  reach(x, z, yaw, range) {
    const map = this.data.map;
    if (!map) return range;
    const start = [(x - map.x) / map.cellSize, (z - map.z) / map.cellSize];
    const way = [Math.sin(yaw), Math.cos(yaw)];
    const cell = start.map(Math.floor);
    const next = [0, 1].map((axis) => way[axis] ? (cell[axis] + (way[axis] > 0 ? 1 : 0) - start[axis]) / way[axis] : Infinity);
    for (let gone = 0; gone * map.cellSize < range;) {
      const inside = cell[0] >= 0 && cell[0] < map.width;
      if (!inside || !this.walkable[cell[1] * map.width + cell[0]]) return gone * map.cellSize;
      const axis = next[0] < next[1] ? 0 : 1;
      gone = next[axis];
      next[axis] += 1 / Math.abs(way[axis]);
      cell[axis] += Math.sign(way[axis]);
    }
    return range;
  }
}
