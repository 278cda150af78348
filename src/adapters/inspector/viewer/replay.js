/** Holds the run so far, and answers questions about it. */
class Replay {
  /** @param {boolean} isDeflated */
  constructor(isDeflated) {
    this.unpack = (/** @type {Packed} */ packed) => unpack(packed, isDeflated);
    /** Goes up with each change. */
    this.version = 0;
    /** @type {Agent[]} */
    this.agents = [];
    /** @type {Map<string, number>} */
    this.agentOfEntity = new Map();
    this.hasMinds = false;
    /** @type {JsonObject[]} */
    this.outlines = [];
    /** @type {EventData[]} */
    this.events = [];
    this.eventsLeftOut = 0;
    this.bodies = new BodyTrack();
    this.drawings = new Track();
    /** @type {Map<string, string>} The colour of each layer that has been drawn in. */
    this.layers = new Map();
    this.statePalette = new Palette((state) => STATE_COLORS.get(state));
    this.groupPalette = new Palette(colorNamedIn);
    for (const state of STATE_COLORS.keys()) this.statePalette.colorOf(state);

    /** @type {({map: MapData, floorRuns: Uint8Array[]}|null)[]} */
    this.maps = [];
    /** @type {Clip['mapChanges']} */
    this.mapChanges = [];
    this.floorCount = 1;
    /** @type {Map<number, Ground>} The last few that were shown. */
    this.grounds = new Map();

    this.lastFiltered = {version: 0, selected: -1, eventKind: '', events: this.events};
    /** @type {{lines: Packed, samples: Promise<Reasons[]>}|null} */
    this.lastBlock = null;
  }

  get firstTick() {
    return this.bodies.frames[0].tick;
  }

  get lastTick() {
    return this.bodies.frames[this.bodies.frames.length - 1].tick;
  }

  /** @param {Clip} clip */
  async add(clip) {
    const [events, bodies, drawings] = await Promise.all([clip.events, clip.bodies.bytes, clip.drawings.bytes].map(this.unpack));
    const maps = await Promise.all(clip.maps.map(async (map) => map && {map, floorRuns: await Promise.all(map.floors.map(this.unpack))}));
    if (clip.from !== null && this.bodies.frames.length > 0 && clip.from <= this.lastTick) this.keepBetween(0, clip.from);
    ++this.version;
    this.addAgents(clip);
    for (const outline of clip.outlines) this.outlines.push(outline);
    for (const event of JSON.parse(new TextDecoder().decode(events))) this.events.push(event);
    this.eventsLeftOut = clip.eventsLeftOut;
    this.bodies.add(clip, clip.bodies, bodies);
    this.drawings.add(clip, clip.drawings, drawings);
    for (const [, layer, color] of clip.styles) if (!this.layers.has(layer)) this.layers.set(layer, cssColor(color));
    for (const map of maps) this.maps.push(map);
    for (const change of clip.mapChanges) this.mapChanges.push(change);
    this.floorCount = maps.reduce((most, map) => Math.max(most, map?.floorRuns.length ?? 1), this.floorCount);
  }

  /** @param {Clip} clip */
  addAgents({agents, traits, states, words, reasons}) {
    for (const [id, entity] of agents) {
      this.agentOfEntity.set(String(entity), this.agents.length);
      this.agents.push({id, entity, group: id.replace(/[-#][^-#]*$/, '') || 'unnamed', role: '', hasMind: false, states: [], reasons: []});
    }
    for (const [agent, group, role, hasMind] of traits) {
      Object.assign(this.agents[agent], {role, hasMind}, group && {group});
      this.hasMinds ||= hasMind;
    }
    for (const {group} of this.agents.slice(this.agents.length - agents.length)) this.groupPalette.colorOf(group);
    for (let at = 0; at < states.length; at += 3) {
      const known = this.agents[states[at + 1]].states;
      const state = words[states[at + 2]];
      if (state !== (known[known.length - 1]?.[1] ?? '')) known.push([states[at], state]);
      this.statePalette.colorOf(state);
    }
    for (const [agent, firstTick, lines] of reasons) this.agents[agent].reasons.push({firstTick, endTick: Infinity, lines});
  }

  /** @type {(first: number, end: number) => void} Forgets the ticks before `first`, and those from `end` on. */
  keepBetween(first, end) {
    ++this.version;
    for (const {frames} of [this.bodies, this.drawings]) keepBetween(frames, ({tick}) => tick, first + 1, end);
    keepBetween(this.mapChanges, ([tick]) => tick, first, end);
    this.events = this.events.filter(([tick]) => tick >= first && tick < end);
    for (const {states, reasons} of this.agents) {
      keepBetween(states, ([tick]) => tick, first, end);
      keepBetween(reasons, ({firstTick}) => firstTick, first, end);
      for (const block of reasons.slice(-1)) block.endTick = Math.min(block.endTick, end);
    }
  }

  /** @param {number} agent Whether the story is about it: it has a mind, or none has. */
  isLead(agent) {
    return !this.hasMinds || this.agents[agent].hasMind;
  }

  /** @param {number} tick Where the leads go, or else the map at this tick. */
  actionBounds(tick) {
    const map = this.groundAt(tick)?.bounds;
    return this.bodies.boundsOf((agent) => this.isLead(agent), map) ?? map ?? {left: -10, top: -10, right: 10, bottom: 10};
  }

  /** @param {number} tick */
  groundAt(tick) {
    const index = this.mapChanges[countUpTo(this.mapChanges.length, (at) => this.mapChanges[at][0], tick) - 1]?.[1];
    const held = this.maps[index];
    if (!held) return null;
    const ground = this.grounds.get(index) ?? new Ground(held.map, held.floorRuns);
    if (this.grounds.size > 8) this.grounds.clear();
    this.grounds.set(index, ground);
    return ground;
  }

  /** @param {string} state */
  stateStyle(state) {
    return `color:${textColor(this.statePalette.colorOf(state))}`;
  }

  /** @type {(agent: number, view: View) => string} */
  agentColor(agent, view) {
    const {state} = this.stateAt(agent, view.tick);
    return view.colorsGroups && state !== 'dead' ? this.groupPalette.colorOf(this.agents[agent].group) : this.statePalette.colorOf(state);
  }

  /**
   * The state is empty while the agent is absent.
   * @param {number} agent
   * @param {number} tick
   */
  stateAt(agent, tick) {
    const {states} = this.agents[agent];
    const [since, state] = states[countUpTo(states.length, (at) => states[at][0], tick) - 1] ?? [tick, ''];
    return {state, since};
  }

  /**
   * The selected agent's events, or everyone's, of the kind chosen. It is the same array until something changes.
   * @param {View} view
   */
  eventsIn({selected, eventKind}) {
    const {version, lastFiltered: last} = this;
    if (last.version !== version || last.selected !== selected || last.eventKind !== eventKind) {
      const events = this.events.filter(([, name, agent, other]) =>
          (selected < 0 || agent === selected || other === selected) && (!eventKind || name === eventKind));
      this.lastFiltered = {version, selected, eventKind, events};
    }
    return this.lastFiltered.events;
  }

  /**
   * The nearest tick before or after with an event, or on which the selected agent changed state.
   * @param {View} view
   * @param {-1|1} way
   */
  nextHappening(view, way) {
    const tick = Math.floor(view.tick);
    const changes = (!view.eventKind && this.agents[view.selected]?.states) || [];
    const ticks = [...this.eventsIn(view), ...changes].map(([when]) => when).filter((when) => (when - tick) * way > 0);
    return ticks.reduce((a, b) => way > 0 ? Math.min(a, b) : Math.max(a, b), way > 0 ? this.lastTick : this.firstTick);
  }

  /**
   * The newest sample at or before the tick.
   * @param {number} agent
   * @param {number} tick
   * @returns {Promise<Reasons|undefined>}
   */
  async reasonsAt(agent, tick) {
    const blocks = this.agents[agent].reasons;
    const block = blocks[countUpTo(blocks.length, (at) => blocks[at].firstTick, tick) - 1];
    if (!block) return undefined;
    if (this.lastBlock?.lines !== block.lines) {
      const lines = this.unpack(block.lines).then((bytes) => new TextDecoder().decode(bytes).split('\n'));
      this.lastBlock = {lines: block.lines, samples: lines.then((all) => all.slice(0, -1).map((line) => JSON.parse(line)))};
    }
    const samples = await this.lastBlock.samples;
    return samples[countUpTo(samples.length, (at) => samples[at][0], Math.min(tick, block.endTick - 1)) - 1];
  }

  /** @param {number} tick */
  timeText(tick) {
    return `${this.bodies.timeAt(tick).toFixed(1)} s`;
  }

  /** @type {(from: number, to: number) => string} Of the time between two ticks. */
  spanText(from, to) {
    const seconds = this.bodies.timeAt(to) - this.bodies.timeAt(from);
    return `${seconds.toFixed(seconds > 0 && seconds < 0.1 ? 2 : 1)} s`;
  }
}
