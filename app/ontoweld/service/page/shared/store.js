// What the browser keeps: reviews in IndexedDB, and a few preferences.
//
// A review is a small heading, a large body (inputs and result), and one record for each decision.
// So a keystroke writes little, and two tabs do not overwrite each other's work.

import { byId, fill } from "./dom.js";

export const FORMAT = 1;
const STORES = ["headings", "bodies", "decisions"];

let opening;

function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("ontoweld", FORMAT);
    request.onupgradeneeded = () =>
      STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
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
    transaction.commit();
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

export async function loadDecisions(key) {
  const [all = []] = await transact("readonly", ({ decisions }) => [decisions.getAll(within(key))]);
  return new Map(all);
}

export function saveReview(heading, body) {
  // As text, a large result is stored several times faster than as objects.
  const flat = body && { ...body, result: JSON.stringify(body.result) };
  return transact("readwrite", ({ headings, bodies }) => {
    headings.put({ ...heading, saved: Date.now() }, heading.key);
    if (flat) bodies.put(flat, heading.key);
  });
}

/** `changes` are `[id, decision]`, with no decision for one that was cleared. */
export function saveDecisions(key, changes) {
  return transact("readwrite", ({ decisions }) => {
    for (const [id, decision] of changes) {
      if (decision) decisions.put([id, decision], [key, id]);
      else decisions.delete([key, id]);
    }
  });
}

export function deleteReview(key) {
  return transact("readwrite", ({ headings, bodies, decisions }) => {
    headings.delete(key);
    bodies.delete(key);
    decisions.delete(within(key));
  });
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
