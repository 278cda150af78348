/**
 * Draws a whole behaviour tree from left to right, with the running path lit.
 * @param {JsonObject} outline
 * @param {JsonObject} root How the nodes that have been reached stand.
 * @param {BreakSwitch} breakSwitch
 */
function drawTree(outline, root, breakSwitch) {
  const [rowPixels, gapPixels, margin, notePixels] = [28, 26, 8, 70];
  /** @type {Element[]} */
  const lines = [];
  /** @type {Element[]} */
  const boxes = [];
  let rows = 0;
  let right = 0;

  /** @type {(part: JsonObject, node: JsonObject, path: number[], left: number) => Box & {status: string}} */
  const place = (part, node, path, left) => {
    const text = part.type === 'set' && part.name ? `set ${part.name}` : String(part.name ?? (part.type === 'task' ? 'inner brain' : spaced(String(part.type))));
    const width = boxWidthFor(text);
    const at = boxes.push(svg('g')) - 1;  // Parents go first, so that Tab takes the tree in order.
    const children = listOr(part.children).map((child, index) =>
        place(objectOr(child), objectOr(listOr(node.children)[index]), [...path, index], left + width + gapPixels));
    const y = children.length > 0 ? (children[0].y + children[children.length - 1].y) / 2 : margin + BOX_HEIGHT / 2 + rowPixels * rows++;
    for (const child of children) {
      const line = svg(child.status === 'running' ? 'path.line.running' : 'path.line',
                       {d: `M${left + width} ${y}h${gapPixels / 2}V${child.y}h${gapPixels / 2}`});
      if (child.status === 'running') lines.push(line);
      else lines.unshift(line);
    }
    right = Math.max(right, left + width + notePixels);
    const status = STATUS_MARKS.has(String(node.status)) ? String(node.status) : 'idle';
    const time = nodeTimeText(node);
    const box = {x: left + width / 2, y, width, text};
    boxes[at] = drawBox(box, `${status}.${Number(node.ago) > 0 ? 'old' : ''}.${children.length > 0 ? 'branch' : ''}`,
                        {mark: STATUS_MARKS.get(status), note: children.length > 0 ? '' : time, tip: `${text}: ${spaced(String(part.type))}, ${status} ${time}`.trim()},
                        breakSwitch({kind: 'node', name: String(part.name ?? part.type), path: part.name === undefined ? path : null}));
    return {...box, status};
  };

  place(outline, root, [], margin);
  return svg('svg.tree', {width: right, height: rowPixels * (rows - 1) + BOX_HEIGHT + 2 * margin}, svg('g', {}, ...lines), ...boxes);
}
