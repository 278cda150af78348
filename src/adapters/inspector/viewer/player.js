const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
/** While time runs, the panels are rewritten this often, and the scene on every frame. */
const PANEL_MILLISECONDS = 120;

/** Holds the view, and keeps the scene and the panels in step with it. */
class Player {
  /**
   * @param {Replay} replay It has at least one frame.
   * @param {LiveLink|null} live
   */
  constructor(replay, live) {
    this.replay = replay;
    this.live = live;
    /** @type {View} */
    this.view = {tick: replay.firstTick, selected: -1, hovered: -1, follows: false, floor: replay.floorCount - 1,
                 colorsGroups: false, showsBrain: true, eventKind: '', hiddenLayers: new Set()};
    this.isPlaying = false;
    /** Whether the view keeps to the newest tick of a live game. */
    this.isAtHead = false;
    this.speed = 1;
    this.scene = new Scene(replay);
    this.inspector = new Inspector(replay);
    this.brain = new BrainPane(replay);
    this.lists = new Lists(replay);
    this.timeline = new Timeline(replay);
    this.controls = new Controls(this);
    this.request = 0;
    this.address = '';
    this.addressTimer = 0;
    this.drawnAt = 0;
    this.panelsShownAt = 0;
  }

  get layers() {
    return [...new Set(['names', ...[...this.replay.layers.keys()].sort()])];
  }

  /** Whether the view moves on by itself. */
  get isRunning() {
    return this.isPlaying || (this.isAtHead && this.live?.isGameRunning === true);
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
    this.advance(now);
    const poses = replay.bodies.posesAt(view.tick);
    const pose = poses[view.selected];
    scene.camera.measure();
    if (view.follows && pose) {
      scene.camera.centreOn(pose);
      this.showFloorOf(pose);
    }
    scene.draw(view, poses);
    this.timeline.showPlayhead(view.tick);
    if (this.isRunning && now - this.panelsShownAt < PANEL_MILLISECONDS) return this.refresh();
    this.panelsShownAt = now;
    await this.showPanels(pose);
    if (!this.isPlaying) this.noteAddress();
    if (!this.request) document.body.setAttribute('aria-busy', 'false');
  }

  /** @param {number} now In milliseconds. */
  advance(now) {
    const {view, replay} = this;
    if (this.isPlaying) {
      // A tab that was hidden carries on from where it was.
      view.tick += clamp(now - this.drawnAt, 0, 250) / 1000 * this.speed / replay.bodies.dtAt(view.tick);
      if (!(view.tick < replay.lastTick)) this.seek(Infinity);
      this.refresh();
    }
    view.tick = clamp(this.isAtHead ? Infinity : view.tick, replay.firstTick, replay.lastTick);
    this.drawnAt = now;
  }

  /** @param {Pose|undefined} pose The selected agent's. */
  async showPanels(pose) {
    const {view, live, panelsShownAt} = this;
    const {selected} = view;
    const reasons = pose && await this.replay.reasonsAt(selected, Math.floor(view.tick));
    if (panelsShownAt !== this.panelsShownAt || selected !== view.selected) return;
    this.controls.show();
    this.inspector.show(view, pose, reasons, this.isAtHead && live?.isConnected === true);
    this.brain.show((view.showsBrain && reasons?.[2]) || {}, (place) => live?.breakSwitch(place, selected) ?? {});
    this.timeline.paint(view);
    this.timeline.showPlayhead(view.tick);
    this.timeline.showLegend(view);
    this.lists.show(view);
    if (live) showLiveBar(live, this);
    // The panels round the scene may have changed its size.
    if (this.scene.camera.height !== (this.scene.canvas.clientHeight || 1)) this.refresh();
  }

  /** The address is written once the view has stood still for a moment. */
  noteAddress() {
    const address = addressOf(this);
    if (address === this.address) return;
    this.address = address;
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, '', address), 400);
  }

  /** @param {number} tick */
  seek(tick) {
    this.isPlaying = false;
    this.isAtHead = this.live !== null && tick >= this.replay.lastTick;
    this.view.tick = clamp(tick, this.replay.firstTick, this.replay.lastTick);
  }

  /** @param {number} ticks Going on from the newest tick of a live game steps the game. */
  step(ticks) {
    if (this.isAtHead && ticks > 0) this.live?.send({do: 'step'});
    this.seek(Math.floor(this.view.tick) + ticks);
  }

  /** @param {-1|1} way */
  skip(way) {
    this.seek(this.replay.nextHappening(this.view, way));
  }

  togglePlaying() {
    if (this.isAtHead) return this.toggleGame();
    if (this.isPlaying) return this.step(0);
    if (this.view.tick >= this.replay.lastTick) this.view.tick = this.replay.firstTick;
    this.isPlaying = true;
    this.drawnAt = performance.now();
    this.address = '';
    clearTimeout(this.addressTimer);
  }

  toggleGame() {
    this.live?.setPaused(this.live.isGameRunning);
    if (this.live?.isGameRunning) this.seek(Infinity);
  }

  /** @param {-1|1} way */
  changeSpeed(way) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + way] ?? this.speed;
  }

  /** @param {number} agent It is brought into view. -1 selects nobody. */
  select(agent) {
    const {view, scene: {camera}} = this;
    view.selected = agent;
    this.live?.watch(this.replay.agents[agent]?.entity ?? null);
    const pose = this.replay.bodies.posesAt(view.tick)[agent];
    if (!pose) return;
    if (!camera.sees(pose.x, pose.z, 0)) camera.centreOn(pose);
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

  /** @param {number} floor Following stops if the agent cannot be seen from it. */
  setFloor(floor) {
    const {view, replay} = this;
    view.floor = clamp(floor, 0, replay.floorCount - 1);
    const pose = replay.bodies.posesAt(view.tick)[view.selected];
    if (!view.follows || !pose || replay.groundAt(view.tick)?.shows(view.floor, pose) !== false) return;
    view.follows = false;
    notify(`Stopped following ${replay.agents[view.selected].id}, who is on another floor. Press T to follow again.`);
  }

  /** @param {number} index */
  toggleLayer(index) {
    const layer = this.layers[index];
    if (layer !== undefined && !this.view.hiddenLayers.delete(layer)) this.view.hiddenLayers.add(layer);
  }

  /** @param {boolean} wholeMap Or else where the action is. */
  fit(wholeMap) {
    const {view, replay} = this;
    view.follows = false;
    this.scene.camera.fit((wholeMap && replay.groundAt(view.tick)?.bounds) || replay.actionBounds(view.tick));
  }

  /** @type {(right: number, down: number) => void} In pixels. */
  pan(right, down) {
    this.view.follows = false;
    this.scene.camera.pan(right, down);
  }
}
