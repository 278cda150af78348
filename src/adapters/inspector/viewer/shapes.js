
const Shape = {polyline: 0, circle: 1, cone: 2, text: 3};
/** Above this many agents in view, shapes are drawn thin and unfilled, which is both clearer and quicker. */
const CROWDED = 24;

/** Draws one frame's debug shapes. Those of one style and opacity go in one path. */
class ShapePainter {
  /**
   * @param {Segment} segment The one that has the frame.
   * @param {Ground|null} ground
   * @param {Camera} camera
   * @param {View} view
   * @param {number} agentsInView
   */
  constructor({styles, words}, ground, camera, view, agentsInView) {
    this.words = words;
    this.ground = ground;
    this.camera = camera;
    this.view = view;
    this.isCrowded = agentsInView > CROWDED;
    /** The more agents there are, the more the selected one's shapes need to stand out. */
    this.othersOpacity = view.selected >= 0 ? clamp(4 / agentsInView, 0.25, 0.6) : this.isCrowded ? 0.75 : 1;
    this.styles = styles.map(([shape, layer, color]) => ({shape, layer, color: cssColor(color), isHidden: view.hiddenLayers.has(layer)}));
    /** @type {Map<number, {style: number, opacity: number, isPicked: boolean, path: Path2D}>} */
    this.batches = new Map();
    /** @type {{text: string, x: number, y: number, color: string, opacity: number}[]} In pixels. */
    this.texts = [];
  }

  /**
   * @param {number[]} row
   * @param {Pose} [owner]
   */
  addRow(row, owner) {
    const {view, ground} = this;
    const isPicked = owner?.agent === view.selected;
    const emphasis = isPicked || !owner ? 1 : this.othersOpacity;
    for (let at = owner ? BODY_NUMBERS : 0; at < row.length; at += 3 + row[at + 1]) {
      const style = this.styles[row[at]];
      if (style.isHidden) continue;
      const first = at + 3;
      // What starts at its owner's body moves with it between frames.
      const body = owner && row[first] === row[1] && row[first + 2] === row[3] ? owner : undefined;
      const start = body ?? {x: row[first] / 100, y: row[first + 1] / 100, z: row[first + 2] / 100};
      const isOnFloor = !ground || ground.shows(view.floor, start);
      const twentieths = clamp(Math.ceil(row[at + 2] / 5 * emphasis * (isOnFloor ? 1 : 0.25)), 0, 20);
      const extra = row[first + 3] / 100;
      if (style.shape === Shape.text) {
        if (!this.camera.sees(start.x, start.z, 0)) continue;
        this.texts.push({text: this.words[row[first + 3]], x: this.camera.pixelX(start.x),
                         y: this.camera.pixelY(start.z), color: style.color, opacity: twentieths / 20});
        continue;
      }
      const path = this.pathFor(row[at], twentieths, isPicked);
      if (style.shape === Shape.polyline) {
        this.tracePolyline(path, start, row, first + 3, first + row[at + 1]);
      } else if (style.shape === Shape.circle) {
        this.traceCircle(path, start, extra);
      } else {
        const yaw = body && row[first + 3] === row[4] ? body.yaw : extra;
        this.traceCone(path, start, yaw, row[first + 4] / 100, row[first + 5] / 100, style.layer === 'vision',
                       this.isCrowded && !isPicked ? 16 : 4);
      }
    }
  }

  /**
   * @param {number} style
   * @param {number} twentieths
   * @param {boolean} isPicked
   */
  pathFor(style, twentieths, isPicked) {
    const key = style * 64 + twentieths * 2 + Number(isPicked);
    const batch = this.batches.get(key) ?? {style, opacity: twentieths / 20, isPicked, path: new Path2D()};
    this.batches.set(key, batch);
    return batch.path;
  }

  /**
   * @param {Path2D} path
   * @param {{x: number, z: number}} start
   * @param {number[]} row
   * @param {number} from
   * @param {number} to
   */
  tracePolyline(path, start, row, from, to) {
    const {camera} = this;
    path.moveTo(camera.pixelX(start.x), camera.pixelY(start.z));
    for (let at = from; at < to; at += 3) path.lineTo(camera.pixelX(row[at] / 100), camera.pixelY(row[at + 2] / 100));
  }

  /**
   * @param {Path2D} path
   * @param {{x: number, z: number}} center
   * @param {number} radius
   */
  traceCircle(path, {x, z}, radius) {
    const {camera} = this;
    if (radius <= 0 || !camera.sees(x, z, radius)) return;
    path.moveTo(camera.pixelX(x + radius), camera.pixelY(z));
    path.arc(camera.pixelX(x), camera.pixelY(z), radius * camera.scale, 0, 2 * Math.PI);
  }

  /**
   * @param {Path2D} path
   * @param {{x: number, z: number}} apex
   * @param {number} yaw
   * @param {number} range
   * @param {number} halfAngle
   * @param {boolean} isSight Walls cut it short, so that it covers just what can be seen.
   * @param {number} pixelsPerRay Along its arc.
   */
  traceCone(path, {x, z}, yaw, range, halfAngle, isSight, pixelsPerRay) {
    const {camera, ground} = this;
    if (!camera.sees(x, z, range)) return;
    const walls = isSight && ground?.map.blocksSight ? ground : null;
    const rays = Math.ceil(clamp(2 * halfAngle * range * camera.scale / pixelsPerRay, 1 + 3 * halfAngle, 600 / pixelsPerRay));
    const isRound = halfAngle > 3.13;
    if (!isRound) path.moveTo(camera.pixelX(x), camera.pixelY(z));
    for (let ray = 0; ray <= rays; ++ray) {
      const bearing = yaw + halfAngle * (2 * ray / rays - 1);
      const reach = walls ? walls.reach(x, z, bearing, range) : range;
      const pixelX = camera.pixelX(x + Math.sin(bearing) * reach), pixelY = camera.pixelY(z + Math.cos(bearing) * reach);
      if (isRound && ray === 0) path.moveTo(pixelX, pixelY);
      else path.lineTo(pixelX, pixelY);
    }
    // Closing a long path takes time that grows with its length.
    if (!isRound) path.lineTo(camera.pixelX(x), camera.pixelY(z));
  }

  /** @param {CanvasRenderingContext2D} pen */
  paint(pen) {
    const batches = [...this.batches.values()].sort((a, b) => Number(a.isPicked) - Number(b.isPicked) || a.style - b.style);
    for (const {style, opacity, isPicked, path} of batches) {
      const {shape, layer, color} = this.styles[style];
      const isPlain = this.isCrowded && !isPicked;
      pen.fillStyle = pen.strokeStyle = color;
      if (shape === Shape.cone && !isPlain) {
        pen.globalAlpha = opacity * 0.55;
        pen.fill(path);
      }
      pen.globalAlpha = opacity;
      pen.lineWidth = isPlain ? 1 / window.devicePixelRatio : shape === Shape.cone ? 1 : 1.5;
      pen.setLineDash(layer === 'memory' && !isPlain ? [4, 4] : []);
      pen.stroke(path);
    }
    pen.setLineDash([]);
  }
}
