
/**
 * A widget knows a shape of data, not a system, so it serves any system or task that explains itself in that shape.
 * It is offered each member of each object in an agent's reasons, and returns its rows, or null to pass.
 * @typedef {(value: Json, key: string, parent: JsonObject, writer: ValueWriter) => Child[]|null} Widget
 */

/**
 * @param {Child} name
 * @param {number} value
 * @param {number} full The value that fills the bar.
 * @param {Child[]} notes
 */
function barRow(name, value, full, isChosen = false, notes = []) {
  const note = element('span.dim', {}, ...notes);
  return element(isChosen ? 'div.bar.chosen' : 'div.bar', {}, element('span', {}, name),
                 element('span.track', {}, element('span', {style: `width:${clamp(100 * value / full, 0, 100) || 0}%`})),
                 element('span.figure', {}, value.toFixed(Math.abs(value) < 100 ? 2 : 0)), Object.assign(note, {title: note.textContent}));
}

/**
 * The members of an object, or the elements of a list under their own names.
 * @param {Json} value
 * @returns {[string, Json][]}
 */
function namedItems(value) {
  if (!Array.isArray(value)) return Object.entries(objectOr(value));
  return value.map((item, at) => [String(Object.values(objectOr(item)).find((part) => typeof part === 'string') ?? at + 1), item]);
}

/** The members that may name which of the scores beside them has won. */
const WINNER_KEYS = ['choice', 'chosen', 'winner', 'action'];

/** @type {Widget} */
function scoresWidget(value, key, parent, writer) {
  const items = namedItems(value);
  const isBare = /scores$/.test(key) && items.every(([, item]) => typeof item === 'number');
  if (items.length === 0 || !(isBare || items.every(([, item]) => 'score' in objectOr(item)))) return null;
  const scored = items.map(([name, item]) => ({name, item: objectOr(item), score: Number(isBare ? item : objectOr(item).score) || 0}));
  const full = Math.max(1, ...scored.map(({score}) => score));
  // Any other member, such as an animation, may happen to have an action's name too.
  const winner = WINNER_KEYS.map((part) => parent[part]).find((name) => items.some(([each]) => each === name));
  return scored.map(({name, item, score}) => {
    const notes = Object.entries(item).filter(([part, note]) => part !== 'score' && note && note !== name && !(part === 'bias' && note === 1))
        .flatMap(([part, note]) => writer.inline(note, part) === null ? [] : [', ', `${spaced(part)}: `, writer.inline(note, part)]).slice(1);
    return barRow(spaced(name), score, full, name === winner, notes);
  });
}

/** @type {Widget} */
function levelsWidget(value, key) {
  const items = Object.entries(objectOr(value));
  if (!/^(drives|needs|moods|conditions|levels)$/.test(key) || items.length === 0 || items.some(([, level]) => typeof level !== 'number')) return null;
  const full = Math.max(1, ...items.map(([, level]) => Number(level)));
  return items.map(([name, level]) => barRow(spaced(name), Number(level), full));
}

/** @type {Widget} */
function planWidget(value, key, parent, writer) {
  if (key === 'no_plan' && isObject(value)) {
    return [element('p.failed', {}, 'No plan for ', writer.inline(value.goal), ': ', writer.inline(value.outcome)),
            ...listOr(value.blockers).map((blocker) => element('p', {}, writer.inline(objectOr(blocker).text)))];
  }
  const steps = key === 'plan' || key === 'subgoals' ? listOr(isObject(value) ? value.actions : value) : [];
  if (steps.length === 0) return null;
  const current = Number(parent.step) || 0;
  const {cost} = objectOr(value);
  const wants = listOr(parent.wants).join(' and ');
  return [parent.goal !== undefined && element('p', {}, ...wants ? ['To bring about ', element('code', {}, wants)] : ['For the goal ', writer.inline(parent.goal)],
                                               cost !== undefined && `, at a cost of ${writer.inline(cost)}`),
          element('ol', {}, ...steps.map((step, at) => element(at < current ? 'li.succeeded' : at === current ? 'li.running' : 'li', {}, writer.inline(step))))];
}

const STATUS_MARKS = new Map([['running', '▶'], ['succeeded', '✓'], ['failed', '✗'], ['interrupted', '■']]);

/** @param {JsonObject} node How long a tree's node has left, or how old its result is. */
function nodeTimeText({seconds_left: left, ago}) {
  if (typeof left === 'number') return `${numberText(left)} s left`;
  return typeof ago === 'number' && ago > 0 ? `${numberText(ago)} s ago` : '';
}

/** @type {Widget} */
function treeWidget(value, key, _parent, writer) {
  /** @type {(node: JsonObject) => HTMLElement} */
  const branch = (node) => {
    const status = String(node.status);
    return element('div.node', {},
                   element(`div.${STATUS_MARKS.has(status) ? status : 'dim'}`, {title: status}, `${STATUS_MARKS.get(status) ?? '·'} `,
                           writer.inline(node.name ?? node.type), node.name !== undefined && element('span.dim', {}, ' ', writer.inline(node.type)),
                           nodeTimeText(node) && element('span.dim', {}, ` ${nodeTimeText(node)}`)),
                   ...listOr(node.children).map((child) => branch(objectOr(child))));
  };
  const isRoot = key !== 'children' && isObject(value) && 'type' in value && 'status' in value && 'children' in value;
  return isRoot ? [branch(value)] : null;
}

/** @type {Widget} */
function memoryWidget(value, _key, _parent, writer) {
  const records = listOr(value).map(objectOr);
  const strengthOf = (/** @type {JsonObject} */ record) => record.confidence ?? record.awareness;
  const whoOf = (/** @type {JsonObject} */ record) => record.target ?? record.entity;
  if (records.length === 0 || !records.every((record) => whoOf(record) && typeof strengthOf(record) === 'number')) return null;
  return records.map((record) => {
    const {sense, time, position} = objectOr(record.last_known ?? record);
    const facts = [['', record.attitude, ''], ['by ', sense, ''], ['at ', time, ' s'], ['at ', position, '']];
    const notes = facts.filter(([, fact]) => fact !== undefined).map(([before, fact, after]) => `${before}${writer.inline(fact)}${after}`);
    return barRow(writer.inline(whoOf(record)), Number(strengthOf(record)), 1, false, [notes.join(', ')]);
  });
}

/** @type {[title: string, widget: Widget][]} */
const WIDGETS = [['Blackboard', blackboardWidget], ['Scores', scoresWidget], ['Plan', planWidget], ['Tree', treeWidget],
                 ['Levels', levelsWidget], ['Memory', memoryWidget]];

/**
 * Every widget that fits any part of the data, each with the keys that lead to that part.
 * @param {JsonObject} data
 * @param {ValueWriter} writer
 */
function findWidgets(data, writer) {
  /** @type {{title: string, path: string[], rows: Child[]}[]} */
  const found = [];
  /** @type {(value: Json, path: string[]) => void} */
  const visit = (value, path) => {
    if (Array.isArray(value)) value.forEach((part) => visit(part, path));
    if (!isObject(value)) return;
    for (const [key, part] of Object.entries(value)) {
      for (const [title, widget] of WIDGETS) {
        const rows = widget(part, key, value, writer);
        if (rows) found.push({title, path: [...path, key], rows});
      }
      visit(part, [...path, key]);
    }
  };
  visit(data, []);
  return WIDGETS.flatMap(([title]) => found.filter((each) => each.title === title));
}
