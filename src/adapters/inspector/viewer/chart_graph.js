/** What a chart calls the start of an arrow from any state, and the end of one back to the last. */
const STAND_INS = new Map([['*', 'any state'], ['<back>', 'back']]);

/**
 * Where a line from a box's middle to a point leaves the box.
 * @type {(box: Box, to: {x: number, y: number}) => {x: number, y: number}}
 */
function edgeOf({x, y, width}, to) {
  const part = Math.min((width / 2 + 2) / Math.abs(to.x - x), (BOX_HEIGHT / 2 + 2) / Math.abs(to.y - y), 1);
  return {x: x + (to.x - x) * part, y: y + (to.y - y) * part};
}

/**
 * An arrow bends to its left, so that it misses the one that comes back. One to its own state is a loop above it.
 * @type {(from: Box, to: Box, classes: string, tip: string, label: string) => [line: Element, label: Child]}
 */
function drawArrow(from, to, classes, tip, label) {
  const bend = 16 / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  const via = from === to ? {x: from.x, y: from.y - 42} :
                            {x: (from.x + to.x) / 2 + (to.y - from.y) * bend, y: (from.y + to.y) / 2 - (to.x - from.x) * bend};
  const spread = from === to ? 30 : 0;
  const [start, end] = [edgeOf(from, {x: via.x - spread, y: via.y}), edgeOf(to, {x: via.x + spread, y: via.y})];
  const degrees = Math.atan2(end.y - via.y, end.x - via.x) * 180 / Math.PI;
  // The label of an upright arrow stands beside it, on the side that it bends to.
  const side = Math.abs(to.y - from.y) <= Math.abs(to.x - from.x) ? '' : to.y > from.y ? 'right' : 'left';
  return [svg(`g.arrow.${classes}`, {}, svg('title', {}, tip),
              svg('path.line', {d: `M${start.x} ${start.y}Q${via.x} ${via.y} ${end.x} ${end.y}`}),
              svg('path.head', {d: 'M0 0l-8 -3.5v7z', transform: `translate(${end.x} ${end.y}) rotate(${degrees})`})),
          label && svg(`text.label.${classes}.${side}`, {x: (start.x + 2 * via.x + end.x) / 4, y: (start.y + 2 * via.y + end.y) / 4 + 3}, shortened(label, 22))];
}

/**
 * Draws a state chart's states in a ring. The present one is lit, with the arrow that led to it and those that leave it.
 * @param {JsonObject} outline
 * @param {JsonObject} machine How it stands.
 * @param {BreakSwitch} breakSwitch
 */
function drawChart(outline, machine, breakSwitch) {
  const arrows = listOr(outline.arrows).map((arrow) => listOr(arrow).map(String));
  const states = listOr(outline.states).map(String);
  const names = [...states, ...[...STAND_INS.keys()].filter((name) => arrows.some(([from, , to]) => from === name || to === name))];
  const textOf = (/** @type {string} */ name) => STAND_INS.get(name) ?? name;
  const widest = names.reduce((most, name) => Math.max(most, boxWidthFor(textOf(name))), 0);
  const step = 2 * Math.PI / names.length;
  const usual = names.reduce((sum, name) => sum + boxWidthFor(textOf(name)), 0) / names.length;
  const across = names.length > 1 ? Math.max((usual + widest + 16) / 2 / step, 150) : 0;
  const down = names.length > 2 ? Math.max((BOX_HEIGHT + 20) / step, 74) : 0;
  const middle = {x: across + widest / 2 + 8, y: down + 32};
  const boxes = new Map(names.map((name, at) => [
    name, {x: middle.x - across * Math.cos(at * step), y: middle.y - down * Math.sin(at * step), width: boxWidthFor(textOf(name)), text: textOf(name)},
  ]));

  /** @type {Map<string, {from: string, to: string, labels: string[]}>} Arrows between the same states are drawn as one. */
  const ways = new Map();
  const last = objectOr(machine.last_transition);
  const taken = last.from === undefined ? [] : [[last.from, last.reason, last.to].map(String)];
  for (const [from, label, to] of [...taken, ...arrows]) {
    const key = JSON.stringify([from, to]);
    const way = ways.get(key) ?? {from, to, labels: []};
    if (!way.labels.includes(label)) way.labels.push(label);
    if (boxes.has(from) && boxes.has(to)) ways.set(key, way);
  }
  const exits = [...ways.values()].filter(({from}) => from === machine.state).length;
  const drawn = [...ways.values()].reverse().map(({from, to, labels}) => {
    const look = from === last.from && to === last.to ? 'running' : from === machine.state ? 'open' : 'idle';
    const label = look === 'running' ? labels[0] : look === 'open' && exits <= 4 ? labels.join(', ') : '';
    return drawArrow(/** @type {Box} */ (boxes.get(from)), /** @type {Box} */ (boxes.get(to)), look,
                     `${textOf(from)} → ${textOf(to)}: ${labels.join(', ')}`, label);
  });

  const right = [...boxes.values()].reduce((most, {x, width}) => Math.max(most, x + width / 2), 0);
  return svg('svg.chart', {width: right + 40, height: middle.y + down + BOX_HEIGHT}, svg('g', {}, ...drawn.map(([line]) => line)),
             ...[...boxes].map(([name, box]) => {
               if (!states.includes(name)) return drawBox(box, 'idle.branch', {tip: box.text}, {});
               const isPresent = name === machine.state;
               return drawBox(box, isPresent ? 'running' : 'idle',
                              {mark: isPresent ? '▶' : '', tip: name === outline.initial ? `${name}, where it starts` : name},
                              breakSwitch({kind: 'state', name, path: null}));
             }),
             svg('g', {}, ...drawn.map(([, label]) => label)));
}
