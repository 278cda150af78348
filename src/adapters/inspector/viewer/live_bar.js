/** @type {(breakpoint: Breakpoint, replay: Replay, agent?: Entity|null) => string} */
function breakpointText(breakpoint, replay, agent = breakpoint.agent) {
  const who = replay.agents[replay.agentOfEntity.get(String(agent)) ?? -1]?.id ?? 'anyone';
  return `${who} ${{state: 'enters the state', node: 'reaches the node', event: 'raises'}[breakpoint.kind]} ${breakpoint.name}`;
}

/** @type {(kind: string, player: Player) => string[]} The names that a breakpoint of this kind is known to be able to have. */
function namesToBreakOn(kind, {replay, controls}) {
  /** @type {(node: Json) => Json[]} */
  const namesIn = (node) => [objectOr(node).name ?? [], ...listOr(objectOr(node).children).map(namesIn)].flat();
  if (kind === 'event') return [...controls.eventCounts().keys()];
  if (kind === 'node') return replay.outlines.flatMap(namesIn).map(String);
  const entered = replay.agents.flatMap(({states}) => states.slice(-20).map(([, state]) => state)).filter(Boolean);
  return [...replay.outlines.flatMap((outline) => listOr(outline.states)).map(String), ...entered];
}

/** @type {(live: LiveLink, player: Player) => void} */
function showLiveBar({status, trouble, isConnected, isGameRunning, replay}, player) {
  const stop = status?.stoppedBy;
  const [look, text] = !isConnected ? ['failed', `Not attached: ${trouble}`] :
                       isGameRunning ? ['succeeded', 'The game is running'] :
                       ['interrupted', stop ? `Paused at tick ${stop.tick}: ${breakpointText(stop.breakpoint, replay, stop.agent)}` : 'The game is paused'];
  patch(byId('game-status'), [element(`span.${look}`, {}, `● ${text}`)]);
  patch(byId('game-pause'), [isGameRunning ? 'Pause game' : 'Resume game']);
  byId('game-head').setAttribute('aria-pressed', String(player.isAtHead));
  for (const id of ['game-pause', 'game-step', 'game-download', 'break-add']) byId(id).toggleAttribute('disabled', !isConnected);

  patch(byId('break-whom'), [`Break when ${replay.agents[player.view.selected]?.id ?? 'anyone'}`]);
  const names = new Set(namesToBreakOn(/** @type {HTMLSelectElement} */ (byId('break-kind')).value, player));
  patch(byId('break-names'), [...names].sort().map((value) => element('option', {value})));
  patch(byId('breakpoints'), (status?.breakpoints ?? []).map((breakpoint) =>
      element('button.chip', {'data-breakpoint': JSON.stringify(breakpoint), title: 'Remove this breakpoint'}, `${breakpointText(breakpoint, replay)} ×`)));
  patch(byId('game-news'), [
    status?.news && element('p.dim', {}, status.news),
    ...(status?.refusals ?? []).map((refusal) => element('p.failed', {}, `Not reloaded: ${refusal}`)),
  ]);
}

/** Saves what the game's flight recorder holds. */
async function downloadRecording() {
  const response = await fetch(LiveLink.addressOf('/recording'));
  if (!response.ok) throw Error((await response.json()).error);
  const href = URL.createObjectURL(await response.blob());
  element('a', {href, download: 'recording.wits'}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @type {(live: LiveLink, player: Player) => void} */
function wireLiveBar(live, player) {
  const {replay, view} = player;
  const refuse = (/** @type {Error} */ {message}) => notify(`Not done: ${message}`);
  byId('live').hidden = false;
  byId('game-download').onclick = () => downloadRecording().catch(refuse);
  byId('break-kind').onchange = () => player.refresh();

  /** @type {(name: string, agent: Entity|null) => void} */
  const addBreakpoint = (name, agent) => {
    const kind = /** @type {HTMLSelectElement} */ (byId('break-kind')).value;
    live.send({do: 'add_breakpoint', breakpoint: {kind, name, agent}});
    if (!namesToBreakOn(kind, player).includes(name)) notify(`This page has seen no ${kind} "${name}" so far. Check its spelling.`);
  };

  document.onsubmit = (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const input = /** @type {HTMLInputElement} */ (form.querySelector('input'));
    const agent = replay.agents[view.selected]?.entity ?? null;
    const {entry: key, type = ''} = form.dataset;
    try {
      if (key === undefined) addBreakpoint(input.value.trim(), agent);
      else if (input.value !== input.defaultValue) live.send({do: 'set', agent, key, value: entryValue(input.value, type, replay)});
    } catch (error) {
      refuse(/** @type {Error} */ (error));
    }
    if (key === undefined) input.value = '';
    input.blur();
  };
  // An entry that is left shows the game's value again.
  byId('inspector').addEventListener('focusout', ({target}) => target instanceof HTMLInputElement && target.form?.reset());
}
