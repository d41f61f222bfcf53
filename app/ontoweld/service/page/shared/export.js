// Downloading an alignment, written by the service in the format that the curator picks.

import { asFile, convert } from "./api.js";
import { announce, fill, h } from "./dom.js";

const FORMATS = {
  sssom: ["SSSOM TSV", "sssom.tsv"],
  alignment: ["Alignment XML", "rdf"],
  turtle: ["Turtle", "ttl"],
  json: ["JSON", "json"],
};
const DOWNLOAD_MS = 60_000;

export function exportControls(stem, alignment) {
  const options = Object.entries(FORMATS).map(([value, [name]]) => h("option", { value }, name));
  const select = h("select", { "aria-label": "Format" }, options);
  const error = h("span.error", { role: "alert" });
  const button = h("button.primary", { onclick: download }, "Export");

  async function download() {
    if (button.ariaBusy) return;
    const format = select.value;
    button.ariaBusy = true;
    fill(error);
    try {
      const written = await convert(asFile(await alignment()), format);
      const href = URL.createObjectURL(await written.blob());
      h("a", { href, download: `${stem}.${FORMATS[format][1]}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
      announce("Exported.");
    } catch (problem) {
      fill(error, problem.message);
    } finally {
      button.ariaBusy = null;
    }
  }
  return [select, button, error];
}
