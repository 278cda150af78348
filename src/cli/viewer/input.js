
/**
 * Each row is a line of the help: its keys, what they do, and the action, which is told which of the keys it was.
 * A button does the same as the key in its `data-press`.
 * @param {Player} player
 * @returns {[keys: string[], help: string, action: (which: number, isShifted: boolean) => void][]}
 */
function shortcutsOf(player) {
  const {view, replay, scene: {camera}} = player;
  const way = (/** @type {number} */ which) => which ? 1 : -1;
  const second = clamp(Math.round(1 / replay.data.dt), 1, replay.lastTick + 1);
  return [
    [[' '], 'Play or pause', () => player.togglePlaying()],
    [['ArrowLeft', 'ArrowRight'], 'Step a tick, or with Shift a second', (which, isShifted) => player.step(way(which) * (isShifted ? second : 1))],
    [['p', 'n'], 'Previous or next event', (which) => player.skip(way(which))],
    [['Home', 'End'], 'First or last tick', (which) => player.seek(way(which) * Infinity)],
    [['[', ']'], 'Slower or faster', (which) => player.changeSpeed(way(which))],
    [['ArrowUp', 'ArrowDown'], 'Previous or next agent', (which) => player.selectNext(way(which))],
    [['/'], 'Find an agent by id or state', () => player.lists.search.select()],
    [['Escape'], 'Select nobody', () => byId('help').hidden ? player.select(-1) : byId('help').hidden = true],
    [['t'], 'Follow the selected agent', () => view.follows = !view.follows],
    [['w', 'a', 's', 'd'], 'Pan', (which) => player.pan([0, -60, 0, 60][which], [-60, 0, 60, 0][which])],
    [['-', '+', '='], 'Zoom', (which) => camera.zoom(1.3 ** way(which))],
    [['f', 'm'], 'Fit the action or the whole map', (which) => player.fit((which && replay.ground?.bounds) || replay.actionBounds)],
    [['PageDown', 'PageUp'], 'Lower or higher floor', (which) => player.setFloor(view.floor + way(which))],
    [[...'123456789'], 'Switch a layer', (which) => player.toggleLayer(which)],
    [['c'], 'Colour by state or by group', () => view.colorsGroups = !view.colorsGroups],
    [['?'], 'Show these keys', () => byId('help').hidden = !byId('help').hidden],
  ];
}

/** @param {Player} player */
function wireKeysAndButtons(player) {
  const shortcuts = shortcutsOf(player);
  const keyNames = new Map([[' ', 'Space'], ['ArrowLeft', '←'], ['ArrowRight', '→'], ['ArrowUp', '↑'], ['ArrowDown', '↓']]);
  patch(byId('help'), shortcuts.flatMap(([keys, help]) => [
    element('span', {}, ...(keys.length > 4 ? ['1 to 9'] : keys).map((key) => element('kbd', {}, keyNames.get(key) ?? key))),
    element('span', {}, help),
  ]));
  /** @type {(key: string, isShifted: boolean) => boolean} */
  const press = (key, isShifted) => {
    const shortcut = shortcuts.find(([keys]) => keys.includes(key));
    shortcut?.[2](shortcut[0].indexOf(key), isShifted);
    player.refresh();
    return shortcut !== undefined;
  };
  const {search} = player.lists;
  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target !== search) {
      if (press(event.key.length === 1 ? event.key.toLowerCase() : event.key, event.shiftKey)) event.preventDefault();
    } else if (event.key === 'Enter' || event.key === 'Escape') {
      if (event.key === 'Enter') player.select(player.lists.matches(player.view.tick)[0] ?? -1);
      else search.value = '';
      search.blur();
      player.refresh();
    }
  };
  document.onclick = (event) => {
    const {agent, tick, layer, press: key} = (event.target instanceof Element && event.target.closest('button')?.dataset) || {};
    if (agent) player.select(Number(agent) === player.view.selected ? -1 : Number(agent));
    if (tick) player.seek(Number(tick));
    if (layer) player.toggleLayer(Number(layer));
    press(key ?? '', event.shiftKey);
  };
  search.oninput = byId('agents').onscroll = byId('events').onscroll = window.onresize = () => player.refresh();
}

/** @param {Player} player */
function wireMenus(player) {
  /** @type {(id: string, options: [number, string][], choose: (value: number) => void) => void} */
  const wire = (id, options, choose) => {
    const menu = /** @type {HTMLSelectElement} */ (byId(id));
    patch(menu, options.map(([value, text]) => element('option', {value}, text)));
    menu.hidden = options.length < 2;
    menu.onchange = () => {
      choose(Number(menu.value));
      player.refresh();
    };
  };
  wire('speed', SPEEDS.map((speed) => [speed, `${speed}×`]), (speed) => player.speed = speed);
  wire('floor', Array.from({length: player.floorCount}, (_, floor) => [floor, `Floor ${floor + 1} of ${player.floorCount}`]),
       (floor) => player.setFloor(floor));
  const {words} = player.replay.data;
  const kinds = [...player.replay.eventCounts].sort(([a], [b]) => words[a].localeCompare(words[b]));
  wire('event-kind', [[-1, 'All kinds'], ...kinds.map(([kind, count]) => /** @type {[number, string]} */ ([kind, `${spaced(words[kind])} (${count})`]))],
       (kind) => player.view.eventKind = kind);
}

/** @param {Player} player */
function wireScene(player) {
  const {scene, view} = player;
  const mostClickPixels = 4;
  /** @type {Map<number, {x: number, y: number}>} The fingers or buttons that are down. */
  const pointers = new Map();
  let dragged = 0;
  scene.canvas.onpointerdown = (event) => {
    if (pointers.size === 0) dragged = 0;
    pointers.set(event.pointerId, {x: event.offsetX, y: event.offsetY});
    scene.canvas.setPointerCapture(event.pointerId);
  };
  scene.canvas.onlostpointercapture = (event) => pointers.delete(event.pointerId);
  scene.canvas.onpointermove = ({pointerId, offsetX: x, offsetY: y}) => {
    const before = pointers.get(pointerId);
    const other = [...pointers.values()].find((pointer) => pointer !== before);
    if (!before) {
      view.hovered = scene.agentAt(x, y, view);
    } else {
      dragged += Math.hypot(x - before.x, y - before.y);
      if (dragged <= mostClickPixels) return;
      if (!other) player.pan(before.x - x, before.y - y);
      else scene.camera.zoom((Math.hypot(x - other.x, y - other.y) + 1) / (Math.hypot(before.x - other.x, before.y - other.y) + 1), other.x, other.y);
      pointers.set(pointerId, {x, y});
    }
    scene.canvas.style.cursor = view.hovered < 0 ? '' : 'pointer';
    player.refresh();
  };
  scene.canvas.onpointerleave = () => {
    view.hovered = -1;
    player.refresh();
  };
  scene.canvas.onclick = (event) => {
    if (dragged <= mostClickPixels) player.select(scene.agentAt(event.offsetX, event.offsetY, view));
  };
  scene.canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    scene.camera.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    player.refresh();
  };
}

/** @param {Player} player */
function wireTimeline(player) {
  const {timeline} = player;
  timeline.canvas.onpointerdown = timeline.canvas.onpointermove = (event) => {
    timeline.canvas.title = timeline.describe(event.offsetX, player.view.selected);
    if (event.type === 'pointerdown') timeline.canvas.setPointerCapture(event.pointerId);
    if (!timeline.canvas.hasPointerCapture(event.pointerId)) return;
    player.seek(timeline.tickAt(event.offsetX));
    player.refresh();
  };
}
