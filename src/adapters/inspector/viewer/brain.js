/** The pane under the scene, with a graph of each tree and chart that the selected agent is running. */
class BrainPane {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.pane = byId('brain');
    this.lit = '';
  }

  /**
   * The outermost comes first. Each has the name of the state or node that runs it.
   * @param {Json} reason
   * @param {string} within
   * @returns {{outline: JsonObject, reason: JsonObject, within: string}[]}
   */
  graphsIn(reason, within = '') {
    if (Array.isArray(reason)) return reason.flatMap((part) => this.graphsIn(part, within));
    if (!isObject(reason)) return [];
    const outline = this.replay.outlines[Number(objectOr(reason.outline).$outline)];
    const name = String(reason.state ?? reason.name ?? within);
    return [...outline ? [{outline, reason, within}] : [], ...Object.values(reason).flatMap((part) => this.graphsIn(part, name))];
  }

  /**
   * @param {JsonObject} data The selected agent's reasons.
   * @param {BreakSwitch} breakSwitch
   */
  show(data, breakSwitch) {
    const graphs = this.graphsIn(data);
    this.pane.hidden = graphs.length === 0;
    patch(this.pane, graphs.map(({outline, reason, within}) => {
      const isChart = 'states' in outline;
      const name = String(reason.machine ?? outline.name ?? '');
      const kind = isChart ? 'State chart' : outline.type === 'parallel' && name === within ? 'Parallel states' : 'Tree';
      return element('figure', {'data-key': String(objectOr(reason.outline).$outline)},
                     element('figcaption.dim', {}, kind, name && ` "${name}"`, within !== '' && within !== name && `, in "${within}"`),
                     (isChart ? drawChart : drawTree)(outline, reason, breakSwitch));
    }));

    // Only the outermost is followed, so that it is never scrolled away.
    const running = [...this.pane.querySelectorAll('figure:first-child .box.running')];
    const lit = running.map((box) => box.getAttribute('transform')).join();
    if (lit !== this.lit && running.length > 0 && !this.pane.matches(':hover, :focus-within')) this.reveal(running[running.length - 1]);
    this.lit = lit;
  }

  /** @param {Element} box It scrolls the pane alone, and not the page. */
  reveal(box) {
    const margin = 12;
    const [inner, outer] = [box.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    this.pane.scrollBy(clamp(0, inner.right + margin - outer.right, inner.left - margin - outer.left),
                       clamp(0, inner.bottom + margin - outer.bottom, inner.top - margin - outer.top));
  }
}
