import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {basename, join} from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {Chromium} from './chromium.mjs';
import {Firefox} from './firefox.mjs';

/** Makes pages with the real tool, and works them in a real browser. */
export class Browser {
  folder = mkdtempSync(join(tmpdir(), 'wits-viewer-'));

  /** `program` is Chromium or Firefox. */
  static async start(wits, program) {
    const browser = Object.assign(new Browser(), {wits});
    browser.driver = await (basename(program).startsWith('firefox') ? Firefox : Chromium).start(program, join(browser.folder, 'profile'));
    await browser.driver.resize(1400, 900);
    return browser;
  }

  async close() {
    await this.driver.close();
    rmSync(this.folder, {recursive: true, force: true, maxRetries: 10});
  }

  /** A test in which the page must also raise no error and fetch nothing from elsewhere. */
  check(name, work) {
    return test(name, async () => {
      await work();
      assert.deepEqual(await this.driver.takeComplaints(), []);
    });
  }

  /** Runs a scenario, which is a path or the keys of one, and returns the path of its replay. */
  record(name, scenario, ...options) {
    const file = typeof scenario === 'string' ? scenario : join(this.folder, `${name}.json`);
    if (file !== scenario) writeFileSync(file, JSON.stringify({schema: 'wits-scenario', version: 1, ...scenario}));
    execFileSync(this.wits, ['run', file, '--html', `${name}.html`, ...options], {cwd: this.folder});
    return join(this.folder, `${name}.html`);
  }

  evaluate(work, ...values) {
    return this.driver.evaluate(`(${work})(...${JSON.stringify(values)})`);
  }

  async until(holds, ...values) {
    for (const end = Date.now() + 60000; !await this.evaluate(holds, ...values);) {
      if (Date.now() > end) throw Error(`never held: ${holds} ${values} ${await this.driver.takeComplaints()}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }

  settle() {
    return this.until(() => document.body.getAttribute('aria-busy') === 'false');
  }

  /** Waits until an element's text matches. */
  shows(selector, pattern) {
    return this.until((wanted, source) => new RegExp(source).test(document.querySelector(wanted)?.textContent), selector, pattern.source);
  }

  /** `page` is a path, or the address of a live game. */
  async open(page, hash) {
    for (const url of ['about:blank', `${page.startsWith('http:') ? page : pathToFileURL(page)}#${hash}`]) await this.driver.go(url);
    if (hash.includes('tick=')) await this.settle();
  }

  texts(selector) {
    return this.evaluate((wanted) => [...document.querySelectorAll(wanted)].map((found) => found.textContent), selector);
  }

  async text(selector) {
    return (await this.texts(selector)).join('\n');
  }

  /** A place in an element, in pixels from its middle. */
  async place(selector, right = 0, down = 0) {
    const box = await this.evaluate((wanted) => {
      document.querySelector(wanted).scrollIntoView({block: 'nearest', inline: 'nearest'});
      return document.querySelector(wanted).getBoundingClientRect().toJSON();
    }, selector);
    return {x: box.x + box.width / 2 + right, y: box.y + box.height / 2 + down};
  }

  /** Presses at the first place and lets go at the last. */
  async drag(...places) {
    await this.driver.drag(places);
    await this.settle();
  }

  async click(selector, right = 0, down = 0) {
    await this.drag(await this.place(selector, right, down));
  }

  async press(...keys) {
    for (const chord of keys) await this.driver.press(chord.replace('Shift+', ''), chord.startsWith('Shift+'));
  }

  async screenshot(path) {
    writeFileSync(path, Buffer.from(await this.driver.screenshot(), 'base64'));
  }
}
