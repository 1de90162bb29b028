// Functions that run in the page, to time what it draws.

/** After it, `drawn(ready)` gives the time at which the frame where `ready` holds was painted. */
export function watchFrames() {
  window.drawn = (ready) =>
    new Promise((resolve) => {
      function check() {
        if (!ready()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      }
      const observer = new MutationObserver(check);
      observer.observe(document.body, { childList: true, subtree: true, characterData: true });
      check();
    });
}

/** Milliseconds from the click in the sidebar to the view, with `content` in it. */
export async function switchTo(view, content = "h1") {
  const began = Date.now();
  [...document.querySelectorAll("nav button")]
    .find((it) => it.textContent.startsWith(view))
    .click();
  const shown = () =>
    document.querySelector("main h1")?.textContent === view &&
    document.querySelector(`main ${content}`) &&
    !document.querySelector("main .loading");
  return (await drawn(shown)) - began;
}
