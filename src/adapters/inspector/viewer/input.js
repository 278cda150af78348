
/**
 * Each row is a line of the help: its keys, what they do, and the action, which is told which of the keys it was.
 * A button does the same as the key in its `data-press`.
 * @param {Player} player
 * @returns {[keys: string[], help: string, action: (which: number, isShifted: boolean) => void][]}
 */
function shortcutsOf(player) {
  const {view, replay, scene: {camera}} = player;
  const way = (/** @type {number} */ which) => which ? 1 : -1;
  const second = () => clamp(Math.round(1 / replay.bodies.dtAt(view.tick)), 1, replay.lastTick + 1);
  /** @type {ReturnType<typeof shortcutsOf>} */
  const ofLiveGame = [
    [['g'], 'Pause or resume the game', () => player.toggleGame()],
    [['.'], 'Step the game', () => {
      player.seek(Infinity);
      player.step(1);
    }],
  ];
  return [
    [[' '], 'Play or pause', () => player.togglePlaying()],
    [['ArrowLeft', 'ArrowRight'], 'Step a tick, or with Shift a second', (which, isShifted) => player.step(way(which) * (isShifted ? second() : 1))],
    [['p', 'n'], 'Previous or next event', (which) => player.skip(way(which))],
    [['Home', 'End'], 'First or last tick', (which) => player.seek(way(which) * Infinity)],
    [['[', ']'], 'Slower or faster', (which) => player.changeSpeed(way(which))],
    [['ArrowUp', 'ArrowDown'], 'Previous or next agent', (which) => player.selectNext(way(which))],
    [['/'], 'Find an agent by id, group or state', () => player.lists.search.select()],
    [['Escape'], 'Select nobody', () => byId('help').hidden ? player.select(-1) : byId('help').hidden = true],
    [['t'], 'Follow the selected agent', () => view.follows = !view.follows],
    [['w', 'a', 's', 'd'], 'Pan', (which) => player.pan([0, -60, 0, 60][which], [-60, 0, 60, 0][which])],
    [['-', '+', '='], 'Zoom', (which) => camera.zoom(1.3 ** way(which))],
    [['f', 'm'], 'Fit the action or the whole map', (which) => player.fit(which === 1)],
    [['PageDown', 'PageUp'], 'Lower or higher floor', (which) => player.setFloor(view.floor + way(which))],
    [[...'123456789'], 'Switch a layer', (which) => player.toggleLayer(which)],
    [['c'], 'Colour by state or by group', () => view.colorsGroups = !view.colorsGroups],
    [['b'], 'Show or hide the graph of its brain', () => view.showsBrain = !view.showsBrain],
    ...player.live ? ofLiveGame : [],
    [['?'], 'Show these keys', () => byId('help').hidden = !byId('help').hidden],
  ];
}

/** @type {(target: EventTarget|null, key: string) => boolean} Whether what has the focus has a use of its own for a key. */
function isKeyFor(target, key) {
  if (!(target instanceof Element)) return false;
  if (target.matches('select')) return /^( |Enter|Arrow.*|Page.*|Home|End)$/.test(key);
  return target.matches('input') || (target.matches('button, summary, [role=button]') && (key === ' ' || key === 'Enter'));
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
    const {target, key} = event;
    if (!isKeyFor(target, key)) {
      if (press(key.length === 1 ? key.toLowerCase() : key, event.shiftKey)) event.preventDefault();
    } else if (target instanceof SVGElement) {
      event.preventDefault();
      target.dispatchEvent(new MouseEvent('click', {bubbles: true}));
    } else if (target instanceof HTMLInputElement && (key === 'Escape' || (key === 'Enter' && target === search))) {
      if (key === 'Enter') player.select(player.lists.matches(player.view.tick)[0] ?? -1);
      else if (target === search) search.value = '';
      target.blur();
      player.refresh();
    }
  };

  document.onclick = (event) => {
    const pressed = /** @type {HTMLElement|null} */ (event.target instanceof Element ? event.target.closest('button, summary, [role=button]') : null);
    const {agent, tick, layer, breakpoint, press: key} = pressed?.dataset ?? {};
    // After a click of the mouse, Space should play, and not press the same thing again.
    if (event.detail > 0) pressed?.blur();
    if (agent) player.select(Number(agent) === player.view.selected ? -1 : Number(agent));
    if (tick) player.seek(Number(tick));
    if (layer) player.toggleLayer(Number(layer));
    if (breakpoint) player.live?.toggle(JSON.parse(breakpoint));
    press(key ?? '', event.shiftKey);
  };

  search.oninput = byId('agents').onscroll = byId('events').onscroll = window.onresize = () => player.refresh();
}

/** @param {Player} player */
function wireMenus(player) {
  /** @type {(id: string, choose: (value: string) => void) => void} */
  const wire = (id, choose) => {
    const menu = /** @type {HTMLSelectElement} */ (byId(id));
    menu.onchange = () => {
      choose(menu.value);
      player.refresh();
    };
  };
  wire('speed', (speed) => player.speed = Number(speed));
  wire('floor', (floor) => player.setFloor(Number(floor)));
  wire('event-kind', (kind) => player.view.eventKind = kind);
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
