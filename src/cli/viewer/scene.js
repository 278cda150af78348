
const Shape = {polyline: 0, circle: 1, cone: 2, text: 3};

/** Draws the world from above, with x to the right and z down the page. */
class Scene {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Replay} replay
   */
  constructor(canvas, replay) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.replay = replay;
    /** The point in the middle, in metres, and the pixels in a metre. */
    this.camera = {x: 0, z: 0, scale: 10};
    this.floor = this.paintFloor();
  }

  /** @returns {HTMLCanvasElement|null} One pixel for each cell. */
  paintFloor() {
    const map = this.replay.data.map;
    if (!map) return null;
    const floor = Object.assign(document.createElement('canvas'), {width: map.width, height: map.height});
    const image = new ImageData(map.width, map.height);
    this.replay.walkable.forEach((open, cell) => {
      if (open) image.data.set([52, 60, 74, 255], cell * 4);
    });
    floor.getContext('2d')?.putImageData(image, 0, 0);
    return floor;
  }

  /** @param {Bounds} bounds */
  fit(bounds) {
    const scale = Math.min(this.canvas.clientWidth / (bounds.right - bounds.left), this.canvas.clientHeight / (bounds.bottom - bounds.top));
    this.camera = {x: (bounds.left + bounds.right) / 2, z: (bounds.top + bounds.bottom) / 2, scale: scale * 0.97 || 10};
  }

  /**
   * @param {{offsetX: number, offsetY: number}} pointer
   * @returns {{x: number, z: number}}
   */
  placeUnder(pointer) {
    const {x, z, scale} = this.camera;
    return {x: x + (pointer.offsetX - this.canvas.clientWidth / 2) / scale, z: z + (pointer.offsetY - this.canvas.clientHeight / 2) / scale};
  }

  /** @param {ViewState} view */
  draw(view) {
    const {canvas, pen, camera} = this;
    const density = window.devicePixelRatio;
    canvas.width = canvas.clientWidth * density;
    canvas.height = canvas.clientHeight * density;
    pen.fillStyle = this.floor ? '#10131a' : '#2a313d';
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.translate(canvas.width / 2, canvas.height / 2);
    pen.scale(camera.scale * density, camera.scale * density);
    pen.translate(-camera.x, -camera.z);
    pen.lineJoin = 'round';

    const bounds = this.replay.mapBounds();
    pen.imageSmoothingEnabled = camera.scale * (this.replay.data.map?.cellSize ?? 1) < 1;
    if (this.floor && bounds) pen.drawImage(this.floor, bounds.left, bounds.top, bounds.right - bounds.left, bounds.bottom - bounds.top);
    for (const shape of this.replay.frameAt(view.tick)[2]) this.drawShape(shape, view);
    const poses = this.replay.posesAt(view.tick);
    const minds = poses.filter((pose) => this.replay.data.agents[pose.agent].hasMind);
    for (const pose of poses) {
      if (!this.replay.data.agents[pose.agent].hasMind) this.drawBody(pose, view);
    }
    for (const pose of minds) this.drawBody(pose, view);
    this.drawLabels(poses.length <= 12 ? poses : minds.length <= 40 ? minds : [], poses, view);
    this.drawScaleBar();
  }

  /**
   * @param {number[]} shape
   * @param {ViewState} view
   */
  drawShape([kind, layerWord, color, agent, opacity, ...numbers], view) {
    const pen = this.pen;
    const layer = this.replay.data.words[layerWord];
    if (view.hiddenLayers.has(layer)) return;
    const [x, z, size] = numbers;
    const emphasis = view.selected < 0 || agent < 0 || agent === view.selected ? 1 : 0.2;
    pen.globalAlpha = opacity * emphasis;
    pen.fillStyle = pen.strokeStyle = '#' + color.toString(16).padStart(6, '0');
    pen.lineWidth = 1.5 / this.camera.scale;
    pen.setLineDash(layer === 'memory' ? [4 / this.camera.scale, 4 / this.camera.scale] : []);
    pen.beginPath();
    if (kind === Shape.polyline) {
      for (let at = 0; at < numbers.length; at += 2) pen.lineTo(numbers[at], numbers[at + 1]);
      pen.stroke();
    } else if (kind === Shape.circle) {
      pen.arc(x, z, size, 0, 2 * Math.PI);
      pen.stroke();
    } else if (kind === Shape.cone) {
      this.traceCone(numbers);
      pen.globalAlpha *= 0.6;
      pen.fill();
    } else {
      this.write(this.replay.data.words[size], x, z, 0);
    }
  }

  /** @param {number[]} cone Cut short by walls, so that it covers just what can be seen. */
  traceCone([x, z, range, yaw, halfAngle]) {
    const rays = Math.ceil(Math.min(240, 8 + halfAngle * range * this.camera.scale / 2));
    this.pen.moveTo(x, z);
    for (let ray = 0; ray <= rays; ++ray) {
      const bearing = yaw + halfAngle * (2 * ray / rays - 1);
      const reach = this.replay.reach(x, z, bearing, range);
      this.pen.lineTo(x + Math.sin(bearing) * reach, z + Math.cos(bearing) * reach);
    }
  }

  /**
   * An agent with a mind is a disc with a nose; any other is a dart.
   * @param {AgentPose} pose
   * @param {ViewState} view
   */
  drawBody(pose, view) {
    const pen = this.pen;
    const {radius, hasMind} = this.replay.data.agents[pose.agent];
    const size = Math.max(radius, (hasMind ? 5.5 : 4) / this.camera.scale);
    pen.save();
    pen.translate(pose.x, pose.z);
    pen.rotate(-pose.yaw);
    pen.scale(size, size);
    pen.setLineDash([]);
    pen.globalAlpha = hasMind || pose.y <= 1 ? 1 : 0.6;
    pen.fillStyle = stateColor(pose.state);
    pen.strokeStyle = pose.agent === view.selected ? '#fff' : '#10131a';
    pen.lineWidth = (pose.agent === view.selected ? 2.5 : 1.2) / (size * this.camera.scale);
    pen.beginPath();
    pen.moveTo(0, hasMind ? 1.8 : 1.3);
    if (hasMind) pen.arc(0, 0, 1, Math.PI * 0.8, Math.PI * 2.2);
    else for (const [x, z] of [[-0.9, -1], [0, -0.4], [0.9, -1]]) pen.lineTo(x, z);
    pen.closePath();
    pen.fill();
    if (hasMind || pose.agent === view.selected) pen.stroke();
    pen.restore();
  }

  /**
   * A label that would cover another moves up.
   * @param {AgentPose[]} named
   * @param {AgentPose[]} all
   * @param {ViewState} view
   */
  drawLabels(named, all, view) {
    const scale = this.camera.scale;
    /** @type {{x: number, y: number}[]} */
    const taken = [];
    for (const pose of new Set([...all.filter((each) => each.agent === view.selected), ...named])) {
      const {id, radius, hasMind} = this.replay.data.agents[pose.agent];
      let rise = Math.max(radius * scale, 5.5) + 9;
      const covers = (/** @type {{x: number, y: number}} */ other) =>
        Math.abs(other.x - pose.x * scale) < 95 && Math.abs(other.y - (pose.z * scale - rise)) < 13;
      while (taken.some(covers)) rise += 4;
      taken.push({x: pose.x * scale, y: pose.z * scale - rise});
      this.pen.globalAlpha = 1;
      this.pen.fillStyle = stateColor(pose.state);
      if (rise > 24) this.pen.fillRect(pose.x, pose.z - (rise - 2) / scale, 0.6 / scale, (rise - 2) / scale);
      this.write(hasMind ? `${id} \u00b7 ${pose.state}` : id, pose.x, pose.z, rise);
    }
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} z
   * @param {number} rise In pixels.
   */
  write(text, x, z, rise) {
    const pen = this.pen;
    pen.save();
    pen.translate(x, z);
    pen.scale(1 / this.camera.scale, 1 / this.camera.scale);
    pen.setLineDash([]);
    Object.assign(pen, {font: '11px system-ui, sans-serif', textAlign: 'center', strokeStyle: '#10131a', lineWidth: 3});
    pen.strokeText(text, 0, -rise);
    pen.fillText(text, 0, -rise);
    pen.restore();
  }

  drawScaleBar() {
    const scale = this.camera.scale;
    const metres = 10 ** Math.floor(Math.log10(220 / scale));
    const {x, z} = this.placeUnder({offsetX: 20, offsetY: this.canvas.clientHeight - 16});
    this.pen.globalAlpha = 1;
    this.pen.fillStyle = '#c7cedb';
    this.pen.fillRect(x, z, metres, 2 / scale);
    this.write(`${metres} m`, x + metres / 2, z, 5);
  }
}
