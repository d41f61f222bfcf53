// The words and colours for a proposal's action and basis, and for a finding's severity.

import { tag } from "../shared/format.js";

const ACTION_TONES = { add: "good", remove: "bad", replace: "info", review: "doubt" };

/** By the API's name: a word, its tone, and a sentence. */
const BASES = {
  dictated: ["dictated", "info", "The release dictates this."],
  guessed: ["guessed", "doubt", "This is a guess."],
  stated: ["left open", "plain", "This row is broken, and what becomes of it is left to you."],
};

export const BASIS_WORDS = Object.values(BASES).map(([word]) => word);
export const basisWord = ({ basis }) => BASES[basis]?.[0] ?? "";
export const basisSentence = ({ basis }) => BASES[basis]?.[2];
export const basisTag = ({ basis }) => basis && tag(BASES[basis][0], BASES[basis][1]);
export const severityTag = ({ severity }) => tag(severity, severity === "error" ? "bad" : "doubt");
export const actionTag = ({ action }) => tag(action, ACTION_TONES[action]);
