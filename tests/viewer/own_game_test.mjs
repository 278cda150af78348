// node own_game_test.mjs WITS CHROMIUM GAME, where GAME is tests/project/own_game, built against that installed WITS.
import assert from 'node:assert/strict';
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {createInterface} from 'node:readline';
import {test} from 'node:test';
import {setTimeout as pause} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';

import {Browser} from './browser.mjs';

const [wits, game] = [process.argv[2], process.argv[4]].map((path) => resolve(path));
const browser = await Browser.start(wits, process.argv[3]);
const inFolder = (name) => join(browser.folder, name);
const run = (program, ...words) => execFileSync(program, words, {cwd: browser.folder, encoding: 'utf8', maxBuffer: 1e9});
const tick = async () => Number(/tick (\d+) of/.exec(await browser.text('#clock'))[1]);
const entry = (key) => browser.evaluate((name) => document.querySelector(`[data-entry=${name}] input`).value, key);

/** Calls `work` with the address that a program prints, and with the program. */
async function whileServing(program, words, work) {
  const child = spawn(program, words, {cwd: browser.folder, stdio: ['ignore', 'pipe', 'ignore']});
  const exited = once(child, 'exit');
  try {
    await work((await once(createInterface(child.stdout), 'line'))[0], child);
  } finally {
    await browser.driver.go('about:blank');
    child.kill();
  }
  return (await exited)[0];
}

await browser.check("the installed tool explains the game's recording, and writes its page", async () => {
  run(game, 'record', 'keep.wits');
  assert.match(run(wits, 'explain', 'keep.wits', '--agent', 'warden', '--tick', '70'), /"ring_bell" is running/);
  run(wits, 'view', 'keep.wits', '--html', 'filmed.html');
  writeFileSync(inFolder('exact.html'), run(game, 'page', 'keep.wits'));
  for (const page of ['filmed.html', 'exact.html']) {
    await browser.open(inFolder(page), 'tick=70&agent=warden');
    assert.equal(/without the game's code/.test(await browser.text('#note')), page === 'filmed.html');
    assert.match(await browser.text('#brain .running'), /alarm[^]*ring_bell/);
    assert.match(await browser.text('[aria-label=Why]'), /torch fuel 99/);
    assert.match(await browser.text('#events'), /raised "bell rung"/);

    const lightAtWall = async (at) => {
      await browser.open(inFolder(page), `tick=${at}&view=9.9,6.2,4&hide=names,vision,paths,memory,targets`);
      return browser.evaluate(() => {
        const scene = document.getElementById('scene');
        return scene.getContext('2d').getImageData(scene.width / 2, scene.height / 2, 1, 1).data[1];
      });
    };
    assert.ok(await lightAtWall(30) + 20 < await lightAtWall(199));
  }
});

await test('a page breaks on a node, reads the blackboard, scrubs back, and sees an edited tree take effect', () => whileServing(game, ['live'], async (address) => {
  await browser.open(address, 'agent=warden');
  await browser.shows('#brain', /ring_bell/);
  await browser.click('[aria-label="Break on ring_bell"] rect');
  await browser.shows('#game-status', /Paused at tick \d+: warden reaches the node ring_bell/);
  await browser.settle();
  const stoppedAt = await tick();
  assert.match(await browser.text('#game-status'), new RegExp(`tick ${stoppedAt}:`));
  assert.match(await browser.text('#brain .box.running'), /ring_bell/);
  const rings = Number(await entry('rings'));
  assert.equal(await entry('post'), '17, 0, 5');

  await browser.press('Shift+ArrowLeft');
  await browser.settle();
  assert.equal(await tick(), stoppedAt - 20);
  await browser.press('Home');
  await browser.settle();
  assert.equal(await tick(), 0);
  assert.deepEqual(await browser.texts('[data-entry]'), []);
  await browser.press('End', '.');
  await browser.shows('#clock', new RegExp(`tick ${stoppedAt + 1} of`));

  await browser.click('[data-entry=rings] input');
  await browser.press('Home', '5', '0', 'Enter');
  await browser.until((wanted) => document.querySelector('[data-entry=rings] input').value === wanted, `50${rings}`);
  assert.deepEqual(await browser.driver.takeComplaints(), []);
  await browser.click('[data-entry=rings] input');
  await browser.press('x', 'Enter');
  await browser.shows('#notice', /Not done: rings: /);
  assert.match((await browser.driver.takeComplaints()).join(), /409/);

  const tree = readFileSync(inFolder('warden.json'), 'utf8');
  writeFileSync(inFolder('warden.json'), tree.replace('"ring_bell"', '"ring_<b>"'));
  await browser.shows('#game-news', /Not reloaded: warden.json:7:.*ring_<b>/);
  writeFileSync(inFolder('warden.json'), tree.replace('"name": "rounds"', '"name": "stroll"').replace('"add": 1', '"add": 100000'));
  await browser.shows('#game-news', /^Reloaded the brain "warden"/);
  await browser.click('#breakpoints .chip');
  await browser.click('#game-pause');
  await browser.shows('#brain', /stroll/);
  await browser.until(() => Number(document.querySelector('[data-entry=rings] input').value) > 100000);

  await browser.click('#game-download');
  const download = inFolder('profile/recording.wits');
  for (let tries = 0; !existsSync(download) && tries < 600; ++tries) await pause(100);
  const told = JSON.parse(run(wits, 'explain', download, '--agent', 'warden', '--json'));
  assert.ok(told.reasons.brains.blackboard.rings.integer > 100000);
  assert.deepEqual(await browser.driver.takeComplaints(), []);
}));

await test('a scenario runs live until it is stopped, and its page outlasts it', async () => {
  const heist = fileURLToPath(new URL('../../examples/scenarios/heist.json', import.meta.url));
  const status = await whileServing(wits, ['run', heist, '--live'], async (address, child) => {
    await browser.open(address, '');
    await browser.shows('#game-status', /running/);
    await browser.evaluate(() => document.getElementById('break-kind').focus());
    await browser.press('End', 'Tab', ...'attack', 'Enter');
    await browser.shows('#game-status', /Paused at tick \d+: sentry-\d raises attack/);
    await browser.shows('#brain .chart .box.running', /attack/);
    assert.deepEqual(await browser.driver.takeComplaints(), []);
    child.kill('SIGINT');
    await browser.shows('#game-status', /Not attached/);
    await browser.press('Home');
    await browser.shows('#clock', /tick 0 of/);
  });
  assert.equal(status, 0);
});

await browser.close();
