/** Asks a running game for what is new, and passes it what the user asks for. */
class LiveLink {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    /** @type {number|null} The game's number for this page. */
    this.page = null;
    /** @type {LiveStatus|null} */
    this.status = null;
    /** Why the game cannot be reached. It is empty while it can. */
    this.trouble = '';
    /** @type {Entity|null} The agent whose reasons the game gives on every tick. */
    this.watched = null;
    /** Commands go one after another, so that they arrive in order. */
    this.sent = Promise.resolve();
  }

  get isConnected() {
    return this.status !== null && !this.trouble;
  }

  get isGameRunning() {
    return this.isConnected && !this.status?.isPaused;
  }

  /** @param {string} path The token goes with it. */
  static addressOf(path) {
    return path + location.search;
  }

  /** @type {(path: string, message: object) => Promise<any>} A refusal is thrown, with its status as its `name`. */
  static async post(path, message) {
    const response = await fetch(LiveLink.addressOf(path), {method: 'POST', body: JSON.stringify(message)}).catch(() => {
      throw Error('the game has ended, or cannot be reached');
    });
    const answer = await response.json();
    if (!response.ok) throw Object.assign(Error(answer.error), {name: String(response.status)});
    return answer;
  }

  /** Waits for news, or for a second. */
  async poll() {
    const gone = '410';
    try {
      /** @type {{page: number, status: LiveStatus|null, clips: Clip[]}} */
      const {page, status, clips} = await LiveLink.post('/poll', {page: this.page, agent: this.watched});
      for (const clip of clips) await this.replay.add(clip);
      Object.assign(this, {page, status, trouble: ''});
      const {firstTick = 0} = status ?? {};
      if (clips.length > 0 && firstTick > this.replay.firstTick && firstTick <= this.replay.lastTick) this.replay.keepBetween(firstTick, Infinity);
    } catch (error) {
      const {name, message} = /** @type {Error} */ (error);
      this.trouble = message;
      await new Promise((resolve) => setTimeout(resolve, 1000));
      if (name !== gone || this.page === null) return;
      // Clips lean on those before them, so a page that was dropped starts afresh, if the game is still there.
      await fetch(LiveLink.addressOf('/')).then(({ok}) => ok && location.reload(), () => {});
    }
  }

  /** @param {Entity|null} entity */
  watch(entity) {
    if (entity === this.watched) return;
    this.watched = entity;
    if (entity) this.send({do: 'watch', agent: entity, page: this.page});
  }

  /** @param {object} command A refusal is shown to the user. */
  send(command) {
    notify('');
    this.sent = this.sent.then(() => LiveLink.post('/command', command)).catch(({message}) => notify(`Not done: ${message}`));
  }

  /** @param {boolean} isPaused It counts at once, so that a second press undoes it. */
  setPaused(isPaused) {
    if (!this.status || !this.isConnected) return;
    this.status.isPaused = isPaused;
    this.send({do: isPaused ? 'pause' : 'resume'});
  }

  /** @param {Breakpoint} breakpoint */
  has(breakpoint) {
    const keyOf = (/** @type {Breakpoint} */ {kind, name, path, agent}) => JSON.stringify([kind, name, path, agent]);
    return this.status?.breakpoints.some((other) => keyOf(other) === keyOf(breakpoint)) ?? false;
  }

  /** @param {Breakpoint} breakpoint */
  toggle(breakpoint) {
    this.send({do: this.has(breakpoint) ? 'remove_breakpoint' : 'add_breakpoint', breakpoint});
  }

  /** @type {(place: Omit<Breakpoint, 'agent'>, agent: number) => Attributes} */
  breakSwitch(place, agent) {
    const breakpoint = {...place, agent: this.replay.agents[agent].entity};
    return {role: 'button', tabindex: 0, 'aria-label': `Break on ${place.name}`, 'aria-pressed': this.has(breakpoint),
            'data-breakpoint': JSON.stringify(breakpoint)};
  }
}
