let noticeTimer = 0;

/** @param {string} text It is shown over the scene for a few seconds. */
function notify(text) {
  byId('notice').textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId('notice').textContent = '', 8000);
}

/** @type {(id: string, options: [value: string|number, text: string][], chosen: string|number) => void} */
function showMenu(id, options, chosen) {
  const menu = /** @type {HTMLSelectElement} */ (byId(id));
  patch(menu, options.map(([value, text]) => element('option', {value, 'data-key': value}, text)));
  menu.hidden = options.length < 2;
  if (menu.value !== String(chosen)) menu.value = String(chosen);
}

/** The buttons, menus and clock round the scene. */
class Controls {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {{version: number, counts: Map<string, number>}} How many events have each name. */
    this.counted = {version: -1, counts: new Map()};
  }

  show() {
    const {view, replay, speed, layers, isRunning, scene} = this.player;
    const tick = Math.floor(view.tick);
    const isKept = isRunning || replay.bodies.frameAt(tick)?.tick === tick;
    patch(byId('clock'), [!isKept && 'drawn between kept ticks · ', `${replay.bodies.timeAt(tick).toFixed(2)} s · tick ${tick} of ${replay.lastTick}`]);
    patch(byId('play'), [isRunning ? 'Pause' : 'Play']);
    byId('follow').setAttribute('aria-pressed', String(view.follows));
    byId('color').setAttribute('aria-pressed', String(view.colorsGroups));
    byId('show-brain').setAttribute('aria-pressed', String(view.showsBrain));
    byId('show-brain').hidden = replay.outlines.length === 0;
    byId('fit-map').hidden = !scene.ground;
    patch(byId('events-note'), [replay.eventsLeftOut > 0 && `The last ${replay.eventsLeftOut} events were not kept.`]);
    patch(byId('layers'), layers.map((layer, at) =>
        element('button.layer', {'data-layer': at, 'aria-pressed': !view.hiddenLayers.has(layer), title: at < 9 ? `Key ${at + 1}` : ''},
                element('i', {style: `background:${replay.layers.get(layer) ?? '#e4e8ef'}`}), spaced(layer))));

    showMenu('speed', SPEEDS.map((each) => [each, `${each}×`]), speed);
    showMenu('floor', Array.from({length: replay.floorCount}, (_, floor) => [floor, `Floor ${floor + 1} of ${replay.floorCount}`]), view.floor);
    const counts = this.eventCounts();
    const kinds = [...new Set([...counts.keys(), view.eventKind])].filter(Boolean).sort();
    showMenu('event-kind', [['', 'All kinds'], ...kinds.map((kind) => /** @type {[string, string]} */ ([kind, `${spaced(kind)} (${counts.get(kind) ?? 0})`]))],
             view.eventKind);
  }

  eventCounts() {
    const {version, events} = this.player.replay;
    if (this.counted.version !== version) {
      /** @type {Map<string, number>} */
      const counts = new Map();
      for (const [, name] of events) counts.set(name, (counts.get(name) ?? 0) + 1);
      this.counted = {version, counts};
    }
    return this.counted.counts;
  }
}
