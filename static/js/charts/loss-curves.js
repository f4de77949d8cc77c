import { t } from "../lib/page.js";

/**
 * A run's two series for a <line-plot>: validation first, and then training, dashed.
 * @param {{step: number, train: number, validation: number}[]} reports
 * @param {string} colour @param {string} prefix of both names
 * @returns {import("./line-plot.js").Series[]}
 */
export function lossCurves(reports, colour = "accent", prefix = "") {
  /** @type {(part: "train" | "validation") => [number, number][]} */
  const points = (part) => reports.map((report) => [report.step, report[part]]);
  return [
    { name: prefix + t("validation_loss"), points: points("validation"), colour },
    { name: prefix + t("training_loss"), points: points("train"), colour, dashed: true },
  ];
}
