
const NIGHT = '#10131a';
/** Above this many agents in view, bodies are drawn small and plain. */
const THRONG = 200;

/** Writes labels on the scene, and leaves out those that find no free place. */
class Labels {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width In pixels.
   */
  constructor(pen, width) {
    this.width = width;
    this.pen = Object.assign(pen, {textAlign: 'center', strokeStyle: NIGHT, lineWidth: 3});
    /** @type {{x: number, y: number, halfWidth: number}[]} */
    this.taken = [];
  }

  /**
   * @param {string} whole
   * @param {number} x In pixels.
   * @param {number} y
   * @param {number[]} rises How far above the point to try it, in turn.
   * @param {string} color
   */
  write(whole, x, y, rises, color, opacity = 1) {
    if (this.taken.length >= 140) return;
    const text = shortened(whole, 48);
    const halfWidth = this.pen.measureText(text).width / 2 + 2;
    const middle = clamp(x, halfWidth, this.width - halfWidth);
    const rise = rises.find((up) => !this.taken.some(
        (other) => Math.abs(other.x - middle) < other.halfWidth + halfWidth && Math.abs(other.y - (y - up)) < 12));
    if (rise === undefined) return;
    this.taken.push({x: middle, y: y - rise, halfWidth});
    Object.assign(this.pen, {fillStyle: color, globalAlpha: opacity});
    if (Math.abs(rise + 4) > rises[0] + 10) this.pen.fillRect(x, y, 0.6, rise > 0 ? 3 - rise : -10 - rise);
    this.pen.strokeText(text, middle, y - rise);
    this.pen.fillText(text, middle, y - rise);
  }
}

/** Draws the world from above. */
class Scene {
  /** @param {Replay} replay */
  constructor(replay) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('scene'));
    this.replay = replay;
    this.camera = new Camera(this.canvas);
    /** @type {Pose[]} Those in view when it was last drawn. */
    this.seen = [];
    /** @type {Ground|null} As it was last drawn. */
    this.ground = null;
  }

  /**
   * The agent under a pixel, or -1. One on the floor shown, and then one with a mind, is preferred.
   * @param {number} pixelX
   * @param {number} pixelY
   * @param {View} view
   */
  agentAt(pixelX, pixelY, view) {
    let best = {agent: -1, rank: Infinity};
    for (const pose of this.seen) {
      const gap = Math.hypot(this.camera.pixelX(pose.x) - pixelX, this.camera.pixelY(pose.z) - pixelY);
      const rank = gap + (this.isOnFloor(pose, view) ? 0 : 1000) + (this.replay.isLead(pose.agent) ? 0 : 6);
      if (gap < this.sizeOf(pose) + 8 && rank < best.rank) best = {agent: pose.agent, rank};
    }
    return best.agent;
  }

  /** @type {(pose: Pose, view: View) => boolean} */
  isOnFloor(pose, view) {
    return this.ground?.shows(view.floor, pose) ?? true;
  }

  /** @param {Pose} pose Its radius in pixels, which is never too small to see. */
  sizeOf(pose) {
    const least = this.seen.length > THRONG ? 3 : this.replay.agents[pose.agent].hasMind ? 5.5 : 3.5;
    return Math.max(pose.radius * this.camera.scale, least);
  }

  /**
   * @param {View} view
   * @param {(Pose|undefined)[]} poses
   */
  draw(view, poses) {
    const {camera, replay} = this;
    const pen = freshPen(this.canvas);
    this.ground = replay.groundAt(view.tick);
    this.seen = /** @type {Pose[]} */ (poses.filter((pose) => pose && camera.sees(pose.x, pose.z, pose.radius + 10 / camera.scale)));
    this.drawGround(pen, view);
    const leads = this.seen.filter(({agent}) => replay.isLead(agent));
    const texts = this.drawShapes(pen, view, poses, leads.length);
    for (const pose of this.seen) if (!replay.isLead(pose.agent)) this.drawBody(pen, pose, view);
    for (const pose of leads) this.drawBody(pen, pose, view);

    const picked = this.seen.filter(({agent}) => agent === view.selected || agent === view.hovered);
    for (const pose of picked) {
      Object.assign(pen, {strokeStyle: '#fff', lineWidth: 2, globalAlpha: pose.agent === view.selected ? 1 : 0.4});
      pen.beginPath();
      pen.arc(camera.pixelX(pose.x), camera.pixelY(pose.z), this.sizeOf(pose) + 5, 0, 2 * Math.PI);
      pen.stroke();
    }
    const labels = new Labels(pen, camera.width);
    const named = view.hiddenLayers.has('names') ? [] : this.seen.length <= 12 ? this.seen : leads.length <= 40 ? leads : [];
    for (const {x, z} of named) labels.taken.push({x: camera.pixelX(x), y: camera.pixelY(z) + 4, halfWidth: 5});
    for (const pose of new Set([...picked, ...named.filter((each) => this.isOnFloor(each, view))])) {
      const {id, role, hasMind} = replay.agents[pose.agent];
      const rise = this.sizeOf(pose) + 10;
      const isFull = named.length <= 16 || picked.includes(pose);
      const name = role ? `${id} (${spaced(role)})` : id;
      labels.write(hasMind && isFull ? `${name} · ${spaced(replay.stateAt(pose.agent, view.tick).state)}` : name,
                   camera.pixelX(pose.x), camera.pixelY(pose.z),
                   (isFull ? [0, 13, 26, 39] : [0]).flatMap((more) => [rise + more, -rise - 8 - more]),
                   textColor(replay.agentColor(pose.agent, view)));
    }
    for (const {text, x, y, color, opacity} of texts.slice(0, 300)) labels.write(text, x, y, [-4, -17, 9, -30], color, opacity);
    this.drawScaleBar(pen);
    this.drawInset(pen, view);
  }

  /**
   * Returns the texts among them, to be written on top of everything.
   * @type {(pen: CanvasRenderingContext2D, view: View, poses: (Pose|undefined)[], agentsInView: number) => ShapePainter['texts']}
   */
  drawShapes(pen, view, poses, agentsInView) {
    const {drawings} = this.replay;
    const frame = drawings.frameAt(view.tick);
    if (!frame) return [];
    const shapes = new ShapePainter(frame.segment, this.ground, this.camera, view, agentsInView);
    drawings.cursor.moveTo(frame).forEach((row, slot) => {
      if (slot === 0) shapes.addRow(row);
      else if (poses[row[0]]) shapes.addRow(row, poses[row[0]]);
    });
    shapes.paint(pen);
    return shapes.texts;
  }

  /** @type {(pen: CanvasRenderingContext2D, view: View) => void} */
  drawGround(pen, view) {
    const {camera, ground} = this;
    pen.fillStyle = ground ? NIGHT : '#282f3b';
    pen.fillRect(0, 0, camera.width, camera.height);
    if (ground) {
      const {left, top, right, bottom} = ground.bounds;
      pen.imageSmoothingEnabled = camera.scale * ground.map.cellSize < 1;
      pen.drawImage(ground.picture(view.floor), camera.pixelX(left), camera.pixelY(top), (right - left) * camera.scale,
                    (bottom - top) * camera.scale);
      return;
    }
    const metres = this.roundLength();
    const {x, z} = camera.placeAt(0, 0);
    pen.fillStyle = '#303846';
    for (let at = camera.pixelX(Math.ceil(x / metres) * metres); at < camera.width; at += metres * camera.scale)
      pen.fillRect(Math.round(at), 0, 1, camera.height);
    for (let at = camera.pixelY(Math.ceil(z / metres) * metres); at < camera.height; at += metres * camera.scale)
      pen.fillRect(0, Math.round(at), camera.width, 1);
  }

  /**
   * An agent with a mind is a disc with a nose; any other is a dart, or a plain disc if it is large.
   * @type {(pen: CanvasRenderingContext2D, pose: Pose, view: View) => void}
   */
  drawBody(pen, pose, view) {
    const x = this.camera.pixelX(pose.x), y = this.camera.pixelY(pose.z), size = this.sizeOf(pose);
    const aheadX = Math.sin(pose.yaw) * size, aheadY = Math.cos(pose.yaw) * size;
    const isDisc = size > 4 && (this.replay.agents[pose.agent].hasMind || pose.radius >= 1);
    pen.globalAlpha = !this.isOnFloor(pose, view) ? 0.2 : this.replay.isLead(pose.agent) ? 1 : 0.55;
    pen.fillStyle = this.replay.agentColor(pose.agent, view);
    pen.beginPath();
    if (isDisc) {
      const nose = 1 + Math.min(0.7, 7 / size);
      const facing = Math.PI / 2 - pose.yaw, flank = Math.acos(1 / nose);
      pen.moveTo(x + aheadX * nose, y + aheadY * nose);
      pen.arc(x, y, size, facing + flank, facing + 2 * Math.PI - flank);
    } else {
      pen.moveTo(x + 1.4 * aheadX, y + 1.4 * aheadY);
      pen.lineTo(x - aheadX + 0.85 * aheadY, y - aheadY - 0.85 * aheadX);
      pen.lineTo(x - aheadX - 0.85 * aheadY, y - aheadY + 0.85 * aheadX);
    }
    pen.closePath();
    pen.fill();
    if (!isDisc || this.seen.length > THRONG) return;
    Object.assign(pen, {strokeStyle: NIGHT, lineWidth: 1}).stroke();
  }

  /** A power of ten, in metres, that is 22 to 220 pixels long. */
  roundLength() {
    return 10 ** Math.floor(Math.log10(220 / this.camera.scale));
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawScaleBar(pen) {
    const metres = this.roundLength();
    Object.assign(pen, {globalAlpha: 1, fillStyle: '#c7cedb', textAlign: 'left'});
    pen.fillRect(14, this.camera.height - 14, metres * this.camera.scale, 2);
    pen.fillText(`${Number(metres.toPrecision(1))} m`, 14, this.camera.height - 19);
  }

  /**
   * The whole map in a corner, while less than half of it is in view.
   * @type {(pen: CanvasRenderingContext2D, view: View) => void}
   */
  drawInset(pen, view) {
    const {camera, ground} = this;
    if (!ground) return;
    const {left, top, right, bottom} = ground.bounds;
    const [from, to] = [camera.placeAt(0, 0), camera.placeAt(camera.width, camera.height)];
    const [fromX, toX] = [from.x, to.x].map((x) => clamp((x - left) / (right - left), 0, 1));
    const [fromY, toY] = [from.z, to.z].map((z) => clamp((z - top) / (bottom - top), 0, 1));
    if ((toX - fromX) * (toY - fromY) > 0.5) return;
    const scale = Math.min(130, camera.width / 4) / Math.max(right - left, bottom - top);
    const [width, height] = [(right - left) * scale, (bottom - top) * scale];
    const [x, y] = [camera.width - width - 14, camera.height - height - 14];
    Object.assign(pen, {fillStyle: NIGHT, strokeStyle: '#4a5466', lineWidth: 1, imageSmoothingEnabled: true});
    pen.fillRect(x - 4, y - 4, width + 8, height + 8);
    pen.strokeRect(x - 4, y - 4, width + 8, height + 8);
    pen.drawImage(ground.picture(view.floor), x, y, width, height);
    pen.strokeStyle = '#4fc3f7';
    pen.strokeRect(x + fromX * width, y + fromY * height, (toX - fromX) * width, (toY - fromY) * height);
  }
}
