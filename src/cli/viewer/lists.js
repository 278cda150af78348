
const ROW_PIXELS = 22;

/**
 * Makes rows only for the part of a list that is scrolled into view.
 * @param {HTMLElement} list
 * @param {number} count
 * @param {(index: number) => HTMLElement} rowOf
 * @param {string} whenEmpty
 * @param {number} revealed A row to scroll to, or -1.
 */
function showRows(list, count, rowOf, whenEmpty, revealed = -1) {
  const top = revealed < 0 ? list.scrollTop : clamp(list.scrollTop, (revealed + 1) * ROW_PIXELS - list.clientHeight, revealed * ROW_PIXELS);
  const fitting = Math.ceil(list.clientHeight / ROW_PIXELS) + 1;
  const first = clamp(Math.floor(top / ROW_PIXELS), 0, Math.max(count - fitting, 0));
  const rows = Array.from({length: Math.min(fitting, count - first)}, (_, at) => rowOf(first + at));
  const style = `height:${count * ROW_PIXELS}px;padding-top:${first * ROW_PIXELS}px`;
  patch(list, [count > 0 ? element('div', {style}, ...rows) : element('p.dim', {}, whenEmpty)]);
  if (revealed >= 0) list.scrollTop = top;
}

/** Who is doing what, and what has happened. */
class Lists {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.selected = -1;
    this.search = /** @type {HTMLInputElement} */ (byId('search'));
    this.leadsFirst = [...replay.agents.keys()].sort((a, b) => Number(replay.isLead(b)) - Number(replay.isLead(a)));
  }

  /**
   * The agents whose id or state holds the text searched for.
   * @param {number} tick
   */
  matches(tick) {
    const wanted = spaced(this.search.value.trim().toLowerCase());
    return !wanted ? this.leadsFirst : this.leadsFirst.filter((agent) =>
        [this.replay.agents[agent].id, this.replay.stateAt(agent, tick).state].some((text) => spaced(text.toLowerCase()).includes(wanted)));
  }

  /** @param {View} view */
  show(view) {
    const {replay} = this;
    const agents = this.matches(view.tick);
    const revealed = view.selected === this.selected ? -1 : agents.indexOf(view.selected);
    this.selected = view.selected;
    showRows(byId('agents'), agents.length, (at) => this.agentRow(agents[at], view), 'Nobody matches.', revealed);
    const events = replay.eventsIn(view);
    const count = countUpTo(events.length, (at) => events[at][0], view.tick);
    showRows(byId('events'), count, (at) => this.eventRow(events[count - 1 - at], count - at, view), 'Nothing yet.');
  }

  /** @type {(agent: number, view: View) => HTMLElement} */
  agentRow(agent, view) {
    const {state} = this.replay.stateAt(agent, view.tick);
    const {id} = this.replay.agents[agent];
    return element('button.row', {'data-agent': agent, 'aria-pressed': agent === view.selected, title: id}, element('span', {}, id),
                   element('span.state', {style: `color:${this.replay.stateColor(state)}`}, spaced(state) || 'absent'));
  }

  /** @type {(event: EventData, number: number, view: View) => HTMLElement} */
  eventRow([tick, nameWord, agent, other, detailWord], number, view) {
    const {words, agents} = this.replay.data;
    const [name, detail] = [words[nameWord], words[detailWord]];
    const isChange = name === 'state_changed';
    const who = agent === view.selected || agent < 0 ? '' : `${agents[agent].id} `;
    const what = isChange ? `→ ${spaced(detail)}` : [spaced(name), agents[other]?.id, detail && `(${spaced(detail)})`].filter(Boolean).join(' ');
    return element('button.row', {'data-key': number, 'data-tick': tick, title: `Tick ${tick}: ${who}${what}`},
                   element('span.time', {}, this.replay.secondsText(tick)),
                   element('span', {}, who, element('span', {style: `color:${isChange ? this.replay.stateColor(detail) : 'var(--dim)'}`}, what)));
  }
}
