// Naming a review by its content. `crypto.subtle` is missing wherever the page comes by plain HTTP.

/** A 64-bit digest of some texts, whatever their order. */
export function fingerprint(texts) {
  let [high, low] = [0, 0];
  for (const text of texts) {
    let [a, b] = [0x811c9dc5, text.length];
    for (let place = 0; place < text.length; place++) {
      const code = text.charCodeAt(place);
      a = Math.imul(a ^ code, 0x9e3779b1);
      b = Math.imul(b ^ code, 0x85ebca6b);
      a ^= a >>> 15;
      b ^= b >>> 13;
    }
    high = (high + a) >>> 0;
    low = (low + b) >>> 0;
  }
  return `${texts.length}.${high.toString(16)}.${low.toString(16)}`;
}
