// The HTTP API. Every address is relative, so that the page works under a path prefix.

import { byId, fill } from "./dom.js";
import { preference } from "./store.js";

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 500;
/** A job outlives a short break in the connection. */
const MOST_FAILED_POLLS = 20;
/** The fields that a review sends again, and that may be URLs. */
const INPUTS = ["source", "target", "newSource", "newTarget", "alignment"];

export class Problem extends Error {
  constructor({ detail, cause, field, line, status }) {
    super(detail ?? cause);
    Object.assign(this, { field, status, beside: line ? `Line ${line}: ${cause}` : cause });
  }
}

/** What went wrong with a request about a saved review, and the way on if an input is the cause. */
export function withAdvice({ message, field }) {
  const advice = "Give that input as a file under “Change inputs”, and the decisions carry over.";
  return INPUTS.includes(field) ? `${message.replace(/\.$/, "")}. ${advice}` : message;
}

export async function setUpAccess() {
  const key = byId("key");
  key.value = preference.get("key", "sessionStorage") ?? "";
  key.addEventListener("input", () => {
    preference.set("key", key.value, "sessionStorage");
    fill(byId("key-error"));
    key.ariaInvalid = null;
  });
  const health = await request("health").then(json, () => ({}));
  if (health.api_key_required) byId("access").hidden = false;
}

function askForKey() {
  byId("access").hidden = false;
  fill(byId("key-error"), "The API key is missing or wrong.");
  byId("key").ariaInvalid = true;
  byId("key").focus();
}

export const json = (response) => response.json();

async function request(path, { headers = {}, ...options } = {}) {
  // A header holds bytes, and the service compares them with the key in UTF-8.
  const key = String.fromCharCode(...new TextEncoder().encode(byId("key").value.trim()));
  if (key) headers.Authorization = `Bearer ${key}`;
  const response = await fetch(path, { headers, ...options }).catch((error) => {
    throw options.signal?.aborted ? error : new Problem({ cause: "The service did not answer." });
  });
  if (response.ok) return response;
  if (response.status === 401) askForKey();
  const { status, statusText } = response;
  const problem = await response.json().catch(() => ({}));
  throw new Problem({ cause: `The service answered ${status} ${statusText}.`, ...problem, status });
}

/** Each of `fields` is a file, a URL or a text. A list in `query` repeats its name. */
export function post(path, fields, query, options = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    // An empty list is sent as such, since it overrules the one in an export.
    for (const each of value?.length === 0 ? [""] : [value ?? []].flat()) search.append(name, each);
  }
  return request(`${path}?${search}`, { method: "POST", body, ...options });
}

export const asFile = (alignment) => new File([JSON.stringify(alignment)], "alignment.json");
export const convert = (alignment, format) =>
  post("convert", { alignment: asFile(alignment) }, { format });

export async function example(name) {
  return new File([await (await request(`examples/${name}`)).blob()], name);
}

/** Runs a job to its end and returns its JSON. Aborting, or leaving the page, cancels it. */
export async function runJob(path, fields, query, { signal, onProgress }) {
  const headers = { Prefer: "respond-async" };
  let job = await json(await post(path, fields, { ...query, format: "json" }, { headers, signal }));
  const address = `jobs/${job.id}`;
  const cancel = () => request(address, { method: "DELETE", keepalive: true }).catch(() => {});
  signal.addEventListener("abort", cancel);
  addEventListener("pagehide", cancel);
  try {
    for (let wait = FIRST_POLL_MS, failed = 0; ["queued", "running"].includes(job.status);) {
      onProgress(job);
      await new Promise((resolve) => setTimeout(resolve, wait));
      wait = Math.min(1.3 * wait, LONGEST_POLL_MS);
      try {
        job = await json(await request(address, { signal }));
        failed = 0;
      } catch (error) {
        if (signal.aborted || error.status < 500 || ++failed > MOST_FAILED_POLLS) throw error;
      }
    }
  } finally {
    removeEventListener("pagehide", cancel);
  }
  if (job.status !== "done")
    throw new Problem(job.error ?? { cause: `The job was ${job.status}.` });
  onProgress(job);
  return json(await request(`results/${job.id}`, { signal }));
}
