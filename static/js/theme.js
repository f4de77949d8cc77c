// A plain, blocking script: the theme must be known before the first paint.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;

  /** @param {string | null} chosen */
  const apply = (chosen) => {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };

  /** @type {Storage | null} */
  let storage = null;
  try {
    storage = localStorage;
  } catch {
    // Site data is blocked, so a choice lasts for this page only.
  }

  const applySaved = () => apply(storage?.getItem("theme") ?? null);
  applySaved();
  system.addEventListener("change", applySaved);
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#theme"))) return;
    const other = root.dataset.theme === "dark" ? "light" : "dark";
    apply(other);
    storage?.setItem("theme", other);
  });
}
