
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
/** While playing, the panels are rewritten this often, and the scene on every frame. */
const PANEL_MILLISECONDS = 120;

/** Holds the view, and keeps the scene and the panels in step with it. */
class Player {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.floorCount = replay.floorCount;
    this.layers = [...new Set(['names', ...replay.frames.layers])];
    /** @type {View} */
    this.view = {tick: replay.firstTick, selected: -1, hovered: -1, follows: false, floor: this.floorCount - 1,
                 colorsGroups: false, eventKind: -1, hiddenLayers: new Set()};
    this.isPlaying = false;
    this.speed = 1;
    this.scene = new Scene(replay);
    this.inspector = new Inspector(replay);
    this.lists = new Lists(replay);
    this.timeline = new Timeline(replay);
    this.request = 0;
    this.addressTimer = 0;
    this.drawnAt = 0;
    this.panelsShownAt = 0;
    this.showLayers();
  }

  /** Asks for a redraw. The body is `aria-busy` until a paused page has caught up. */
  refresh() {
    document.body.setAttribute('aria-busy', 'true');
    this.request ||= requestAnimationFrame((now) => this.draw(now));
  }

  /** @param {number} now In milliseconds. */
  async draw(now) {
    const {view, replay, scene} = this;
    cancelAnimationFrame(this.request);
    this.request = 0;
    if (this.isPlaying) {
      // A tab that was hidden carries on from where it was.
      view.tick += clamp(now - this.drawnAt, 0, 250) / 1000 * this.speed / replay.data.dt;
      if (!(view.tick < replay.lastTick)) this.seek(replay.lastTick);
      this.refresh();
    }
    this.drawnAt = now;
    const poses = replay.frames.posesAt(view.tick);
    const pose = poses[view.selected];
    scene.camera.measure();
    if (view.follows && pose) {
      Object.assign(scene.camera, {x: pose.x, z: pose.z});
      this.showFloorOf(pose);
    }
    scene.draw(view, poses);
    this.timeline.show(view, this.timeline.canvas.clientWidth);
    if (this.isPlaying && now - this.panelsShownAt < PANEL_MILLISECONDS) return;
    this.panelsShownAt = now;
    this.showControls();
    this.timeline.showLegend(view);
    await this.inspector.show(view, pose);
    this.lists.show(view);
    if (this.request) return;
    document.body.setAttribute('aria-busy', 'false');
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, '', addressOf(this)), 400);
  }

  showLayers() {
    const {styles, words} = this.replay.data.frames;
    patch(byId('layers'), this.layers.map((layer, at) => {
      const color = styles.find(([, word]) => words[word] === layer)?.[2] ?? 0xE4E8EF;
      return element('button.layer', {'data-layer': at, 'aria-pressed': !this.view.hiddenLayers.has(layer), title: at < 9 ? `Key ${at + 1}` : ''},
                     element('i', {style: `background:#${color.toString(16).padStart(6, '0')}`}), spaced(layer));
    }));
  }

  showControls() {
    const {view, replay} = this;
    const tick = Math.floor(view.tick);
    const isKept = this.isPlaying || replay.data.frames.ticks[replay.frames.indexAt(tick)] === tick;
    patch(byId('clock'), [!isKept && 'drawn between kept ticks · ', `${(tick * replay.data.dt).toFixed(2)} s · tick ${tick} of ${replay.lastTick}`]);
    patch(byId('play'), [this.isPlaying ? 'Pause' : 'Play']);
    byId('follow').setAttribute('aria-pressed', String(view.follows));
    byId('color').setAttribute('aria-pressed', String(view.colorsGroups));
    for (const [id, value] of [['speed', this.speed], ['floor', view.floor], ['event-kind', view.eventKind]]) {
      const menu = /** @type {HTMLSelectElement} */ (byId(String(id)));
      if (menu.value !== String(value)) menu.value = String(value);
    }
    this.showLayers();
  }

  /** @param {number} tick */
  seek(tick) {
    this.isPlaying = false;
    this.view.tick = clamp(tick, this.replay.firstTick, this.replay.lastTick);
  }

  /** @param {number} ticks */
  step(ticks) {
    this.seek(Math.floor(this.view.tick) + ticks);
  }

  /** @param {-1|1} way */
  skip(way) {
    this.seek(this.replay.nextHappening(this.view, way));
  }

  togglePlaying() {
    if (this.isPlaying) return this.step(0);
    if (this.view.tick >= this.replay.lastTick) this.view.tick = this.replay.firstTick;
    this.isPlaying = true;
    this.drawnAt = performance.now();
    clearTimeout(this.addressTimer);
  }

  /** @param {-1|1} way */
  changeSpeed(way) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + way] ?? this.speed;
  }

  /** @param {number} agent It is brought into view. -1 selects nobody. */
  select(agent) {
    const {view, scene: {camera}} = this;
    view.selected = agent;
    const pose = this.replay.frames.posesAt(view.tick)[agent];
    if (!pose) return;
    if (!camera.sees(pose.x, pose.z, 0)) Object.assign(camera, {x: pose.x, z: pose.z});
    this.showFloorOf(pose);
  }

  /** @param {-1|1} way */
  selectNext(way) {
    const listed = this.lists.matches(this.view.tick);
    const at = listed.indexOf(this.view.selected);
    this.select(listed[at < 0 ? 0 : (at + way + listed.length) % listed.length] ?? -1);
  }

  /** @param {Pose} pose */
  showFloorOf(pose) {
    const ground = this.replay.groundAt(this.view.tick);
    if (!ground || ground.shows(this.view.floor, pose)) return;
    this.view.floor = Math.max(ground.floors.findIndex((_, floor) => ground.shows(floor, pose)), 0);
  }

  /** @param {number} floor */
  setFloor(floor) {
    this.view.floor = clamp(floor, 0, this.floorCount - 1);
  }

  /** @param {number} index */
  toggleLayer(index) {
    const layer = this.layers[index];
    if (layer !== undefined && !this.view.hiddenLayers.delete(layer)) this.view.hiddenLayers.add(layer);
  }

  /** @param {Bounds} bounds */
  fit(bounds) {
    this.view.follows = false;
    this.scene.camera.fit(bounds);
  }

  /** @type {(right: number, down: number) => void} In pixels. */
  pan(right, down) {
    this.view.follows = false;
    this.scene.camera.pan(right, down);
  }
}
