// What the browser keeps: reviews in IndexedDB, and a few preferences.
//
// A review is a small heading, a large body (inputs and result), and one record for each decision.
// So a keystroke writes little, and two tabs do not overwrite each other's work.

import { byId, fill } from "./dom.js";

export const FORMAT = 1;
const STORES = ["headings", "bodies", "decisions"];
const DELETED = "deleted";

let opening;

function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("ontoweld", FORMAT);
    request.onupgradeneeded = () =>
      STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onversionchange = request.result.onclose = () => {
        request.result.close();
        opening = undefined;
      };
      resolve(request.result);
    };
  });
}

/** The results of the requests that `work` returns. Without storage the review still goes on. */
async function transact(mode, work) {
  try {
    const transaction = (await (opening ??= open())).transaction(STORES, mode);
    const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
    const requests = work(stores) ?? [];
    // A write is then safe from a reload. A read would complete in Chromium before a large record
    // has come from the disk.
    if (mode === "readwrite") transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return requests.map((request) => request.result);
  } catch (error) {
    const advice = "Export your work before you leave.";
    fill(byId("unsaved"), `This browser cannot save the review (${error?.name}). ${advice}`);
    return [];
  }
}

const within = (key) => IDBKeyRange.bound([key], [key, []]);

/** Newest first. */
export async function listReviews(task) {
  const [all = []] = await transact("readonly", ({ headings }) => [headings.getAll()]);
  return all.filter((heading) => heading.task === task).sort((a, b) => b.saved - a.saved);
}

export async function loadBody(key) {
  const [body] = await transact("readonly", ({ bodies }) => [bodies.get(key)]);
  return body && { ...body, result: JSON.parse(body.result) };
}

/** By id. One that was cleared is there too, without a value. */
export async function loadDecisions(key) {
  const [all = []] = await transact("readonly", ({ decisions }) => [decisions.getAll(within(key))]);
  return new Map(all);
}

export async function deleteReview(key) {
  await transact("readwrite", ({ headings, bodies, decisions }) => {
    headings.delete(key);
    bodies.delete(key);
    decisions.delete(within(key));
  });
  const otherTabs = new BroadcastChannel(key);
  otherTabs.postMessage(DELETED);
  otherTabs.close();
}

/** An open review. If it is deleted elsewhere, the next change saves all of it again. */
export class SavedReview {
  /** Gets the changes of decisions that another tab makes: none if it changed the settings. */
  onOtherTab = () => {};
  #otherTabs;
  #deleted = false;

  /** `known` are its decisions in this tab, which the browser may have failed to keep. */
  static async open(heading, body, known = []) {
    const stored = await loadDecisions(heading.key);
    return new SavedReview(heading, body, new Map([...stored, ...known]));
  }

  constructor(heading, body, decisions) {
    Object.assign(this, { heading, body, decisions });
    this.#otherTabs = new BroadcastChannel(heading.key);
    this.#otherTabs.onmessage = ({ data }) => {
      if (data === DELETED) return void (this.#deleted = true);
      const { changes = [], settings } = data;
      for (const [id, decision] of changes) decisions.set(id, decision);
      Object.assign(heading.settings, settings);
      this.onOtherTab(changes);
    };
  }

  saveAll() {
    this.#deleted = false;
    // As text, a large result is stored several times faster than as objects.
    const flat = { ...this.body, result: JSON.stringify(this.body.result) };
    return transact("readwrite", (stores) => {
      stores.bodies.put(flat, this.heading.key);
      this.#put(stores, this.decisions);
    });
  }

  saveSettings() {
    this.#otherTabs.postMessage({ settings: this.heading.settings });
    return this.#save([]);
  }

  saveDecisions(changes) {
    for (const [id, decision] of changes) this.decisions.set(id, decision);
    this.#otherTabs.postMessage({ changes });
    return this.#save(changes);
  }

  close() {
    this.#otherTabs.close();
  }

  /** Clearing the site's data sends no message, so each write also looks for the rest. */
  async #save(changes) {
    if (this.#deleted) return this.saveAll();
    const [bodies] = await transact("readwrite", (stores) => {
      this.#put(stores, changes);
      return [stores.bodies.count(this.heading.key)];
    });
    return bodies === 0 ? this.saveAll() : undefined;
  }

  #put({ headings, decisions }, changes) {
    headings.put({ ...this.heading, saved: Date.now() }, this.heading.key);
    for (const [id, decision] of changes) decisions.put([id, decision], [this.heading.key, id]);
  }
}

/** A browser that blocks site data throws at the very mention of its storage. */
export const preference = {
  get(name, area = "localStorage") {
    try {
      return window[area].getItem(`ontoweld.${name}`);
    } catch {
      return null;
    }
  },
  set(name, value, area = "localStorage") {
    try {
      window[area].setItem(`ontoweld.${name}`, value);
    } catch {
      // The preference then lasts until the next reload.
    }
  },
};
