
const MARKS_PIXELS = 10;
const BANDS_PIXELS = 26;

/** The run from end to end: the selected agent's states and events, or else how many agents are in each state. */
class Timeline {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('bands'));
    this.slider = byId('timeline');
    this.slider.setAttribute('aria-valuemin', String(replay.firstTick));
    this.slider.setAttribute('aria-valuemax', String(replay.lastTick));
    this.span = Math.max(replay.lastTick - replay.firstTick, 1);
    this.width = 0;
    this.paintedEvents = replay.data.events;
  }

  /** @param {number} pixel */
  tickAt(pixel) {
    return Math.round(this.replay.firstTick + clamp(pixel / this.width, 0, 1) * this.span);
  }

  /** @param {number} tick */
  pixelOf(tick) {
    return (tick - this.replay.firstTick) / this.span * this.width;
  }

  /**
   * @param {View} view
   * @param {number} width In pixels.
   */
  show(view, width) {
    const {tick, selected} = view;
    const events = this.replay.eventsIn(view);
    if (width !== this.width || events !== this.paintedEvents) {
      Object.assign(this, {width, paintedEvents: events});
      const pen = freshPen(this.canvas);
      if (selected < 0) this.paintShares(pen);
      else this.paintStates(pen, selected);
      this.paintEvents(pen);
      this.paintAxis(pen);
    }
    this.slider.setAttribute('aria-valuenow', String(Math.floor(tick)));
    byId('playhead').style.transform = `translateX(${this.pixelOf(tick)}px)`;
  }

  /** @param {View} view */
  showLegend({tick, colorsGroups}) {
    const {replay} = this;
    const colors = colorsGroups ? replay.groupColors : replay.stateColors;
    const counts = this.countAt(tick, colorsGroups);
    patch(byId('legend'), [...colors].filter(([name]) => counts.has(name)).slice(0, 16).map(([name, color]) =>
        element('span', {}, element('i', {style: `background:${color}`}), spaced(name), element('span.dim', {}, ` ${counts.get(name)}`))));
  }

  /**
   * @param {number} tick
   * @param {boolean} byGroup Or else by state.
   */
  countAt(tick, byGroup) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    this.replay.groups.forEach((group, agent) => {
      const {state} = this.replay.stateAt(agent, tick);
      const name = byGroup ? group : state;
      if (state && (byGroup || this.replay.isLead(agent))) counts.set(name, (counts.get(name) ?? 0) + 1);
    });
    return counts;
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintShares(pen) {
    const step = Math.max(2, Math.ceil(this.width * this.replay.agents.length / 1e6));
    for (let x = 0; x < this.width; x += step) {
      const counts = this.countAt(this.tickAt(x), false);
      const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
      let y = MARKS_PIXELS;
      for (const [state, color] of this.replay.stateColors) {
        const height = BANDS_PIXELS * (counts.get(state) ?? 0) / total;
        if (height > 0) Object.assign(pen, {fillStyle: color, globalAlpha: 0.8}).fillRect(x, y, step, height);
        y += height;
      }
    }
  }

  /** @type {(pen: CanvasRenderingContext2D, agent: number) => void} */
  paintStates(pen, agent) {
    const {states} = this.replay.agents[agent];
    for (let at = 0; at < states.length; at += 2) {
      const state = this.replay.data.words[states[at + 1]];
      if (!state) continue;
      const left = this.pixelOf(states[at]);
      const width = this.pixelOf(states[at + 2] ?? this.replay.firstTick + this.span) - left;
      pen.fillStyle = this.replay.stateColor(state);
      pen.fillRect(left, MARKS_PIXELS, Math.max(width - 1, 1), BANDS_PIXELS);
      pen.fillStyle = NIGHT;
      if (width > pen.measureText(state).width + 8) pen.fillText(spaced(state), left + 4, MARKS_PIXELS + 17);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintEvents(pen) {
    Object.assign(pen, {fillStyle: '#e4e8ef', globalAlpha: 0.7});
    for (const x of new Set(this.paintedEvents.map(([tick]) => Math.round(this.pixelOf(tick)))))
      pen.fillRect(x, 1, 1, MARKS_PIXELS - 3);
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintAxis(pen) {
    const {firstTick, lastTick, data: {dt}} = this.replay;
    const least = this.span * dt * 70 / Math.max(this.width, 70);
    const unit = 10 ** Math.floor(Math.log10(least));
    const step = unit * ([1, 2, 5].find((times) => times * unit >= least) ?? 10);
    Object.assign(pen, {fillStyle: '#929cad', globalAlpha: 1});
    for (let mark = Math.ceil(firstTick * dt / step); mark * step < lastTick * dt; ++mark) {
      const x = this.pixelOf(mark * step / dt);
      pen.fillRect(x, MARKS_PIXELS + BANDS_PIXELS, 1, 12);
      pen.fillText(`${Number((mark * step).toPrecision(10))} s`, x + 4, MARKS_PIXELS + BANDS_PIXELS + 12);
    }
  }

  /**
   * What a tooltip says of a place on the timeline.
   * @param {number} pixel
   * @param {number} agent
   */
  describe(pixel, agent) {
    const {replay} = this;
    const tick = this.tickAt(pixel);
    const near = this.paintedEvents.filter(([when]) => Math.abs(this.pixelOf(when) - pixel) <= 3);
    const names = new Set(near.map(([, name]) => replay.data.words[name]));
    return [`Tick ${tick}`, ...agent < 0 ? [] : [replay.stateAt(agent, tick).state], ...names].map(spaced).join(' · ');
  }
}
