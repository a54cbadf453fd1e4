// Runs inside a page, ahead of its script. The page's time then stands still until a test calls `pass`.

(() => {
  let now = 0;
  /** @type {PromiseWithResolvers<() => void>} */
  let asleep = Promise.withResolvers();
  performance.now = () => now;
  Object.assign(globalThis, {
    setTimeout: (/** @type {() => void} */ wake) => asleep.resolve(wake),

    /** Wakes the page's script, and waits until it sleeps again. @param {number} time */
    async pass(time) {
      const wake = await asleep.promise;
      [now, asleep] = [now + time, Promise.withResolvers()];
      wake();
      await asleep.promise;
    },
  });
})();
