const BOX_HEIGHT = 22;
const MOST_BOX_LETTERS = 28;

const measuringPen = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
measuringPen.font = '600 12px system-ui, sans-serif';

/** @param {string} text In pixels, with room for a mark before it. */
const boxWidthFor = (text) => Math.ceil(measuringPen.measureText(shortened(text, MOST_BOX_LETTERS)).width) + 32;

/**
 * A node or a state. Its `x` and `y` are its middle, in pixels.
 * @typedef {{x: number, y: number, width: number, text: string}} Box
 */

/**
 * @param {Box} box
 * @param {string} classes Such as `running.old`.
 * @param {{mark?: string, note?: string, tip: string}} extras The note goes to its right.
 * @param {Attributes} attributes
 */
function drawBox({x, y, width, text}, classes, {mark = '', note = '', tip}, attributes) {
  return svg(`g.box.${classes}`, {transform: `translate(${x - width / 2} ${y - BOX_HEIGHT / 2})`, ...attributes},
             svg('title', {}, tip), svg('rect', {width, height: BOX_HEIGHT, rx: 5}),
             svg('text', {x: width / 2, y: 15}, `${mark} ${shortened(text, MOST_BOX_LETTERS)}`.trim()),
             svg('circle', {cx: 1, cy: 1, r: 5}), note && svg('text.note', {x: width + 6, y: 15}, note));
}
