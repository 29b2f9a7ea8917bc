// All that the page's state needs of the browser. A test gives a stand-in.
import { createStore, del, get, set } from "idb-keyval";

/** Each method throws where the browser refuses, as in a third-party frame. */
export interface TextStore {
  keys(): string[];
  get(key: string): string | null;
  set(key: string, text: string): void;
  remove(key: string): void;
}

export interface LargeStore {
  get(key: string): Promise<object | undefined>;
  set(key: string, value: object): Promise<void>;
  remove(key: string): Promise<void>;
}

export interface TabHistory {
  hash(): string;
  state(): unknown;
  push(state: object, hash: string): void;
  replace(state: object, hash: string): void;
}

export type BrowserEvent = "popstate" | "pagehide" | "pageshow" | "storage";

export interface Browser {
  /** For all of the site's tabs. */
  local: TextStore;
  large: LargeStore;
  /** For this tab. */
  session: TextStore;
  history: TabHistory;
  wasReloaded: boolean;
  on(event: BrowserEvent, listener: () => void): void;
}

/** Undefined where the browser refuses the action. */
export function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const isEmbedded = new URLSearchParams(globalThis.location?.search).has("embed");

function textStore(storage: () => Storage): TextStore {
  return {
    keys: () => Object.keys(storage()),
    get: (key) => storage().getItem(key),
    set: (key, text) => storage().setItem(key, text),
    remove: (key) => storage().removeItem(key),
  };
}

function largeStore(): LargeStore {
  const store = createStore("opsplit", "drafts");
  return {
    get: async (key) => get(key, store),
    set: async (key, value) => set(key, value, store),
    remove: async (key) => del(key, store),
  };
}

function tabHistory(): TabHistory {
  // A saved page may stand in a notebook's frame, whose address and history are not its own.
  const isOwn = !IS_VIEWER || (window === top && /^(file|https?):$/.test(location.protocol));
  const addressOf = (hash: string): string =>
    location.pathname + (isEmbedded ? location.search : "") + hash;
  return {
    hash: () => location.hash,
    state: () => history.state,
    push: (state, hash) => isOwn && history.pushState(state, "", addressOf(hash)),
    replace: (state, hash) => isOwn && history.replaceState(state, "", addressOf(hash)),
  };
}

export function realBrowser(): Browser {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return {
    local: textStore(() => localStorage),
    large: largeStore(),
    session: textStore(() => sessionStorage),
    history: tabHistory(),
    // The frames of one deck of slides share their tab's storage.
    wasReloaded: arrival?.type === "reload" && !isEmbedded && !IS_VIEWER,
    on: (event, listener) => addEventListener(event, listener),
  };
}
