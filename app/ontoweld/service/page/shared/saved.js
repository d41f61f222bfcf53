// The list of reviews that this browser has kept.

import { h } from "./dom.js";

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function savedReviews(headings, { onOpen, onDelete }) {
  const item = (heading) => {
    const { title, saved } = heading;
    const onclick = () => confirm(`Delete ${title} and its decisions?`) && onDelete(heading);
    return h(
      "li.line",
      h("button.link.clip", { onclick: () => onOpen(heading) }, title),
      h("span.muted.push", dates.format(saved)),
      h("button.quiet", { "aria-label": `Delete ${title}`, onclick }, "Delete"),
    );
  };
  return (
    headings.length > 0 && [h("h3", "Reviews saved in this browser"), h("ul", headings.map(item))]
  );
}
