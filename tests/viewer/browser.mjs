import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';

/** Makes replays with the real tool, and works them in a headless Chromium, over its DevTools pipe. */
export class Browser {
  folder = mkdtempSync(join(tmpdir(), 'wits-viewer-'));
  /** Exceptions, console messages, dialogs and requests for anything but the page. */
  complaints = [];
  #waiting = new Map();
  #sent = 0;

  static async start(wits, chromium) {
    const browser = new Browser(wits, chromium);
    const {targetId} = await browser.send('Target.createTarget', {url: 'about:blank'});
    browser.sessionId = (await browser.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    for (const domain of ['Page', 'Runtime', 'Log', 'Network']) await browser.send(`${domain}.enable`);
    await browser.send('Emulation.setDeviceMetricsOverride', {width: 1400, height: 900, deviceScaleFactor: 1, mobile: false});
    return browser;
  }

  constructor(wits, chromium) {
    this.wits = wits;
    // Chromium's sandbox refuses to start as root, which containers are.
    const flags = ['--headless', '--disable-gpu', '--disable-background-networking', '--disable-component-update', '--no-first-run',
                   '--remote-debugging-pipe', `--user-data-dir=${join(this.folder, 'profile')}`,
                   ...process.getuid?.() === 0 ? ['--no-sandbox'] : []];
    this.process = spawn(chromium, flags, {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    this.exited = once(this.process, 'exit').then(() => this.#waiting.forEach((settle) => settle({error: {message: 'Chromium ended'}})));
    let unread = '';
    this.process.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive({id, method, params, ...answer}) {
    this.#waiting.get(id ?? method)?.(answer);
    this.#waiting.delete(id ?? method);
    const isFetch = method === 'Network.requestWillBeSent' && params.type !== 'Document';
    if (isFetch || /exceptionThrown|consoleAPICalled|entryAdded|DialogOpening/.test(method)) this.complaints.push(JSON.stringify(params));
  }

  #answerTo(key) {
    return new Promise((resolve, reject) => this.#waiting.set(key, ({result, error}) => error ? reject(Error(error.message)) : resolve(result)));
  }

  send(method, params = {}) {
    this.process.stdio[3].write(`${JSON.stringify({id: ++this.#sent, method, params, sessionId: this.sessionId})}\0`);
    return this.#answerTo(this.#sent);
  }

  async close() {
    this.send('Browser.close').catch(() => {});
    await this.exited;
    rmSync(this.folder, {recursive: true, force: true, maxRetries: 10});
  }

  /** Runs a scenario, which is a path or the keys of one, and returns the path of its replay. */
  record(name, scenario, ...options) {
    const file = typeof scenario === 'string' ? scenario : join(this.folder, `${name}.json`);
    if (file !== scenario) writeFileSync(file, JSON.stringify({schema: 'wits-scenario', version: 1, ...scenario}));
    execFileSync(this.wits, ['run', file, '--html', `${name}.html`, ...options], {cwd: this.folder});
    return join(this.folder, `${name}.html`);
  }

  async evaluate(work, ...values) {
    const {result, exceptionDetails} = await this.send(
        'Runtime.evaluate', {expression: `(${work})(...${JSON.stringify(values)})`, awaitPromise: true, returnByValue: true});
    if (exceptionDetails) throw Error(exceptionDetails.exception.description);
    return result.value;
  }

  async until(holds, ...values) {
    for (const end = Date.now() + 60000; !await this.evaluate(holds, ...values);) {
      if (Date.now() > end) throw Error(`never held: ${holds} ${this.complaints}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }

  settle() {
    return this.until(() => document.body.getAttribute('aria-busy') === 'false');
  }

  async open(page, hash) {
    for (const url of ['about:blank', `${pathToFileURL(page)}#${hash}`])
      await Promise.all([this.#answerTo('Page.loadEventFired'), this.send('Page.navigate', {url})]);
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
    const box = await this.evaluate((wanted) => document.querySelector(wanted).getBoundingClientRect().toJSON(), selector);
    return {x: box.x + box.width / 2 + right, y: box.y + box.height / 2 + down};
  }

  /** Presses at the first place and lets go at the last. */
  async drag(...places) {
    const mouse = (type, place) => this.send('Input.dispatchMouseEvent', {type, ...place, button: 'left', clickCount: 1});
    await mouse('mousePressed', places[0]);
    for (const place of places.slice(1)) await mouse('mouseMoved', place);
    await mouse('mouseReleased', places.at(-1));
    await this.settle();
  }

  async click(selector, right = 0, down = 0) {
    await this.drag(await this.place(selector, right, down));
  }

  async press(...keys) {
    for (const chord of keys) {
      const [key, shift] = chord.split('Shift+').reverse();
      const text = key.length === 1 ? key : undefined;
      for (const type of ['keyDown', 'keyUp']) await this.send('Input.dispatchKeyEvent', {type, key, text, modifiers: shift === undefined ? 0 : 8});
    }
  }
}
