/** As the server's replies round it: never to certainty. @param {number} share */
export function percent(share) {
  if (share >= 0.9995) return ">99.9%";
  if (share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share >= 0.01 && share <= 0.99 ? 0 : 1)}%`;
}

/** @param {Prediction} prediction */
export function verdictText({ label, probabilities, flags }) {
  return flags ? label : `${label} ${percent(probabilities[label])}`;
}

/** @param {string} name */
export function title(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {string} text @param {number} limit */
export function clipped(text, limit) {
  const characters = [...text.slice(0, 4 * limit).replace(/\s+/g, " ")];
  return characters.length <= limit ? characters.join("") : `${characters.slice(0, limit).join("").trimEnd()}…`;
}

/** @param {string | string[] | undefined} value */
export const textsOf = (value) => [value ?? []].flat();
