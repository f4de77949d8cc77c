/** A lesson page: its questions and figures, and the sheet that holds the panel on a phone. */

import "./lesson-question.js";
import "./size-calculator.js";

const sheet = /** @type {HTMLElement} */ (document.getElementById("sheet"));
const handle = /** @type {HTMLElement} */ (document.getElementById("sheet-handle"));

// An open sheet is a step in the history, so that Back closes it.
const isOpen = () => history.state?.sheet === true;

function showSheet() {
  sheet.classList.toggle("open", isOpen());
  handle.ariaExpanded = String(isOpen());
}

/** @param {boolean} open */
function setOpen(open) {
  if (open) history.pushState({ sheet: true }, "");
  else history.replaceState(null, "");
  showSheet();
}

showSheet();
addEventListener("popstate", showSheet);
handle.addEventListener("click", () => setOpen(!isOpen()));
addEventListener("keydown", ({ key, isComposing }) => {
  if (key !== "Escape" || isComposing || !isOpen()) return;
  setOpen(false);
  handle.focus();
});

// "Now look" links to a view. The panel follows the address, as it does after Back.
for (const link of document.querySelectorAll("a.look")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.pushState({ sheet: true }, "", link.getAttribute("href"));
    dispatchEvent(new PopStateEvent("popstate"));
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
