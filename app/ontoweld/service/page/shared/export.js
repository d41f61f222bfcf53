// Downloading a review's outcome, written by the service in the format that the curator picks.

import { withAdvice } from "./api.js";
import { announce, fill, h } from "./dom.js";

/** By the API's name: the menu's name, and the file's ending. */
export const ALIGNMENT_FORMATS = {
  sssom: ["SSSOM TSV", "sssom.tsv"],
  alignment: ["Alignment XML", "rdf"],
  turtle: ["Turtle", "ttl"],
  json: ["JSON", "json"],
};
const DOWNLOAD_MS = 60_000;

/** The file is named after `stem`. `write(format)` gives the service's response. */
export function exportControls({ stem, formats = ALIGNMENT_FORMATS, write }) {
  const options = Object.entries(formats).map(([value, [name]]) => h("option", { value }, name));
  const select = h("select", { "aria-label": "Format" }, options);
  const error = h("span.error", { role: "alert" });
  const button = h("button.primary", { onclick: download }, "Export");

  async function download() {
    if (button.ariaBusy) return;
    const format = select.value;
    button.ariaBusy = true;
    fill(error);
    try {
      const href = URL.createObjectURL(await (await write(format)).blob());
      h("a", { href, download: `${stem}.${formats[format][1]}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
      announce("Exported.");
    } catch (problem) {
      fill(error, withAdvice(problem));
    } finally {
      button.ariaBusy = null;
    }
  }
  return [h("span.line.export", select, button), error];
}
