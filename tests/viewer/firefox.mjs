import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {connect} from 'node:net';
import {join} from 'node:path';
import {setTimeout as pause} from 'node:timers/promises';

import {KEY_CODES} from './keys.mjs';

/** A headless Firefox, worked through Marionette. Its messages are a length, a colon and JSON. */
export class Firefox {
  #waiting = new Map();
  #sent = 0;
  #complaints = [];

  static async start(program, profile) {
    mkdirSync(profile);
    const settings = {'marionette.port': 0, 'network.dns.disabled': true};
    writeFileSync(join(profile, 'user.js'), Object.entries(settings).map(([name, value]) => `user_pref("${name}", ${value});\n`).join(''));
    const browser = new Firefox();
    const child = spawn(program, ['--headless', '--marionette', '--no-remote', '--profile', profile], {stdio: 'ignore', env: {...process.env, HOME: profile}});
    browser.exited = once(child, 'exit');
    const portFile = join(profile, 'MarionetteActivePort');
    while (!existsSync(portFile) || !readFileSync(portFile, 'utf8')) {
      if (child.exitCode !== null) throw Error('Firefox ended');
      await pause(100);
    }
    browser.#listen(connect(Number(readFileSync(portFile, 'utf8')), '127.0.0.1'));
    await browser.send('WebDriver:NewSession');
    return browser;
  }

  #listen(socket) {
    this.socket = socket;
    let unread = Buffer.alloc(0);
    socket.on('data', (bytes) => {
      for (unread = Buffer.concat([unread, bytes]); ;) {
        const start = unread.indexOf(':') + 1;
        const end = start + Number(unread.toString('utf8', 0, start - 1));
        if (start === 0 || unread.length < end) return;
        const message = JSON.parse(unread.toString('utf8', start, end));
        unread = unread.subarray(end);
        this.#waiting.get(message[1])?.(message[2], message[3]);
      }
    });
  }

  send(method, params = {}) {
    const json = JSON.stringify([0, ++this.#sent, method, params]);
    this.socket.write(`${Buffer.byteLength(json)}:${json}`);
    return new Promise((resolve, reject) => this.#waiting.set(this.#sent, (error, result) => error ? reject(Error(error.message)) : resolve(result?.value)));
  }

  async close() {
    await this.send('Marionette:Quit');
    await this.exited;
  }

  async takeComplaints() {
    await this.#collect();
    return this.#complaints.splice(0);
  }

  async #collect() {
    this.#complaints.push(...await this.evaluate('window.complaints?.splice(0) ?? []'));
  }

  resize(width, height) {
    return this.send('WebDriver:SetWindowRect', {width, height});
  }

  async go(url) {
    await this.#collect();
    await this.send('WebDriver:Navigate', {url});
    await this.evaluate(`(window.complaints = [], ['error', 'unhandledrejection', 'securitypolicyviolation'].forEach(
        (name) => addEventListener(name, (event) => complaints.push(String(event.message ?? event.reason ?? name)))))`);
  }

  async evaluate(expression) {
    return await this.send('WebDriver:ExecuteScript', {script: `return ${expression};`, args: []}) ?? undefined;
  }

  #act(type, actions) {
    return this.send('WebDriver:PerformActions', {actions: [{type, id: type, actions}]});
  }

  drag(places) {
    const [first, ...rest] = places.map(({x, y}) => ({type: 'pointerMove', x: Math.round(x), y: Math.round(y)}));
    return this.#act('pointer', [first, {type: 'pointerDown', button: 0}, ...rest, {type: 'pointerUp', button: 0}]);
  }

  wheel({x, y}, deltaY) {
    return this.#act('wheel', [{type: 'scroll', x: Math.round(x), y: Math.round(y), deltaX: 0, deltaY: Math.round(deltaY)}]);
  }

  press(key, isShifted) {
    const values = [...isShifted ? ['Shift'] : [], key].map((name) => KEY_CODES[name]?.webDriver ?? name);
    return this.#act('key', [...values.map((value) => ({type: 'keyDown', value})), ...values.reverse().map((value) => ({type: 'keyUp', value}))]);
  }

  screenshot() {
    return this.send('WebDriver:TakeScreenshot', {full: false});
  }
}
