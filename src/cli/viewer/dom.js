'use strict';

/**
 * Text goes in as text, never as markup.
 * @param {string} selector A tag and its classes, as in `span.time`.
 * @param {Record<string, string|number|boolean>} attributes
 * @param {...Child} children
 */
function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  if (classes.length > 0) made.className = classes.join(' ');
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of children) if (child) made.append(child);
  return made;
}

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
  const keyOf = (/** @type {Node} */ node) => node instanceof HTMLElement ? node.dataset.key : undefined;
  const keys = new Set(nodes.map(keyOf));
  for (const old of [...parent.childNodes]) if (!keys.has(keyOf(old))) old.remove();
  nodes.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old || keyOf(old) !== keyOf(node)) {
      parent.insertBefore(node, old ?? null);
    } else if (old instanceof Text && node instanceof Text) {
      if (old.data !== node.data) old.data = node.data;
    } else if (old instanceof HTMLElement && node instanceof HTMLElement && old.tagName === node.tagName) {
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
