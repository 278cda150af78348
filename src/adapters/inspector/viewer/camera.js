
/** Looks down on the world, with x to the right and z down the page. */
class Camera {
  /** @param {HTMLElement} surface */
  constructor(surface) {
    this.surface = surface;
    /** The point in the middle, in metres. */
    this.x = 0;
    this.z = 0;
    /** Pixels in a metre. */
    this.scale = 10;
    this.width = 1;
    this.height = 1;
    /** @type {Bounds|null} What it keeps in view when its size changes, until it is moved. */
    this.fitted = null;
    this.measure();
  }

  measure() {
    this.width = this.surface.clientWidth || 1;
    this.height = this.surface.clientHeight || 1;
    if (this.fitted) this.fit(this.fitted);
  }

  /** @param {number} x */
  pixelX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} z */
  pixelY(z) {
    return (z - this.z) * this.scale + this.height / 2;
  }

  /**
   * @param {number} pixelX
   * @param {number} pixelY
   */
  placeAt(pixelX, pixelY) {
    return {x: this.x + (pixelX - this.width / 2) / this.scale, z: this.z + (pixelY - this.height / 2) / this.scale};
  }

  /**
   * @param {number} x
   * @param {number} z
   * @param {number} radius
   */
  sees(x, z, radius) {
    return (Math.abs(x - this.x) - radius) * this.scale < this.width / 2 &&
           (Math.abs(z - this.z) - radius) * this.scale < this.height / 2;
  }

  /**
   * @param {number} x
   * @param {number} z
   * @param {number} across Metres from the left edge to the right.
   */
  look(x, z, across) {
    Object.assign(this, {x, z, scale: clamp(this.width / across, 1e-7, 1e4), fitted: null});
  }

  /** @param {Bounds} bounds */
  fit(bounds) {
    const {left, top, right, bottom} = bounds;
    this.look((left + right) / 2, (top + bottom) / 2, 1.03 * Math.max(right - left, (bottom - top) * this.width / this.height));
    this.fitted = bounds;
  }

  /** @param {{x: number, z: number}} place */
  centreOn({x, z}) {
    Object.assign(this, {x, z, fitted: null});
  }

  /**
   * @param {number} right Pixels.
   * @param {number} down
   */
  pan(right, down) {
    this.centreOn({x: this.x + right / this.scale, z: this.z + down / this.scale});
  }

  /**
   * What is under the given pixel stays there.
   * @param {number} factor
   */
  zoom(factor, pixelX = this.width / 2, pixelY = this.height / 2) {
    const {x, z} = this.placeAt(pixelX, pixelY);
    this.look(x, z, this.width / this.scale / factor);
    this.pan(this.width / 2 - pixelX, this.height / 2 - pixelY);
  }
}
