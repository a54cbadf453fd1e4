// Runs inside a page, and lists what is wrong with its layout and its accessibility.

/* global document, getComputedStyle, innerHeight */

(() => {
  /** @type {string[]} */
  const flaws = [];
  /** @param {unknown} isFine @param {string} flaw */
  const expect = (isFine, flaw) => isFine || flaws.push(flaw);
  /** @param {string} selector */
  const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());

  // An approver sees all of this above the buttons, without scrolling.
  const buttons = all("[data-state=awaiting_approval] .buttons").find((bar) => getComputedStyle(bar).position !== "static");
  const bar = buttons?.getBoundingClientRect();
  if (bar) expect(bar.bottom <= innerHeight + 1 && bar.top > innerHeight / 3, "the buttons are out of view, or cover it");
  if (bar && innerHeight >= 800) {
    for (const element of all("h1, header .place, .facts, .column:first-child .card > :is(h2, p, .prose)")) {
      expect(element.getBoundingClientRect().bottom <= bar.top, `out of the first view: ${element.textContent}`);
    }
  }

  document.querySelectorAll(".folds details, .search details, .note").forEach((fold) => fold.setAttribute("open", ""));
  const { scrollWidth, clientWidth } = document.documentElement;
  expect(scrollWidth <= clientWidth, "it scrolls sideways");
  expect(all(".card, .buttons").every((card) => card.scrollWidth <= card.clientWidth + 1), "a card cuts its content off");
  expect(all("h1").length === 1 && all("main").length === 1, "it needs one h1 and one main");
  all("input, select, textarea").forEach((field) => expect(field.closest("label"), "a field has no label"));
  all("a, button, summary").forEach((control) => expect(control.textContent?.trim(), "a control has no name"));
  all("button").forEach((button) => expect(button.clientHeight >= 44, `too small for a thumb: ${button.textContent}`));

  // A long name may be broken, but not the page's own words.
  for (const element of all("button, label, label span, summary, h2, dt, .status, .figures dd, .pages a, th[scope=col]")) {
    for (const node of [...element.childNodes].filter((child) => child.nodeName === "#text")) {
      for (const { 0: word, index } of (node.textContent ?? "").matchAll(/(?<!\S)[A-Z]?[a-z]+(?!\S)/g)) {
        const range = document.createRange();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        expect(range.getClientRects().length <= 1, `a word is broken: ${word}`);
      }
    }
  }

  /** WCAG's relative luminance. @param {string} colour */
  const luminance = (colour) => {
    const linear = (/** @type {number} */ part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map((part) => linear(Number(part) / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  /** @param {Element} element @returns {string} */
  const background = (element) => {
    const own = getComputedStyle(element).backgroundColor;
    return own === "rgba(0, 0, 0, 0)" && element.parentElement ? background(element.parentElement) : own;
  };
  for (const element of all("main *")) {
    if (![...element.childNodes].some((node) => node.nodeName === "#text" && node.textContent?.trim())) continue;
    const [one, other] = [getComputedStyle(element).color, background(element)].map((colour) => luminance(colour) + 0.05);
    expect(Math.max(one / other, other / one) >= 4.5, `too little contrast: ${element.textContent}`);
  }
  return flaws;
})();
