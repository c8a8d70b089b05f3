// @ts-check
// Added to every page that `opbook serve` sends: reloads it after a build, and shows that build's
// errors.

{
  const version = document.currentScript?.dataset.version;
  let isFirst = true;

  /** @param {{errors: number, text: string, isStale: boolean, hasNew: boolean}} state */
  const showErrors = ({ errors, text, isStale, hasNew }) => {
    const panel = document.createElement("details");
    const title = document.createElement("summary");
    const listing = document.createElement("pre");
    const count = errors === 1 ? "1 error" : `${errors} errors`;
    title.textContent = isStale ? `The build failed with ${count}; this page is out of date` : count;
    listing.textContent = text;
    listing.tabIndex = 0;
    listing.style.cssText = "max-height: 45vh; overflow: auto";
    panel.className = "build-errors";
    panel.role = "alert";
    // Hundreds of old findings would be in the way.
    panel.open = isStale || hasNew || errors <= 3;
    panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 3; padding: 0.5rem 1.25rem;
      border-top: 3px solid #c8372d; background: Canvas; color: CanvasText`;
    panel.append(title, listing);
    document.body.append(panel);
    // The end of the page must scroll clear of the panel.
    new ResizeObserver(() => (document.body.style.paddingBottom = `${panel.offsetHeight}px`)).observe(panel);
  };

  const poll = async () => {
    try {
      const state = await (await fetch("/.opbook/state")).json();
      if (state.version !== version) return location.reload();
      if (isFirst && state.errors > 0) showErrors(state);
      isFirst = false;
    } catch {
      // The server has stopped, and may come back.
    }
    setTimeout(poll, 300);
  };
  poll();
}
