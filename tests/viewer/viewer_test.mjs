// node viewer_test.mjs WITS BROWSER
import assert from 'node:assert/strict';
import {readdirSync, readFileSync, statSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {fileURLToPath} from 'node:url';

import {Browser} from './browser.mjs';
import {crowdedScenario} from './crowded.mjs';

const shipped = fileURLToPath(new URL('../../examples/scenarios', import.meta.url));
const browser = await Browser.start(resolve(process.argv[2]), process.argv[3]);
const guards = browser.record('guards', join(shipped, 'guards.json'), '--ticks', '600', '--trace', 'guards.trace');
const trace = readFileSync(join(browser.folder, 'guards.trace'), 'utf8').trim().split('\n').map((line) => JSON.parse(line));
const traced = (tick, id) => trace[tick - 1].agents.find((agent) => agent.id === id);

const check = browser.check.bind(browser);

async function tickAfter(...keys) {
  await browser.press(...keys);
  await browser.settle();
  return Number(/tick (\d+) of/.exec(await browser.text('#clock'))[1]);
}

const selected = () => browser.evaluate(() => document.querySelector('#inspector h2')?.firstChild.data);
const picture = () => browser.evaluate(() => document.getElementById('scene').toDataURL());

/** The x, z and width that the address holds once `change` is done. */
async function viewAfter(change) {
  const before = await browser.evaluate(() => /view=[^&]*/.exec(location.hash)[0]);
  await change();
  await browser.until((old) => /view=[^&]*/.exec(location.hash)[0] !== old, before);
  return (await browser.evaluate(() => /view=([^&]*)/.exec(location.hash)[1])).split(',').map(Number);
}

await check('agents are where the trace has them, in its states, whichever way the page is wound', async () => {
  await browser.open(guards, 'tick=0&agent=guard-4');
  for (const tick of [600, 1, 23, 24, 25, 347, 346, 200]) {
    await browser.evaluate((hash) => void (location.hash = hash), `tick=${tick}&agent=guard-4`);
    await browser.until((text) => document.getElementById('clock').textContent.includes(text), `tick ${tick} of`);
    await browser.settle();
    const {position, state} = traced(tick, 'guard-4');
    assert.equal(await browser.text('#inspector .state'), state);
    const shown = /\((.*)\)/.exec(await browser.text('#inspector h2 + p'))[1].split(',').map(Number);
    position.forEach((part, axis) => assert.ok(Math.abs(part - shown[axis]) < 0.06, `${shown} is not ${position}`));
  }
});

await check('keys, buttons and the timeline move through the run', async () => {
  await browser.open(guards, 'tick=100');
  assert.equal(await tickAfter('ArrowRight', 'ArrowRight', 'ArrowLeft'), 101);
  assert.equal(await tickAfter('Shift+ArrowRight'), 121);
  assert.equal(await tickAfter('End', 'ArrowRight'), 600);
  assert.equal(await tickAfter('p'), trace.findLast(({tick, events}) => tick < 600 && events.length > 0).tick);
  assert.equal(await tickAfter('Home', 'ArrowLeft'), 0);
  await browser.click('#timeline');
  assert.equal(await tickAfter(), 300);
  await browser.click('[aria-label="One tick on"]');
  assert.equal(await tickAfter(), 301);
  assert.equal(await tickAfter('n'), trace.find(({tick, events}) => tick > 301 && events.length > 0).tick);
  assert.equal(await tickAfter(']', ']', ']', ']', ' '), 600);
  await browser.open(guards, 'tick=0&events=attack');
  assert.equal(await tickAfter('n'), trace.find(({events}) => events.some(({name}) => name === 'attack')).tick);
  assert.doesNotMatch(await browser.text('#events'), /spotted/);
  await browser.open(guards, 'agent=guard-1');
  await browser.until(() => /tick [1-9]/.test(document.getElementById('clock').textContent));
  assert.equal(await browser.text('#play'), 'Pause');
});

await check('a click on a guard shows what it remembers, and its events', async () => {
  const {tick, events} = trace.find((line) => line.events.some(({name}) => name === 'spotted'));
  const {agent} = events.find(({name}) => name === 'spotted');
  const [x, , z] = traced(tick, agent).position;
  await browser.open(guards, `tick=${tick}&view=${x},${z},20`);
  await browser.click('#scene');
  assert.equal(await selected(), agent);
  assert.match(await browser.text('[aria-label=Memory]'), /intruder.*by sight/);
  assert.match(await browser.text('[aria-label=Why]'), /sees intruder/i);
  assert.match(await browser.text('#events'), /spotted intruder/);
  await browser.click('[aria-label=Memory] .link');
  assert.equal(await selected(), 'intruder');
  await tickAfter('ArrowDown');
  assert.equal(await selected(), 'guard-1');
  await tickAfter('/', ...'bird-17', 'Enter');
  assert.equal(await selected(), 'bird-17');
  await tickAfter('Escape');
  assert.equal(await selected(), undefined);
});

await check('dragging pans, the wheel zooms about the pointer, and layers switch', async () => {
  await browser.open(guards, 'tick=200&view=20,10,40');
  const width = await browser.evaluate(() => document.getElementById('scene').clientWidth);
  const [middle, quarter] = [await browser.place('#scene'), await browser.place('#scene', width / 4)];
  const near = (view, wanted) => view.forEach((part, at) => assert.ok(Math.abs(part - wanted[at]) < 0.2, `${view} is not ${wanted}`));
  near(await viewAfter(() => browser.drag(middle, quarter)), [10, 10, 40]);
  near(await viewAfter(() => browser.driver.wheel(quarter, -500 * Math.LN2)), [15, 10, 20]);

  await browser.open(guards, 'tick=200');
  const whole = await picture();
  const vision = (await browser.texts('#layers button')).indexOf('vision');
  await browser.click(`[data-layer="${vision}"]`);
  const hidden = await picture();
  assert.ok(hidden !== whole);
  await tickAfter(String(vision + 1));
  assert.ok(await picture() === whole);
  await browser.open(guards, 'tick=200&hide=vision');
  assert.ok(await picture() === hidden);
});

await check('each floor shows its own ground and agents', async () => {
  const slab = (size, y) => `v 0 ${y} 0\nv 0 ${y} ${size}\nv ${size} ${y} ${size}\nv ${size} ${y} 0\nf -4 -3 -2 -1\n`;
  writeFileSync(join(browser.folder, 'house.obj'), slab(16, 0) + slab(10, 4));
  const agents = [['below', 0], ['above', 4]].map(([id, y]) => ({id, position: [5, y, 5]}));
  await browser.open(browser.record('house', {ticks: 2, map: {file: 'house.obj'}, agents}), 'tick=1&view=5,5,30');
  assert.deepEqual(await browser.texts('#floor option'), ['Floor 1 of 2', 'Floor 2 of 2']);
  const lightAtDeck = () => browser.evaluate(() => {
    const scene = document.getElementById('scene');
    const pen = new OffscreenCanvas(1, 1).getContext('2d');
    pen.drawImage(scene, Math.round(-0.6 * scene.width), Math.round(-scene.height / 2));
    return pen.getImageData(0, 0, 1, 1).data[1];
  });
  const upstairs = await lightAtDeck();
  await browser.click('#scene');
  assert.equal(await selected(), 'above');
  await tickAfter('PageDown');
  assert.ok(await lightAtDeck() < upstairs);
  await browser.click('#scene');
  assert.equal(await selected(), 'below');
  await tickAfter('ArrowDown');
  assert.equal(await lightAtDeck(), upstairs);
  await tickAfter('t', 'PageDown');
  assert.ok(await lightAtDeck() < upstairs);
  assert.match(await browser.text('#notice'), /Stopped following above/);
});

await check('a tree shows how each of its nodes stands', async () => {
  const rest = {type: 'sequence', name: 'rest', children: [{type: 'wait', seconds: 1}, {type: 'wait', name: 'nap', seconds: 5}]};
  const root = {type: 'selector', children: [{type: 'compare', key: 'hungry'}, rest, {type: 'wait', name: 'never', seconds: 1}]};
  await browser.open(browser.record('tree', {dt: 0.5, ticks: 8, agents: [{id: 'a', kind: 'scripted', steps: [{do: 'tree', root}]}]}), 'tick=1&agent=a');
  const nodes = (status) => browser.text(`[aria-label=Tree] .node > [title=${status}]`);
  assert.match(await nodes('failed'), /hungry/);
  assert.match(await nodes('idle'), /nap.*\n.*never/);
  await tickAfter('End');
  assert.match(await nodes('succeeded'), /wait/);
  assert.match(await nodes('running'), /selector\n.*rest.*\n.*nap.* s left/);
  await browser.click('[aria-label=Tree] summary');
  await tickAfter('ArrowLeft');
  assert.deepEqual(await browser.texts('[aria-label=Tree][open]'), []);
});

await check('names from a file stay text', async () => {
  const [id, title, state] = ['</script><img src=x onerror=alert(1)>', '<!--<script>"&amp;\u2028', '<b>__proto__</b>'];
  const page = browser.record('names', {ticks: 20, title, agents: [
    {id, kind: 'scripted', footsteps: 1, steps: [{state, do: 'wait', seconds: 9}]},
    {id: 'constructor', kind: 'guard', position: [0, 0, -3], target: id, senses: {}},
  ]});
  await browser.open(page, `tick=20&agent=${encodeURIComponent(id)}`);
  assert.equal(await browser.text('#title'), title);
  assert.equal(await selected(), id);
  assert.equal(await browser.text('#inspector .state'), state.replaceAll('_', ' '));
  await tickAfter('ArrowDown');
  for (const part of ['#events', '[aria-label=Memory]']) assert.ok((await browser.text(part)).includes(id));
  assert.deepEqual(await browser.texts('img, b'), []);
});

await check('an empty run, a removed agent and a senseless address all open', async () => {
  await browser.open(browser.record('empty', {ticks: 0}), 'tick=NaN&agent=%&view=1,2,0&floor=9&follow=-1');
  assert.equal(await tickAfter(' ', 'n', 'ArrowDown', 'm', 'PageUp'), 0);
  const script = [{tick: 3, do: 'remove', agent: 'brief'}];
  await browser.open(browser.record('gone', {ticks: 5, agents: [{id: 'brief'}], script}), 'tick=1&agent=brief&follow');
  assert.equal(await tickAfter('n'), 3);
  assert.equal(await browser.text('#inspector .state'), 'absent');
});

await check('every shipped scenario gives reasons', async () => {
  const titles = new Set();
  for (const file of readdirSync(shipped).filter((name) => name.endsWith('.json'))) {
    if (!readFileSync(join(shipped, file), 'utf8').includes('"wits-scenario"')) continue;
    await browser.open(browser.record('shipped', join(shipped, file), '--ticks', '160'), 'tick=160');
    const ids = await browser.texts('#agents .row > :first-child');
    for (const group of new Set(ids.map((id) => id.replace(/-\d+$/, '-1')))) {
      await browser.evaluate((id) => document.querySelector(`#agents [title="${id}"]`)?.click(), group);
      await browser.settle();
      assert.doesNotMatch(await browser.text('#inspector'), /undefined|NaN|\[object/, file);
      for (const title of await browser.evaluate(() => [...document.querySelectorAll('.section')].map((part) => part.ariaLabel))) titles.add(title);
    }
  }
  for (const title of ['Scores', 'Levels', 'Memory', 'Why', 'Data']) assert.ok(titles.has(title), title);
});

await check('the level is drawn as it is at each tick', async () => {
  writeFileSync(join(browser.folder, 'breached.map'), 'type octile\nheight 3\nwidth 5\nmap\n..@..\n.....\n..@..\n');
  const page = browser.record('breach', {ticks: 20, map: {rows: ['..#..', '..#..', '..#..']},
                                         agents: [{id: 'ann', position: [0.5, 0, 0.5]}],
                                         script: [{tick: 10, do: 'level', file: 'breached.map'}]});
  await browser.open(page, 'tick=9&view=map');
  const whole = await picture();
  await tickAfter('ArrowRight');
  const breached = await picture();
  assert.ok(breached !== whole);
  await tickAfter('End');
  assert.ok(await picture() === breached);
  await tickAfter('Home');
  assert.ok(await picture() === whole);
});

await check('events say who did what to whom, and groups go by faction', async () => {
  const fighter = (id, faction, x, damage) => ({id, kind: 'fighter', faction, position: [x, 0, 0], damage, hit_points: 20});
  const page = browser.record('duel', {dt: 0.1, ticks: 40, agents: [fighter('ann', 'red', 0, 10), fighter('bob', 'blue', 1, 0), fighter('cat', 'red', -90, 0)]});
  await browser.open(page, 'tick=40&events=hurt&color=group');
  assert.match(await browser.text('#events'), /bob was hurt by ann/);
  assert.deepEqual(await browser.texts('#legend > span'), ['red 2', 'dead 1']);
  const [red, green, blue] = (await browser.evaluate(() => document.querySelector('#legend i').style.background)).match(/\d+/g).map(Number);
  assert.ok(red > 2 * Math.max(green, blue));
  await browser.open(page, 'tick=40&agent=bob&events=died');
  assert.match(await browser.text('#events'), /was killed by ann/);
  assert.match(await browser.text('[aria-label=Why]'), /killed by ann/);

  await browser.open(page, 'tick=40');
  const rows = await browser.texts('#events .row');
  await browser.click('#events .row:last-child');
  assert.deepEqual(await browser.texts('#events .row'), rows);
  assert.ok((await browser.texts('#events .later')).length > 0);
  await browser.open(page, 'tick=40&agent=cat&events=hurt');
  assert.match(await browser.text('#events'), /cat has no "hurt" events/);
});

await check('scores have one winner, elites are named, and a plan says what it is for', async () => {
  const farm = browser.record('farm', join(shipped, 'farm.json'), '--ticks', '300');
  for (const agent of ['pig-1', 'sheep-1', 'cow-1']) {
    await browser.open(farm, `tick=262&agent=${agent}`);
    for (let look = 0; look < 4; ++look) {
      assert.equal((await browser.texts('[aria-label=Scores] .chosen')).length, 1);
      await tickAfter('Shift+ArrowLeft');
    }
  }
  await browser.open(browser.record('squad', join(shipped, 'squad.json'), '--ticks', '300'), 'tick=280');
  await tickAfter('/', ...'elite', 'Enter');
  assert.equal(await browser.text('#inspector h2 .role'), 'elite');
  const plans = [];
  for (let look = 0; look < 10; ++look, await tickAfter('Shift+ArrowLeft')) plans.push(await browser.text('[aria-label=Plan] p'));
  assert.match(plans.join(), /To bring about enemy_present = false/);
});

await check('a link keeps what is shown, through a reload', async () => {
  await browser.open(guards, 'tick=200&hide=vision,paths');
  const layers = await browser.texts('#layers button');
  assert.deepEqual(await browser.texts('#layers [aria-pressed=false]'), ['paths', 'vision']);
  await tickAfter(...['vision', 'paths', 'names'].map((layer) => String(layers.indexOf(layer) + 1)), 'ArrowDown', 't', 'c', 'ArrowRight');
  await browser.until(() => location.hash.includes('tick=201'));
  await browser.open(guards, await browser.evaluate(() => location.hash.slice(1)));
  assert.deepEqual(await browser.texts('#layers [aria-pressed=false]'), ['names']);
  assert.deepEqual([await tickAfter(), await selected()], [201, 'intruder']);
  assert.deepEqual(await browser.texts('header > div:not(#layers) > [aria-pressed=true]'), ['Groups', 'Brain', 'Follow']);
});

await check('a menu or a button that has the focus keeps its own keys', async () => {
  const tabTo = async (id) => {
    for (let tries = 0; !await browser.evaluate((wanted) => document.activeElement.id === wanted, id); ++tries) {
      assert.ok(tries < 300, id);
      await browser.press('Shift+Tab');
    }
  };
  await browser.open(guards, 'tick=100');
  await browser.evaluate(() => document.getElementById('speed').focus());
  assert.equal(await tickAfter('ArrowDown'), 100);
  assert.equal(await selected(), undefined);
  assert.equal(await browser.evaluate(() => document.getElementById('speed').value), '2');
  await browser.press('Shift+Tab', 'Shift+Tab');
  assert.equal(await tickAfter(' ', 'Enter'), 102);
  await tabTo('timeline');
  assert.notEqual(await browser.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), 'none');
  assert.equal(await tickAfter('ArrowLeft'), 101);
});

await check('trees and charts are drawn whole, with the running path lit', async () => {
  const page = browser.record('heist', join(shipped, 'heist.json'), '--ticks', '440');
  const labels = (selector) => browser.texts(`#brain ${selector} > text:not(.note)`);
  await browser.open(page, 'tick=100&agent=sentry-1');
  assert.deepEqual(await labels('.chart .box'), ['▶ patrol', 'investigate', 'chase', 'attack', 'rearm']);
  assert.match(await browser.text('[aria-label=Blackboard]'), /ammo\d/);
  await browser.open(page, 'tick=200&agent=thief');
  assert.deepEqual(await labels('.tree .running'), ['▶ sequence', '▶ wait']);
  assert.equal((await labels('.tree .box')).length, 8);
  assert.match(await browser.text('#brain .succeeded .note'), /^2 s ago/);
  await tickAfter('b');
  assert.deepEqual(await labels('.box'), []);
});

await check('a narrow window scrolls, and cuts nothing off', async () => {
  for (const width of [800, 500]) {
    await browser.driver.resize(width, 700);
    await browser.open(guards, 'tick=200&agent=guard-1');
    assert.ok(await browser.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    for (const part of ['scene', 'inspector']) assert.ok(await browser.evaluate((id) => document.getElementById(id).clientHeight, part) > 300);
  }
  await browser.driver.resize(1400, 900);
});

await check('a thousand agents over a minute make a small page', async () => {
  const page = browser.record('crowded', crowdedScenario(4));
  assert.ok(statSync(page).size < 40e6);
  await browser.open(page, 'tick=240&agent=guard-1000');
  assert.match(await browser.text('#agents [aria-pressed=true]'), /guard-1000/);
  assert.match(await browser.text('[aria-label="Data"]'), /perception/);
  assert.ok((await browser.texts('.row')).length < 100);
  // Reasons are thinned here, but not those of a change of state.
  await browser.open(page, 'tick=120');
  await tickAfter('/', ...'search', 'Enter');
  const [age] = /[\d.]+/.exec(await browser.text('#inspector h2 + p'));
  const sampledAt = Number(/as of tick (\d+)/.exec(await browser.text('#inspector'))[1]);
  assert.ok(sampledAt >= 120 - Math.round(4 * Number(age)), `${sampledAt} is before a state that began ${age} s ago`);
});

await browser.close();
