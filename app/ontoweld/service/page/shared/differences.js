// The kind of difference between two names, from the service's phrase for it.

/** Words of the phrase, the kind's short name, and whether the two names still mean the same. */
const KINDS = [
  ["inflection", "form", true],
  ["misspelling", "misspelling", true],
  ["abbreviation", "abbreviation", true],
  ["a synonym", "synonym", true],
  ["change nothing", "wording", true],
  ["opposite", "opposite", false],
  ["number", "number", false],
  ["letter case", "letter case", false],
  ["qualifiers", "qualifier", false],
  ["other words", "other words", false],
  ["direction", "direction", false],
  ["modifier", "modifier", false],
  ["adds a head", "head word", false],
  ["two languages", "language", true],
];

/** A row's `{kind, harmless}`, if its names differ. */
export function differenceOf({ difference }) {
  if (!difference) return undefined;
  const [phrase] = difference.split("“"); // A gloss may follow, in quotes.
  const [, kind = "other", harmless] = KINDS.find(([words]) => phrase.includes(words)) ?? [];
  return { kind, harmless };
}
