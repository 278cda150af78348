
/**
 * @param {Json|undefined} value
 * @returns {value is JsonObject}
 */
function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** @type {(value: Json|undefined) => JsonObject} */
const objectOr = (value) => isObject(value) ? value : {};

/** @type {(value: Json|undefined) => Json[]} */
const listOr = (value) => Array.isArray(value) ? value : [];

/** @type {(value: Json|undefined) => boolean} */
const isOutline = (value) => '$outline' in objectOr(value);

/** @type {(number: number) => string} */
const numberText = (number) => String(Math.abs(number) < 1 ? Number(number.toPrecision(2)) : Math.round(number * 100) / 100);

/** Shows any data from `World::explain`, knowing nothing of the system that gave it. */
class ValueWriter {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    /** Whether what is shown is the present of a live game, and so can be changed. */
    this.canEdit = false;
  }

  /** @param {number} agent */
  link(agent) {
    return element('button.link', {'data-agent': agent}, this.replay.agents[agent].id);
  }

  /**
   * A value on one line, or null if it needs more. An entity is written as "#3.1" or [3, 1], so a pair that is
   * an agent's entity is shown as that agent, unless its key says that it is a cell or a size.
   * @param {Json|undefined} value
   * @returns {Node|string|null}
   */
  inline(value, key = '') {
    if (value === null || value === undefined) return '–';
    if (typeof value === 'number') return numberText(value);
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (typeof value === 'string') {
      const agent = this.replay.agentOfEntity.get(/^#(\d+)\.(\d+)$/.exec(value)?.slice(1).join() ?? '');
      return agent === undefined ? value || '–' : this.link(agent);
    }
    if (isObject(value)) return Object.keys(value).length === 0 ? '–' : null;
    if (value.length === 0) return '–';
    if (value.every((part) => typeof part === 'number')) {
      const agent = /cell|size|range/.test(key) ? undefined : this.replay.agentOfEntity.get(String(value));
      return agent === undefined ? `(${value.map((part) => this.inline(part)).join(', ')})` : this.link(agent);
    }
    const parts = value.map((part) => this.inline(part, key));
    if (value.length > 8 || parts.includes(null)) return null;
    return element('span', {}, ...parts.flatMap((part, at) => [at > 0 && ', ', part]));
  }

  /**
   * @param {string} key
   * @param {Json} value
   * @returns {HTMLElement}
   */
  entry(key, value, isOpen = false) {
    const mostShown = 100;
    const line = this.inline(value, key);
    if (line !== null) return element('div.pair', {}, element('span.key', {}, spaced(key)), element('span', {}, line));
    const parts = Array.isArray(value) ? value.map((part, at) => /** @type {const} */ ([String(at + 1), part])) :
        Object.entries(objectOr(value)).filter(([, part]) => !isOutline(part));
    return element('details', {'data-key': key, ...isOpen && {open: ''}},
                   element('summary', {}, spaced(key), Array.isArray(value) && element('span.dim', {}, ` ${value.length}`)),
                   ...parts.slice(0, mostShown).map(([name, part]) => this.entry(name, part, name === 'task')),
                   parts.length > mostShown && element('p.dim', {}, `and ${parts.length - mostShown} more`));
  }
}
