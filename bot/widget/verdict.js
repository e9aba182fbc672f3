// Probability bars, alone or against the ones before an edit.

import { h, icon, spoken, withShare } from "./dom.js";
import { percent } from "./wording.js";

const SHOWN = 5;

/** @param {Prediction} prediction @param {Prediction | null} [before] */
export function verdict(prediction, before) {
  const isFlipped = before && before.label !== prediction.label;
  const headline = h(
    "div",
    { class: "headline" },
    !isFlipped && h("span", { class: "was" }, before ? "Still" : "The model says"),
    isFlipped && [h("bdi", { class: "was" }, before.label), icon("arrow"), spoken(" becomes ")],
    h("bdi", { class: "label" }, prediction.label),
    isFlipped && h("span", { class: "badge changed" }, "Changed"),
  );
  /** @param {string} label */
  const peak = (label) => Math.max(prediction.probabilities[label] ?? 0, before?.probabilities[label] ?? 0);
  const labels = Object.keys({ ...before?.probabilities, ...prediction.probabilities });
  // In the order they had before, so that the bars stay put while the numbers move.
  const rank = before?.probabilities ?? prediction.probabilities;
  labels.sort((a, b) => peak(b) - peak(a));
  const rest = labels.splice(labels.length > SHOWN + 1 ? SHOWN : labels.length);
  labels.sort((a, b) => (rank[b] ?? 0) - (rank[a] ?? 0));
  /** @param {string[]} some */
  const bars = (some) =>
    h(
      "ul",
      { class: "bars" },
      some.map((label) => bar(label, prediction, before)),
    );
  const legend = [
    before && [
      h("span", {}, h("i", { class: "key earlier" }), "before"),
      h("span", {}, h("i", { class: "key now" }), "after"),
    ],
    prediction.thresholds && h("span", {}, h("i", { class: "key threshold" }), "threshold"),
  ].flat();
  return h(
    "div",
    { class: "verdict" },
    headline,
    bars(labels),
    rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), bars(rest)),
    legend.some(Boolean) && h("div", { class: "legend", "aria-hidden": "true" }, legend),
  );
}

/** @param {string} label @param {Prediction} prediction @param {Prediction | null} [before] */
function bar(label, { probabilities, flags, thresholds, label: answer }, before) {
  const [share, earlier, threshold] = [probabilities[label], before?.probabilities[label], thresholds?.[label]];
  const isChosen = flags ? flags.includes(label) : label === answer;
  return h(
    "li",
    { class: isChosen && "chosen" },
    h(
      "span",
      { class: "name" },
      h("bdi", {}, label),
      flags && isChosen && h("span", { class: "badge changed" }, "Flagged"),
    ),
    h(
      "span",
      { class: "figure" },
      earlier !== undefined &&
        h(
          "span",
          { class: "was" },
          percent(earlier),
          h("span", { "aria-hidden": "true" }, " → "),
          spoken(" before, now "),
        ),
      share === undefined ? "gone" : percent(share),
      threshold !== undefined && spoken(`, threshold ${percent(threshold)}`),
    ),
    h(
      "span",
      { class: "track" },
      withShare(h("i", { class: "now" }), share ?? 0),
      earlier !== undefined && withShare(h("i", { class: "earlier" }), earlier),
      threshold !== undefined && withShare(h("i", { class: "threshold" }), threshold),
    ),
  );
}
