
/**
 * Text goes in as text, never as markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(string|Node)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** The lists beside the scene: who is doing what, and what has happened. */
class Panel {
  /**
   * @param {Replay} replay
   * @param {(agent: number) => void} select
   * @param {(tick: number) => void} seek
   */
  constructor(replay, select, seek) {
    this.replay = replay;
    this.seek = seek;
    this.shownEvents = '';
    const agents = replay.data.agents.map((agent, index) => ({...agent, index}));
    const minds = agents.filter((agent) => agent.hasMind);
    const listed = (minds.length > 0 ? minds : agents).slice(0, 200);
    this.rows = listed.map(({id, index}) => {
      const state = element('span', 'state');
      const row = element('button', '', id, state);
      row.onclick = () => select(index);
      return {index, row, state};
    });
    byId('agents').append(...this.rows.map(({row}) => row));
    if (listed.length < agents.length) byId('agents').append(element('p', 'note', `and ${agents.length - listed.length} more`));
  }

  /** @param {ViewState} view */
  show(view) {
    const states = new Map(this.replay.posesAt(view.tick).map((pose) => [pose.agent, pose.state]));
    for (const {index, row, state} of this.rows) {
      const word = states.get(index) ?? 'absent';
      row.setAttribute('aria-pressed', String(index === view.selected));
      if (state.textContent !== word) state.textContent = word;
      state.style.color = stateColor(word);
    }
    this.showEvents(view);
  }

  /** @param {ViewState} view */
  showEvents(view) {
    const {events, eventsLeftOut} = this.replay.data;
    const count = countUpTo(events, view.tick);
    if (this.shownEvents === `${count} ${view.selected}`) return;
    this.shownEvents = `${count} ${view.selected}`;
    /** @type {HTMLElement[]} */
    const rows = [];
    if (count === events.length && eventsLeftOut > 0) rows.push(element('p', 'note', `${eventsLeftOut} later events were not kept.`));
    for (let at = count - 1; at >= 0 && rows.length < 100; --at) {
      const [, , agent, other] = events[at];
      if (view.selected < 0 || view.selected === agent || view.selected === other) rows.push(this.eventRow(events[at]));
    }
    byId('events').replaceChildren(...(rows.length > 0 ? rows : [element('p', 'note', 'Nothing yet.')]));
  }

  /**
   * @param {EventData} event
   * @returns {HTMLElement}
   */
  eventRow([tick, nameWord, agent, other, detailWord]) {
    const {words, agents, dt} = this.replay.data;
    const [name, detail] = [words[nameWord], words[detailWord]];
    const isChange = name === 'state_changed';
    const phrase = [name.replace(/_/g, ' '), agents[other]?.id, detail && `(${detail.replace(/_/g, ' ')})`];
    const what = element('span', '', isChange ? `\u2192 ${detail}` : phrase.filter(Boolean).join(' '));
    what.style.color = isChange ? stateColor(detail) : 'var(--dim)';
    const row = element('button', '', element('span', 'time', `${(tick * dt).toFixed(1)} s`), element('span', '', `${agents[agent]?.id ?? ''} `, what));
    row.onclick = () => this.seek(tick);
    return row;
  }
}
