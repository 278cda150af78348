
async function openPage() {
  const replay = await Replay.open(JSON.parse(byId('replay').textContent ?? ''));
  byId('replay').remove();
  document.title = `${replay.data.title} – wits replay`;
  byId('title').textContent = replay.data.title;
  byId('fit-map').hidden = !replay.ground;
  const {eventsLeftOut} = replay.data;
  Object.assign(byId('events-note'), {hidden: eventsLeftOut === 0, textContent: `The last ${eventsLeftOut} events were not kept.`});
  const player = new Player(replay);
  wireKeysAndButtons(player);
  wireMenus(player);
  wireScene(player);
  wireTimeline(player);
  const followAddress = () => {
    const address = new URLSearchParams(location.hash.slice(1));
    player.scene.camera.measure();
    readAddress(address, player);
    if (!address.has('tick')) player.togglePlaying();
    player.refresh();
    return player.draw(performance.now());
  };
  window.onhashchange = followAddress;
  await followAddress();
}

openPage().catch((error) => {
  byId('title').textContent = `This replay cannot be shown: ${error}`;
  throw error;
});
