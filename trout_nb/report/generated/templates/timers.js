// Tells what the page is still going to do. A splash screen is silent, but its timer is not.
{
  const pending = new Map();
  const fired = new Set();
  const real = { setTimeout, clearTimeout };

  window.setTimeout = (callback, given, ...args) => {
    if (typeof callback !== "function") return real.setTimeout.call(window, callback, given, ...args);
    const delay = Number(given) || 0;
    const key = `${delay}:${Function.prototype.toString.call(callback).slice(0, 200)}`;
    const run = () => {
      pending.delete(id);
      fired.add(key);
      callback.apply(window, args);
    };
    const id = real.setTimeout.call(window, run, given);
    // One that has run before is polling, and never ends.
    if (!fired.has(key)) pending.set(id, { delay, due: performance.now() + delay, run });
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => {
    pending.delete(id);
    real.clearTimeout.call(window, id);
  };

  trout.nextTimer = () => (pending.size ? Math.min(...[...pending.values()].map((timer) => timer.delay)) : null);

  // Runs the next timer now, if it was set for no more than `longest` milliseconds.
  trout.hurry = (longest) => {
    const [id, timer] = [...pending].filter(([, { delay }]) => delay <= longest).sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
    if (!timer) return;
    real.clearTimeout.call(window, id);
    real.setTimeout.call(window, () => pending.has(id) && timer.run(), 0);
  };

  // After a step, a debounce that already ran at mount counts again.
  trout.forgetTimers = () => fired.clear();

  // An animation that ends is run to its end at once, and one that never does is held still.
  for (const type of ["animationstart", "transitionrun"]) {
    addEventListener(type, ({ target }) => {
      for (const animation of target.getAnimations({ subtree: true })) {
        if (isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
        else animation.pause();
      }
    }, true);
  }
}
