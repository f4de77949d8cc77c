/** A lesson page: its questions and figures, and the sheet that holds the panel on a phone. */

import "./lesson-question.js";
import "./size-calculator.js";

const sheet = /** @type {HTMLElement} */ (document.getElementById("sheet"));
const handle = /** @type {HTMLElement} */ (document.getElementById("sheet-handle"));

/** @param {boolean} open */
function setOpen(open) {
  sheet.classList.toggle("open", open);
  handle.ariaExpanded = String(open);
}

handle.addEventListener("click", () => setOpen(!sheet.classList.contains("open")));
addEventListener("keydown", ({ key, isComposing }) => {
  if (key !== "Escape" || isComposing || !sheet.classList.contains("open")) return;
  setOpen(false);
  handle.focus();
});

// "Now look" is an ordinary link to a view; the panel follows the address by itself.
for (const link of document.querySelectorAll("a.look")) {
  link.addEventListener("click", () => {
    setOpen(true);
    handle.focus({ preventScroll: true });
    sheet.querySelector(".sheet-body")?.scrollTo(0, 0);
  });
}

// The outline marks the section being read.
const links = [...document.querySelectorAll(".outline a[href^='#']")];
function markSection() {
  const passed = links.filter((link) => {
    const heading = document.querySelector(link.getAttribute("href") ?? "");
    return heading && heading.getBoundingClientRect().top < innerHeight / 3;
  });
  for (const link of links) link.ariaCurrent = link === passed.at(-1) ? "location" : null;
}
addEventListener("scroll", markSection, { passive: true });
