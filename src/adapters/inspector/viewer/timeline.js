
const MARKS_PIXELS = 10;
const BANDS_PIXELS = 26;

/** The run from end to end: the selected agent's states and events, or else how many agents are in each state. */
class Timeline {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('bands'));
    this.slider = byId('timeline');
    this.width = 0;
    /** @type {EventData[]} */
    this.paintedEvents = [];
  }

  /** In ticks. */
  get span() {
    return Math.max(this.replay.lastTick - this.replay.firstTick, 1);
  }

  /** @param {number} pixel */
  tickAt(pixel) {
    return Math.round(this.replay.firstTick + clamp(pixel / this.width, 0, 1) * this.span);
  }

  /** @param {number} tick */
  pixelOf(tick) {
    return (tick - this.replay.firstTick) / this.span * this.width;
  }

  /** @param {View} view It is painted afresh only if something has changed. */
  paint(view) {
    const events = this.replay.eventsIn(view);
    const width = this.canvas.clientWidth;
    if (width === this.width && events === this.paintedEvents) return;
    Object.assign(this, {width, paintedEvents: events});
    this.slider.setAttribute('aria-valuemin', String(this.replay.firstTick));
    this.slider.setAttribute('aria-valuemax', String(this.replay.lastTick));
    const pen = freshPen(this.canvas);
    if (view.selected < 0) this.paintShares(pen);
    else this.paintStates(pen, view.selected);
    this.paintEvents(pen);
    this.paintAxis(pen);
  }

  /** @param {number} tick */
  showPlayhead(tick) {
    this.slider.setAttribute('aria-valuenow', String(Math.floor(tick)));
    byId('playhead').style.transform = `translateX(${this.pixelOf(tick)}px)`;
  }

  /** @param {View} view */
  showLegend({tick, colorsGroups}) {
    const {statePalette, groupPalette} = this.replay;
    const counts = this.countAt(tick, colorsGroups);
    const colors = colorsGroups ? new Map([...groupPalette.colors, ['dead', DEAD_COLOR]]) : statePalette.colors;
    patch(byId('legend'), [...colors].filter(([name]) => counts.has(name)).slice(0, 16).map(([name, color]) =>
        element('span', {}, element('i', {style: `background:${color}`}), spaced(name), element('span.dim', {}, ` ${counts.get(name)}`))));
  }

  /**
   * @param {number} tick
   * @param {boolean} byGroup Or else by state. The dead are counted apart from their groups.
   */
  countAt(tick, byGroup) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    this.replay.agents.forEach(({group}, agent) => {
      const {state} = this.replay.stateAt(agent, tick);
      const name = byGroup && state !== 'dead' ? group : state;
      if (state && (byGroup || this.replay.isLead(agent))) counts.set(name, (counts.get(name) ?? 0) + 1);
    });
    return counts;
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintShares(pen) {
    const step = Math.max(2, Math.ceil(this.width * this.replay.agents.length / 1e5));
    for (let x = 0; x < this.width; x += step) {
      const counts = this.countAt(this.tickAt(x), false);
      const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
      let y = MARKS_PIXELS;
      for (const [state, color] of this.replay.statePalette.colors) {
        const height = BANDS_PIXELS * (counts.get(state) ?? 0) / total;
        if (height > 0) Object.assign(pen, {fillStyle: color, globalAlpha: 0.8}).fillRect(x, y, step, height);
        y += height;
      }
    }
  }

  /** @type {(pen: CanvasRenderingContext2D, agent: number) => void} */
  paintStates(pen, agent) {
    const {states} = this.replay.agents[agent];
    for (const [at, [since, state]] of states.entries()) {
      if (!state) continue;
      const left = Math.max(this.pixelOf(since), 0);
      const width = this.pixelOf(states[at + 1]?.[0] ?? this.replay.firstTick + this.span) - left;
      pen.fillStyle = this.replay.statePalette.colorOf(state);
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
    const {firstTick, lastTick, bodies} = this.replay;
    const [start, end] = [bodies.timeAt(firstTick), bodies.timeAt(lastTick)];
    const least = (end - start) * 70 / Math.max(this.width, 70);
    if (!(least > 1e-9 * end)) return;
    const unit = 10 ** Math.floor(Math.log10(least));
    const step = unit * ([1, 2, 5].find((times) => times * unit >= least) ?? 10);
    Object.assign(pen, {fillStyle: '#929cad', globalAlpha: 1});
    for (let mark = Math.ceil(start / step); mark * step < end; ++mark) {
      const x = this.pixelOf(bodies.tickAt(mark * step));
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
    const names = new Set(near.map(([, name]) => name));
    return [`Tick ${tick}`, ...agent < 0 ? [] : [replay.stateAt(agent, tick).state], ...names].map(spaced).join(' · ');
  }
}
