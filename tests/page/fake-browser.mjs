// A browser profile and its tabs, as web/src/state/browser.ts describes them.

function textStore(map, onChange = () => {}) {
  return {
    keys: () => [...map.keys()],
    get: (key) => map.get(key) ?? null,
    set: (key, text) => onChange(map.set(key, text)),
    remove: (key) => onChange(map.delete(key)),
  };
}

const WRITING_TIME = 50;

export class Profile {
  local = new Map();
  large = new Map();

  /** All that it keeps, as one text. */
  get kept() {
    const records = [...this.local].map(([key, json]) => {
      const { large } = JSON.parse(json);
      const contents = large && this.large.get(`${key.split(".").at(-1)} ${large.contents}`);
      return json + JSON.stringify(contents);
    });
    return records.join();
  }
}

export class BrowserTab {
  session = new Map();
  entries = [{ state: null, hash: "" }];
  index = 0;
  /** The page that is loaded. What an earlier one still does has no effect. */
  #page;

  constructor(profile) {
    this.profile = profile;
  }

  #tell(event) {
    for (const [name, listener] of this.#page?.listeners ?? []) if (name === event) listener();
  }

  #push(state, hash) {
    this.entries.splice(++this.index, Number.POSITIVE_INFINITY, { state, hash });
  }

  /** As IndexedDB does, it drops a write that is under way when the page goes. */
  #largeStore(ifOpen) {
    const { large } = this.profile;
    const later = (work) =>
      new Promise((done) =>
        setTimeout(
          ifOpen(() => done(void work())),
          WRITING_TIME,
        ),
      );
    return {
      get: async (key) => structuredClone(large.get(key)),
      set: (key, value) => later(() => large.set(key, structuredClone(value))),
      remove: (key) => later(() => large.delete(key)),
    };
  }

  load(wasReloaded) {
    const page = { listeners: [] };
    const ifOpen =
      (work) =>
      (...given) =>
        this.#page === page ? work(...given) : undefined;
    const local = textStore(this.profile.local);
    this.#page = page;
    return {
      local: { ...local, set: ifOpen(local.set), remove: ifOpen(local.remove) },
      large: this.#largeStore(ifOpen),
      session: textStore(this.session),
      history: {
        hash: () => this.entries[this.index].hash,
        state: () => this.entries[this.index].state,
        push: ifOpen((state, hash) => this.#push(structuredClone(state), hash)),
        replace: ifOpen((state, hash) => {
          this.entries[this.index] = { state: structuredClone(state), hash };
        }),
      },
      wasReloaded,
      on: (event, listener) => page.listeners.push([event, listener]),
    };
  }

  unload() {
    this.#tell("pagehide");
    this.#page = undefined;
  }

  go(distance) {
    if (!this.entries[this.index + distance]) return;
    this.index += distance;
    this.#tell("popstate");
  }

  follow(hash) {
    this.#push(null, hash);
    this.#tell("popstate");
  }
}
