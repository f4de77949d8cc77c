/** Moving through the reports of a training run. */

import { count, nearest } from "../../lib/format.js";
import { slider } from "./controls.js";

/** @import { Report } from "../../panels/train/types.js" */
/** @import { Figure } from "../kit.js" */

/** @param {Report[]} reports */
const stepsOf = (reports) => reports.map(({ step }) => step);

/** The report nearest to a step. @param {Report[]} reports @param {number} step */
export const reportAt = (reports, step) =>
  reports[stepsOf(reports).indexOf(nearest(stepsOf(reports), step))];

/** Sets `step`. @param {Figure} figure @param {Report[]} reports */
export const stepSlider = (figure, reports) =>
  slider(figure, "step", {
    stops: stepsOf(reports),
    value: reportAt(reports, figure.state.step).step,
    format: count,
  });
