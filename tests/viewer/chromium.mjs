import {spawn} from 'node:child_process';
import {once} from 'node:events';

import {KEY_CODES} from './keys.mjs';

/** A headless Chromium, worked over its DevTools pipe. */
export class Chromium {
  /** Exceptions, console messages, dialogs and requests for anything but the page and its game. */
  #complaints = [];
  #waiting = new Map();
  #sent = 0;
  #origin = 'null';

  static async start(program, profile) {
    const browser = new Chromium(program, profile);
    const {targetId} = await browser.send('Target.createTarget', {url: 'about:blank'});
    browser.sessionId = (await browser.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    for (const domain of ['Page', 'Runtime', 'Log', 'Network']) await browser.send(`${domain}.enable`);
    await browser.send('Browser.setDownloadBehavior', {behavior: 'allow', downloadPath: profile});
    await browser.send('Emulation.setFocusEmulationEnabled', {enabled: true});
    return browser;
  }

  constructor(program, profile) {
    // Chromium's sandbox refuses to start as root, which containers are.
    const flags = ['--headless', '--disable-gpu', '--disable-background-networking', '--disable-component-update', '--no-first-run',
                   '--remote-debugging-pipe', `--user-data-dir=${profile}`,
                   ...process.getuid?.() === 0 ? ['--no-sandbox'] : []];
    this.process = spawn(program, flags, {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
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
    const isFetch = method === 'Network.requestWillBeSent' && params.type !== 'Document' &&
                    ![`${this.#origin}/`, 'data:', 'blob:'].some((start) => params.request.url.startsWith(start));
    if (isFetch || /exceptionThrown|consoleAPICalled|entryAdded|DialogOpening/.test(method)) this.#complaints.push(JSON.stringify(params));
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
  }

  takeComplaints() {
    return this.#complaints.splice(0);
  }

  resize(width, height) {
    return this.send('Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor: 1, mobile: false});
  }

  go(url) {
    this.#origin = url.startsWith('http') ? new URL(url).origin : this.#origin;
    return Promise.all([this.#answerTo('Page.loadEventFired'), this.send('Page.navigate', {url})]);
  }

  async evaluate(expression) {
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
    if (exceptionDetails) throw Error(exceptionDetails.exception.description);
    return result.value;
  }

  async drag(places) {
    const mouse = (type, place) => this.send('Input.dispatchMouseEvent', {type, ...place, button: 'left', clickCount: 1});
    await mouse('mousePressed', places[0]);
    for (const place of places.slice(1)) await mouse('mouseMoved', place);
    await mouse('mouseReleased', places.at(-1));
  }

  wheel(place, deltaY) {
    return this.send('Input.dispatchMouseEvent', {type: 'mouseWheel', ...place, deltaX: 0, deltaY});
  }

  async press(key, isShifted) {
    const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
    for (const type of ['keyDown', 'keyUp'])
      await this.send('Input.dispatchKeyEvent', {type, key, text, windowsVirtualKeyCode: KEY_CODES[key]?.windows, modifiers: isShifted ? 8 : 0});
  }

  async screenshot() {
    return (await this.send('Page.captureScreenshot')).data;
  }
}
