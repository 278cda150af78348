// Measures how smoothly 1,000 agents play: node frame_times.mjs WITS CHROMIUM
import {statSync} from 'node:fs';
import {resolve} from 'node:path';

import {Browser} from './browser.mjs';
import {crowdedScenario} from './crowded.mjs';

const browser = await Browser.start(resolve(process.argv[2]), process.argv[3]);
const page = browser.record('crowded', crowdedScenario(60));
console.log(`page: ${(statSync(page).size / 1e6).toFixed(1)} MB`);
await browser.driver.send('Performance.enable', {timeDomain: 'threadTicks'});
const busySeconds = async () => (await browser.driver.send('Performance.getMetrics')).metrics.find(({name}) => name === 'TaskDuration').value;

for (const hash of ['view=map', 'view=map&agent=guard-1', 'agent=guard-1&follow=60']) {
  await browser.open(page, `tick=1200&${hash}`);
  const opened = await busySeconds();
  await browser.press(' ');
  const frames = 240;
  const seconds = await browser.evaluate(async (count) => {
    const start = performance.now();
    for (let frame = 0; frame < count; ++frame) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
  }, frames);
  const busy = await busySeconds() - opened;
  console.log(`${hash}: ${(1000 * busy / frames).toFixed(1)} ms of CPU a frame, ${(frames / seconds).toFixed(0)} frames a second`);
}
await browser.close();
