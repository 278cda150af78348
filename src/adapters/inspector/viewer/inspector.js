
/** The panel that says what the selected agent is doing, and why. */
class Inspector {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.writer = new ValueWriter(replay);
  }

  /**
   * @param {View} view
   * @param {Pose|undefined} pose
   * @param {Reasons|undefined} reasons
   * @param {boolean} canEdit Whether the view is the present of a live game.
   */
  show({selected, tick}, pose, reasons, canEdit) {
    const {replay} = this;
    const panel = byId('inspector');
    panel.classList.toggle('open', selected >= 0);
    if (selected < 0) return patch(panel, [element('p.dim', {}, 'Select an agent to see why it does what it does.')]);
    this.writer.canEdit = canEdit;
    const whole = Math.floor(tick);
    const {id, role} = replay.agents[selected];
    const {state, since} = replay.stateAt(selected, whole);
    patch(panel, [
      element('h2', {}, id, role && element('span.role', {}, spaced(role)),
              element('span.state', {style: replay.stateStyle(state)}, spaced(state) || 'absent')),
      pose && element('p.dim', {}, `For ${since <= replay.firstTick && since > 0 ? 'at least ' : ''}${replay.spanText(since, whole)}, at `,
                      `(${[pose.x, pose.y, pose.z].map((part) => part.toFixed(1)).join(', ')})`),
      ...reasons ? this.sections(reasons, whole) : [pose && element('p.dim', {}, 'The page holds no reasons for this agent so early.')],
    ]);
  }

  /**
   * @param {Reasons} reasons
   * @param {number} tick
   */
  sections([sampledAt, sentences, data], tick) {
    /** @type {(title: string, note: string, rows: Child[]) => HTMLElement} */
    const section = (title, note, rows) => element('details.section', {'aria-label': title, 'data-key': title + note, open: ''},
                                                   element('summary', {}, element('h3', {}, title, element('span', {}, note))), ...rows);
    // What the senses make of every target is long, and would bury the decision.
    const systems = [...new Set(sentences.map(([system]) => system))].sort((a, b) => Number(a === 'perception') - Number(b === 'perception'));
    const why = systems.map((system) => element(
        'details.system', {'data-key': system, open: ''}, element('summary', {}, spaced(system)),
        ...sentences.filter(([from]) => from === system).map(([, depth, text]) =>
            element(depth > 0 ? 'p.dim' : 'p', {style: `padding-left:${12 * depth}px`}, text))));
    return [
      element('p.dim', {}, 'Reasons as of ', element('button.link', {'data-tick': sampledAt}, `tick ${sampledAt}`),
              sampledAt < tick && `, ${this.replay.spanText(sampledAt, tick)} earlier`),
      ...findWidgets(data, this.writer).map(({title, path, rows}) =>
          section(title, path.filter((key) => key !== 'task').map(spaced).join(' › '), rows)),
      why.length > 0 && section('Why', '', why),
      section('Data', '', Object.entries(data).map(([system, reason]) => this.writer.entry(system, reason))),
    ];
  }
}
