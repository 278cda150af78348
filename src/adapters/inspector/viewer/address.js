
/**
 * Applies an address such as `#tick=120&agent=guard-1&view=map`. A part that makes no sense is passed over.
 * @param {URLSearchParams} address
 * @param {Player} player
 */
function readAddress(address, player) {
  const {replay, view, scene: {camera}} = player;
  /** @type {(text: string|null) => number} */
  const numberIn = (text) => text && Number.isFinite(Number(text)) ? Number(text) : NaN;
  // A layer's own name may have a comma in it.
  view.hiddenLayers = new Set(address.getAll('hide').flatMap((names) => replay.layers.has(names) ? names : names.split(',')));
  view.colorsGroups = address.get('color') === 'group';
  view.showsBrain = address.get('brain') !== 'off';
  view.eventKind = address.get('events') ?? '';
  player.seek(address.has('tick') || !player.live ? Math.floor(numberIn(address.get('tick'))) || 0 : Infinity);

  const place = (address.get('view') ?? '').split(',').map(numberIn);
  player.fit(address.get('view') === 'map');
  player.select(replay.agents.findIndex(({id}) => id === address.get('agent')));
  if (place.length === 3 && !place.some(Number.isNaN) && place[2] > 0) camera.look(place[0], place[1], place[2]);
  view.follows = address.has('follow');
  if (numberIn(address.get('follow')) > 0) camera.look(camera.x, camera.z, numberIn(address.get('follow')));
  if (numberIn(address.get('floor')) > 0) player.setFloor(Math.floor(numberIn(address.get('floor'))) - 1);
}

/** @param {Player} player */
function addressOf({replay, view, scene: {camera}, isAtHead}) {
  const rounded = (/** @type {number} */ metres) => String(Math.round(metres * 100) / 100);
  const across = rounded(camera.width / camera.scale);
  const address = new URLSearchParams(isAtHead ? {} : {tick: String(Math.floor(view.tick))});
  if (view.selected >= 0) address.set('agent', replay.agents[view.selected].id);
  if (view.selected >= 0 && view.follows) address.set('follow', across);
  else address.set('view', [rounded(camera.x), rounded(camera.z), across].join());
  if (replay.floorCount > 1) address.set('floor', String(view.floor + 1));
  if (view.eventKind) address.set('events', view.eventKind);
  if (!view.showsBrain) address.set('brain', 'off');
  if (view.colorsGroups) address.set('color', 'group');
  for (const layer of view.hiddenLayers) address.append('hide', layer);
  return `#${String(address).replace(/%2C/g, ',')}`;
}
