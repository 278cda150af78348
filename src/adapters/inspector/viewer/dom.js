'use strict';

/**
 * Text goes in as text, never as markup.
 * @template {Element} Made
 * @param {(tag: string) => Made} make
 * @returns {(selector: string, attributes?: Attributes, ...children: Child[]) => Made} The selector is a tag and its
 *     classes, as in `span.time`.
 */
const elementMaker = (make) => (selector, attributes = {}, ...children) => {
  const [tag, ...classes] = selector.split('.');
  const made = make(tag);
  made.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of children) if (child) made.append(child);
  return made;
};
const element = elementMaker((tag) => document.createElement(tag));
const svg = elementMaker((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes a node's children look like `wanted`, keeping the nodes that it can, so that focus, a press of the mouse
 * and what the user has unfolded all outlast playing. A node with a `data-key` matches only one with the same.
 * @param {Node} parent
 * @param {Child[]} wanted
 */
function patch(parent, wanted) {
  const nodes = wanted.flatMap((child) => !child ? [] : typeof child === 'string' ? new Text(child) : child);
  const keyOf = (/** @type {Node} */ node) => node instanceof Element ? node.getAttribute('data-key') : null;
  const keys = new Set(nodes.map(keyOf));
  for (const old of [...parent.childNodes]) if (!keys.has(keyOf(old))) old.remove();
  nodes.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old || keyOf(old) !== keyOf(node)) {
      parent.insertBefore(node, old ?? null);
    } else if (old instanceof Text && node instanceof Text) {
      if (old.data !== node.data) old.data = node.data;
    } else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName) {
      for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
        const value = node.getAttribute(name);
        if (name === 'open' || value === old.getAttribute(name)) continue;
        if (value === null) old.removeAttribute(name);
        else old.setAttribute(name, value);
      }
      patch(old, [...node.childNodes]);
    } else {
      old.replaceWith(node);
    }
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/**
 * Clears a canvas, and gives a pen that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function freshPen(canvas) {
  const density = window.devicePixelRatio;
  const [width, height] = [Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return Object.assign(pen, {globalAlpha: 1, font: '11px system-ui, sans-serif', textAlign: 'left', lineJoin: 'round'});
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(name: string) => string} */
const spaced = (name) => name.replace(/_/g, ' ');

/** @type {(text: string, most: number) => string} */
const shortened = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;
