
/** Joins the controls to the scene and the panel. `#tick=120` in the address opens paused on that tick. */
class Player {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    /** @type {ViewState} */
    this.view = {tick: replay.firstTick, selected: -1, hiddenLayers: new Set()};
    this.playing = false;
    this.scene = new Scene(/** @type {HTMLCanvasElement} */ (byId('scene')), replay);
    this.panel = new Panel(replay, (agent) => this.select(agent), (tick) => this.seek(tick));
    this.scrub = /** @type {HTMLInputElement} */ (byId('scrub'));
    this.speed = /** @type {HTMLSelectElement} */ (byId('speed'));
  }

  open() {
    document.title = `${this.replay.data.title} \u2013 wits replay`;
    byId('title').textContent = this.replay.data.title;
    this.wireControls();
    this.wireLayers();
    this.wirePointer();
    this.markTimeline();
    this.scene.fit(this.replay.actionBounds());
    const asked = /tick=(\d+)/.exec(location.hash);
    this.seek(asked ? Number(asked[1]) : this.replay.firstTick);
    this.setPlaying(!asked);
  }

  show() {
    const tick = Math.floor(this.view.tick);
    this.scrub.value = String(tick);
    byId('clock').textContent = `${(tick * this.replay.data.dt).toFixed(2)} s \u00b7 tick ${tick} of ${this.replay.lastTick}`;
    this.scene.draw(this.view);
    this.panel.show(this.view);
  }

  /** @param {number} tick */
  seek(tick) {
    this.setPlaying(false);
    this.view.tick = Math.min(Math.max(tick, this.replay.firstTick), this.replay.lastTick);
    this.show();
  }

  /** @param {number} agent */
  select(agent) {
    this.view.selected = agent === this.view.selected ? -1 : agent;
    this.show();
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    byId('play').textContent = playing ? 'Pause' : 'Play';
    this.playing = playing;
    cancelAnimationFrame(this.request ?? 0);
    if (!playing) return;
    if (this.view.tick >= this.replay.lastTick) this.view.tick = this.replay.firstTick;
    let before = performance.now();
    const advance = (/** @type {number} */ now) => {
      // A tab that was hidden carries on from where it was.
      const seconds = Math.min(Math.max(now - before, 0) / 1000, 0.25);
      before = now;
      this.view.tick += seconds * Number(this.speed.value) / this.replay.data.dt;
      if (this.view.tick >= this.replay.lastTick) return this.seek(this.replay.lastTick);
      this.show();
      this.request = requestAnimationFrame(advance);
    };
    this.request = requestAnimationFrame(advance);
  }

  /** @param {Bounds|null} bounds */
  fit(bounds) {
    if (bounds) this.scene.fit(bounds);
    this.show();
  }

  wireControls() {
    Object.assign(this.scrub, {min: this.replay.firstTick, max: this.replay.lastTick});
    this.scrub.oninput = () => this.seek(Number(this.scrub.value));
    byId('fit-map').hidden = !this.replay.mapBounds();
    /** @type {[button: string, key: string, action: () => void][]} */
    const controls = [
      ['play', ' ', () => this.setPlaying(!this.playing)],
      ['back', 'ArrowLeft', () => this.seek(Math.floor(this.view.tick) - 1)],
      ['forward', 'ArrowRight', () => this.seek(Math.floor(this.view.tick) + 1)],
      ['fit-action', 'f', () => this.fit(this.replay.actionBounds())],
      ['fit-map', 'm', () => this.fit(this.replay.mapBounds())],
    ];
    for (const [button, , action] of controls) byId(button).onclick = action;
    document.onkeydown = (event) => {
      const control = controls.find(([, key]) => key === event.key);
      const togglesBox = event.key === ' ' && event.target instanceof HTMLInputElement && event.target.type === 'checkbox';
      if (!control || togglesBox || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      control[2]();
    };
    window.onresize = () => this.show();
  }

  wireLayers() {
    for (const layer of this.replay.layers()) {
      const box = Object.assign(document.createElement('input'), {type: 'checkbox', checked: true});
      box.onchange = () => {
        if (!this.view.hiddenLayers.delete(layer)) this.view.hiddenLayers.add(layer);
        this.show();
      };
      byId('layers').append(element('label', '', box, ` ${layer}`));
    }
  }

  wirePointer() {
    const scene = this.scene;
    let dragged = 0;
    scene.canvas.onpointerdown = (event) => {
      dragged = 0;
      scene.canvas.setPointerCapture(event.pointerId);
    };
    scene.canvas.onpointermove = (event) => {
      if (event.buttons === 0) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      scene.camera.x -= event.movementX / scene.camera.scale;
      scene.camera.z -= event.movementY / scene.camera.scale;
      this.show();
    };
    scene.canvas.onclick = (event) => {
      if (dragged > 4) return;
      const {x, z} = scene.placeUnder(event);
      const pixels = (/** @type {AgentPose} */ pose) => Math.hypot(pose.x - x, pose.z - z) * scene.camera.scale;
      const [nearest] = this.replay.posesAt(this.view.tick).filter((pose) => pixels(pose) < 16).sort((a, b) => pixels(a) - pixels(b));
      this.select(nearest?.agent ?? -1);
    };
    scene.canvas.onwheel = (event) => {
      event.preventDefault();
      const before = scene.placeUnder(event);
      scene.camera.scale = Math.min(Math.max(scene.camera.scale * Math.exp(-event.deltaY / 500), 1e-4), 1e4);
      const after = scene.placeUnder(event);
      scene.camera.x += before.x - after.x;
      scene.camera.z += before.z - after.z;
      this.show();
    };
  }

  /** Each change of state leaves a mark of its colour above the scrubber. */
  markTimeline() {
    const marks = /** @type {HTMLCanvasElement} */ (byId('marks'));
    const pen = /** @type {CanvasRenderingContext2D} */ (marks.getContext('2d'));
    const {firstTick, lastTick, data} = this.replay;
    for (const [tick, nameWord, , , detailWord] of data.events) {
      if (data.words[nameWord] !== 'state_changed') continue;
      pen.fillStyle = stateColor(data.words[detailWord]);
      pen.fillRect((tick - firstTick) / (lastTick - firstTick) * (marks.width - 2), 0, 2, marks.height);
    }
  }
}

new Player(new Replay(JSON.parse(byId('replay').textContent ?? ''))).open();
