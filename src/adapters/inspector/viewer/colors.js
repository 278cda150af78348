const DEAD_COLOR = '#6b7280';
/** The same grey would be too faint for text. */
const DEAD_TEXT_COLOR = '#b4bbc8';

/** Warm colours are kept for danger. */
const STATE_COLORS = new Map([
  ['patrol', '#6fcf97'], ['search', '#f2c94c'], ['chase', '#f2994a'], ['attack', '#ff5c5c'], ['flee', '#c58bf2'],
  ['dead', DEAD_COLOR], ['moving', '#8fb4e8'], ['idle', '#98a3b5'], ['arrived', '#6fcf97'], ['unreachable', '#ff5c5c'],
  ['', DEAD_COLOR],
]);

/** For groups that are named after a colour. */
const NAMED_COLORS = new Map([
  ['red', '#ff5c5c'], ['blue', '#4d9dff'], ['green', '#5fd068'], ['yellow', '#f2d94c'], ['gold', '#e0b030'], ['orange', '#f2994a'],
  ['purple', '#b57bf2'], ['pink', '#f497c6'], ['white', '#ffffff'], ['brown', '#b5835a'], ['cyan', '#56ccf2'],
]);

const SPARE_COLORS = ['#56ccf2', '#f497c6', '#b5e061', '#8c9eff', '#4fd1b9', '#e3c9a0', '#e4e8ef', '#d98ce6', '#3fa0e8',
                      '#d9d96a', '#c79079', '#a5e8d9'];

/** Gives each name a colour, in the order that they come. */
class Palette {
  /** @param {(name: string) => string|undefined} ownColorOf */
  constructor(ownColorOf) {
    this.ownColorOf = ownColorOf;
    /** @type {Map<string, string>} */
    this.colors = new Map();
    this.sparesUsed = 0;
  }

  /** @param {string} name */
  colorOf(name) {
    let color = this.colors.get(name);
    if (!color) this.colors.set(name, color = this.ownColorOf(name) ?? SPARE_COLORS[this.sparesUsed++ % SPARE_COLORS.length]);
    return color;
  }
}

/** @type {(name: string) => string|undefined} */
const colorNamedIn = (name) =>
    (name.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []).map((word) => NAMED_COLORS.get(word.toLowerCase())).find(Boolean);

/** @type {(color: string) => string} */
const textColor = (color) => color === DEAD_COLOR ? DEAD_TEXT_COLOR : color;

/** @type {(rgb: number) => string} */
const cssColor = (rgb) => `#${rgb.toString(16).padStart(6, '0')}`;
