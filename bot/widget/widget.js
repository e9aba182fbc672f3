// The one script that a page includes. It is a classic script, so that `askwhy.open` exists as soon as it has run.
(() => {
  if (window.askwhy) return;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const parsed = new Promise((resolve) => {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
    else resolve(null);
  });
  /** @type {Promise<typeof import("./element.js")>} */
  const loaded = import(new URL("widget/element.js", script.src).href);
  const mounted = Promise.all([loaded, parsed]).then(([{ mount }]) => mount(script.dataset));
  mounted.catch((error) => {
    console.error(`askwhy did not load. Is ${location.origin} in ASKWHY_ALLOWED_ORIGINS?`, error);
  });
  window.askwhy = {
    open: async (opening) => (await mounted).open(opening),
    close: async () => (await mounted).close(),
  };
})();
