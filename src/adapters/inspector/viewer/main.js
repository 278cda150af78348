/** @type {(live: LiveLink, player: Player) => Promise<never>} */
async function keepUpWith(live, player) {
  for (let stop = ''; ;) {
    await live.poll();
    const stoppedBy = live.status?.stoppedBy ?? null;
    // The view goes to whoever set a breakpoint off.
    if (stoppedBy && stop !== JSON.stringify(stoppedBy)) {
      player.seek(Infinity);
      player.select(player.replay.agentOfEntity.get(String(stoppedBy.agent)) ?? player.view.selected);
    }
    stop = JSON.stringify(stoppedBy);
    player.refresh();
  }
}

async function openPage() {
  /** @type {PageData} */
  const {title, note, isLive, isDeflated, clips} = JSON.parse(byId('replay').textContent ?? '');
  byId('replay').remove();
  const replay = new Replay(isDeflated);
  for (const clip of clips) await replay.add(clip);
  const live = isLive ? new LiveLink(replay) : null;
  while (live && replay.bodies.frames.length === 0) {
    byId('title').textContent = `Waiting for the game to call update${live.trouble && `: ${live.trouble}`}`;
    await live.poll();
  }
  document.title = `${title} – wits ${live ? 'live' : 'replay'}`;
  byId('title').textContent = title;
  byId('note').textContent = note;

  const player = new Player(replay, live);
  wireKeysAndButtons(player);
  wireMenus(player);
  wireScene(player);
  wireTimeline(player);
  if (live) wireLiveBar(live, player);
  const followAddress = () => {
    const address = new URLSearchParams(location.hash.slice(1));
    player.controls.show();
    player.scene.camera.measure();
    readAddress(address, player);
    if (!address.has('tick') && !live) player.togglePlaying();
    player.refresh();
    return player.draw(performance.now());
  };
  window.onhashchange = followAddress;
  await followAddress();
  if (live) await keepUpWith(live, player);
}

openPage().catch((error) => {
  byId('title').textContent = `This page cannot be shown: ${error}`;
  throw error;
});
