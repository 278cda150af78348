
const ROW_PIXELS = 22;

/**
 * Makes rows only for the part of a list that is scrolled into view.
 * @param {HTMLElement} list
 * @param {number} count
 * @param {(index: number) => HTMLElement} rowOf
 * @param {string} whenEmpty
 * @param {number} top Pixels to scroll to.
 */
function showRows(list, count, rowOf, whenEmpty, top) {
  const fitting = Math.ceil(list.clientHeight / ROW_PIXELS) + 1;
  const first = clamp(Math.floor(top / ROW_PIXELS), 0, Math.max(count - fitting, 0));
  const rows = Array.from({length: Math.min(fitting, count - first)}, (_, at) => rowOf(first + at));
  const style = `height:${count * ROW_PIXELS}px;padding-top:${first * ROW_PIXELS}px`;
  patch(list, [count > 0 ? element('div', {style}, ...rows) : element('p.dim', {}, whenEmpty)]);
  if (list.scrollTop !== top) list.scrollTop = top;
}

/** @type {(list: HTMLElement, row: number) => number} The nearest place to scroll to that has the row in view. */
const topShowing = (list, row) => clamp(list.scrollTop, (row + 1) * ROW_PIXELS - list.clientHeight, row * ROW_PIXELS);

/** Who is doing what, and what has happened. */
class Lists {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.selected = -1;
    this.search = /** @type {HTMLInputElement} */ (byId('search'));
    /** @type {EventData|undefined} The one that was last scrolled to. */
    this.latestEvent = undefined;
  }

  /**
   * The agents whose id, group, role or state holds the text searched for. Leads come first.
   * @param {number} tick
   */
  matches(tick) {
    const {replay} = this;
    const wanted = spaced(this.search.value.trim().toLowerCase());
    const found = [...replay.agents.keys()].filter((agent) => {
      const {id, group, role, states} = replay.agents[agent];
      const isForgotten = states.length === 1 && !states[0][1];
      return !isForgotten && (!wanted ||
          [id, group, role, replay.stateAt(agent, tick).state].some((text) => spaced(text.toLowerCase()).includes(wanted)));
    });
    return found.sort((a, b) => Number(replay.isLead(b)) - Number(replay.isLead(a)));
  }

  /** @param {View} view */
  show(view) {
    const list = byId('agents');
    const agents = this.matches(view.tick);
    const revealed = view.selected === this.selected ? -1 : agents.indexOf(view.selected);
    this.selected = view.selected;
    showRows(list, agents.length, (at) => this.agentRow(agents[at], view), 'Nobody matches.',
             revealed < 0 ? list.scrollTop : topShowing(list, revealed));
    this.showEvents(view);
  }

  /** @param {View} view The newest is at the top, and those that are yet to come are faint. */
  showEvents(view) {
    const list = byId('events');
    const events = this.replay.eventsIn(view);
    const past = countUpTo(events.length, (at) => events[at][0], view.tick);
    const row = Math.min(events.length - past, Math.max(events.length - 1, 0));
    const latest = events[events.length - 1 - row];
    const stays = latest === this.latestEvent || topShowing(list, row) === list.scrollTop;
    this.latestEvent = latest;
    const who = this.replay.agents[view.selected]?.id;
    const kind = view.eventKind ? `"${spaced(view.eventKind)}" events` : 'events';
    patch(byId('events-title'), [who === undefined ? 'Events' : `Events of ${who}`]);
    showRows(list, events.length, (at) => this.eventRow(events[events.length - 1 - at], events.length - at, view),
             who === undefined ? `There are no ${kind}.` : `${who} has no ${kind}. Press Escape to see everyone's.`,
             stays ? list.scrollTop : Math.max(row - 1, 0) * ROW_PIXELS);
  }

  /** @type {(agent: number, view: View) => HTMLElement} */
  agentRow(agent, view) {
    const {state} = this.replay.stateAt(agent, view.tick);
    const {id, role} = this.replay.agents[agent];
    return element('button.row', {'data-agent': agent, 'aria-pressed': agent === view.selected, title: id}, element('span', {}, id),
                   role && element('span.role', {}, spaced(role)),
                   element('span.state', {style: this.replay.stateStyle(state)}, spaced(state) || 'absent'));
  }

  /** @type {(event: EventData, number: number, view: View) => HTMLElement} */
  eventRow([tick, name, agent, , text, detail], number, view) {
    const {replay} = this;
    const who = agent === view.selected || agent < 0 ? '' : `${replay.agents[agent].id} `;
    const style = name === 'state_changed' ? replay.stateStyle(detail) : 'color:var(--dim)';
    return element(tick > view.tick ? 'button.row.later' : 'button.row', {'data-key': number, 'data-tick': tick, title: `Tick ${tick}: ${who}${text}`},
                   element('span.time', {}, replay.timeText(tick)), element('span', {}, who, element('span', {style}, text)));
  }
}
