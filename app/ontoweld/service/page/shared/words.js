// Marking the words in which two texts differ.

import { h } from "./dom.js";

const WORD = /(\p{Lu}+(?!\p{Ll})\p{M}*|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+)/u;

/** `text`, with the words that `other` lacks marked. Camel case counts as several words. */
export function marked(text, other) {
  if (other === undefined) return text;
  const shared = new Set(other.split(WORD).map((word) => word.toLowerCase()));
  const differs = (part, place) => place % 2 && !shared.has(part.toLowerCase());
  return text.split(WORD).map((part, place) => (differs(part, place) ? h("mark", part) : part));
}
