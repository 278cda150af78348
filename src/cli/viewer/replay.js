
/** Warm colours are kept for danger. */
const STATE_COLORS = new Map([
  ['patrol', '#6fcf97'], ['search', '#f2c94c'], ['chase', '#f2994a'], ['attack', '#ff5c5c'], ['flee', '#c58bf2'],
  ['dead', '#6b7280'], ['moving', '#8fb4e8'], ['idle', '#98a3b5'], ['arrived', '#6fcf97'], ['unreachable', '#ff5c5c'],
  ['', '#6b7280'],
]);
const SPARE_COLORS = ['#56ccf2', '#f497c6', '#b5e061', '#8c9eff', '#4fd1b9', '#e3c9a0', '#e4e8ef', '#d98ce6', '#3fa0e8',
                      '#d9d96a', '#c79079', '#a5e8d9'];

/** Answers questions about the recorded run. */
class Replay {
  /** @param {ReplayData} data */
  static async open(data) {
    const open = (/** @type {Packed} */ packed) => unpack(packed, data.isDeflated);
    const floorRuns = await Promise.all(data.maps.map((map) => Promise.all(map?.floors.map(open) ?? [])));
    return new Replay(data, new Frames(data.frames, await open(data.frames.bytes), data.dt), floorRuns);
  }

  /**
   * @param {ReplayData} data
   * @param {Frames} frames
   * @param {Uint8Array[][]} floorRuns For each of the maps.
   */
  constructor(data, frames, floorRuns) {
    this.data = data;
    this.agents = data.agents;
    this.frames = frames;
    this.floorRuns = floorRuns;
    this.floorCount = floorRuns.reduce((most, {length}) => Math.max(most, length), 1);
    /** @type {Map<number, Ground>} The last few that were shown. */
    this.grounds = new Map();
    const ground = this.groundAt(data.frames.ticks[0]);
    /** That of the tick in view. */
    this.ground = ground;
    this.firstTick = data.frames.ticks[0];
    this.lastTick = data.frames.ticks[data.frames.ticks.length - 1];
    this.agentOfEntity = new Map(data.agents.map(({entity}, agent) => [String(entity), agent]));
    const hasMinds = data.agents.some(({hasMind}) => hasMind);
    /** Whether the story is about an agent: it has a mind, or none has. */
    this.isLead = (/** @type {number} */ agent) => !hasMinds || data.agents[agent].hasMind;
    this.actionBounds = frames.boundsOf(this.isLead, ground?.bounds) ?? ground?.bounds ?? {left: -10, top: -10, right: 10, bottom: 10};

    this.stateColors = new Map(STATE_COLORS);
    /** @type {Map<string, string>} */
    this.groupColors = new Map();
    this.groups = data.agents.map(({id}) => id.replace(/[-#][^-#]*$/, ''));
    data.agents.forEach(({states}, agent) => {
      for (let at = 1; at < states.length; at += 2) {
        const state = data.words[states[at]];
        if (this.stateColors.has(state)) continue;
        this.stateColors.set(state, SPARE_COLORS[(this.stateColors.size - STATE_COLORS.size) % SPARE_COLORS.length]);
      }
      if (!this.groupColors.has(this.groups[agent]))
        this.groupColors.set(this.groups[agent], SPARE_COLORS[this.groupColors.size % SPARE_COLORS.length]);
    });
    /** @type {Map<number, number>} How many events have each name word. */
    this.eventCounts = new Map();
    for (const [, name] of data.events) this.eventCounts.set(name, (this.eventCounts.get(name) ?? 0) + 1);
    this.lastFiltered = {selected: -1, eventKind: -1, events: data.events};
    /** @type {{packed: Packed, samples: Promise<Reasons[]>}|null} */
    this.lastBlock = null;
  }

  /** @param {number} tick */
  groundAt(tick) {
    const index = this.data.mapChanges.reduce((found, [from, map]) => from <= tick ? map : found, 0);
    const map = this.data.maps[index];
    if (!map) return null;
    const ground = this.grounds.get(index) ?? new Ground(map, this.floorRuns[index]);
    if (this.grounds.size > 8) this.grounds.clear();
    this.grounds.set(index, ground);
    return ground;
  }

  /** @param {string} state */
  stateColor(state) {
    return this.stateColors.get(state) ?? 'inherit';
  }

  /**
   * @param {number} agent
   * @param {View} view
   */
  agentColor(agent, view) {
    return (view.colorsGroups && this.groupColors.get(this.groups[agent])) || this.stateColor(this.stateAt(agent, view.tick).state);
  }

  /**
   * The state is empty while the agent is absent.
   * @param {number} agent
   * @param {number} tick
   */
  stateAt(agent, tick) {
    const {states} = this.agents[agent];
    const count = countUpTo(states.length / 2, (at) => states[2 * at], tick);
    return count > 0 ? {state: this.data.words[states[2 * count - 1]], since: states[2 * count - 2]} : {state: '', since: tick};
  }

  /**
   * The selected agent's events, or everyone's, of the kind chosen. The same choice gives the same array.
   * @param {View} view
   */
  eventsIn({selected, eventKind}) {
    if (this.lastFiltered.selected !== selected || this.lastFiltered.eventKind !== eventKind) {
      const events = this.data.events.filter(([, name, agent, other]) =>
          (selected < 0 || agent === selected || other === selected) && (eventKind < 0 || name === eventKind));
      this.lastFiltered = {selected, eventKind, events};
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
    const changes = (view.eventKind < 0 && this.agents[view.selected]?.states.filter((_, at) => at % 2 === 0)) || [];
    const ticks = [...this.eventsIn(view).map(([when]) => when), ...changes].filter((when) => (when - tick) * way > 0);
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
    const packed = blocks[countUpTo(blocks.length, (at) => blocks[at][0], tick) - 1]?.[1];
    if (!packed) return undefined;
    if (this.lastBlock?.packed !== packed) {
      const lines = unpack(packed, this.data.isDeflated).then((bytes) => new TextDecoder().decode(bytes).split('\n'));
      this.lastBlock = {packed, samples: lines.then((all) => all.slice(0, -1).map((line) => JSON.parse(line)))};
    }
    const samples = await this.lastBlock.samples;
    return samples[countUpTo(samples.length, (at) => samples[at][0], tick) - 1];
  }

  /** @param {number} tick */
  secondsText(tick) {
    return `${(tick * this.data.dt).toFixed(1)} s`;
  }
}
