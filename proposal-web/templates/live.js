// Keeps an open page up to date, and leaves alone what the person is doing. Everything also works without this script.

/* global addEventListener, document, DOMParser, HTMLDetailsElement, location */

const busyInterval = 400;
const calmInterval = 3000;
/** The inbox's rows keep their order until the page has been left alone for this long. */
const restTime = 5000;

let lastTouched = -Infinity;
/** A half-typed note whose field has gone. The next field gets it. */
let strandedNote = "";

/** @param {ParentNode} page */
const mainOf = (page) => /** @type {HTMLElement} */ (page.querySelector("main"));
/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

async function follow() {
  for (;;) {
    const isBusy = "busy" in mainOf(document).dataset && byId("offline").hidden;
    await new Promise((resolve) => setTimeout(resolve, isBusy ? busyInterval : calmInterval));
    if (document.hidden) continue;
    const page = await load().catch(() => undefined);
    byId("offline").hidden = page !== undefined;
    byId("gone").hidden = page !== null;
    if (page) show(page);
  }
}

/** The page as it is now, or null if its link opens nothing any more. */
async function load() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(20_000) });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`status ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @param {Document} page */
function show(page) {
  const hasMovedOn = mainOf(page).dataset.moment !== mainOf(document).dataset.moment;
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const note = /** @type {HTMLTextAreaElement[]} */ (all("details[open] textarea")).find((field) => field.value);
  const places = new Map(all("main button, .rows a").map((target) => [target, target.getBoundingClientRect().top]));

  if (performance.now() - lastTouched < restTime || document.querySelector(".rows :active")) keepOrder(page);
  update(mainOf(document), mainOf(page), hasMovedOn);
  if (note && !note.isConnected) strandedNote = note.value;
  handOnNote();
  restoreFocus(focused, hasMovedOn);
  guard([...places.keys()].filter((target) => hasMovedOn || target.getBoundingClientRect().top !== places.get(target)));

  if (hasMovedOn || document.title !== page.title) byId("announcer").textContent = byId("message")?.textContent ?? page.title;
  document.title = page.title;
}

/** Gives the fresh page the rows that are shown now, each with its new words. @param {Document} page */
function keepOrder(page) {
  const list = /** @type {HTMLElement | undefined} */ (byId("cases")?.cloneNode(true));
  const rows = [...(list?.querySelectorAll(".rows > li") ?? [])];
  for (const row of rows) row.replaceWith(page.getElementById(row.id) ?? row);
  if (list && rows.length > 0) page.getElementById("cases")?.replaceWith(list);
}

/**
 * Makes `old` read like `fresh`. An element that both have stays the same element, and so keeps its focus.
 * @param {Element} old @param {Element} fresh @param {boolean} hasMovedOn
 */
function update(old, fresh, hasMovedOn) {
  if (old.isEqualNode(fresh) || old.matches("textarea, select, input:not([type=hidden])")) return;
  if (old instanceof HTMLDetailsElement) fresh.toggleAttribute("open", old.open || (hasMovedOn && fresh.hasAttribute("open")));
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  /** @param {Element} element */
  const nameOf = (element) => element.id || `${element.tagName} ${element.getAttribute("name")} ${element.classList[0]}`;
  const spare = [...old.children];
  const wanted = [...fresh.childNodes].map((node) => {
    const at = spare.findIndex((element) => node.nodeName === element.nodeName && nameOf(element) === nameOf(/** @type {Element} */ (node)));
    if (at < 0) return node;
    const [kept] = spare.splice(at, 1);
    update(kept, /** @type {Element} */ (node), hasMovedOn);
    return kept;
  });
  for (const node of [...old.childNodes]) if (!wanted.includes(node)) node.remove();
  wanted.forEach((node, at) => old.childNodes[at] === node || old.insertBefore(node, old.childNodes[at] ?? null));
}

function handOnNote() {
  const field = document.querySelector("textarea");
  if (!strandedNote || !field) return;
  field.value ||= strandedNote;
  field.closest("details")?.setAttribute("open", "");
  strandedNote = "";
}

/** @param {HTMLElement} focused @param {boolean} hasMovedOn */
function restoreFocus(focused, hasMovedOn) {
  // The next key must not decide something that the person has not seen.
  if (hasMovedOn && focused.matches("button")) return focused.blur();
  /** @param {HTMLElement} other */
  const isAlike = (other) => other.tagName === focused.tagName && other.getAttribute("href") === focused.getAttribute("href");
  const heir = focused.isConnected ? focused : all("a, details[open] textarea").find(isAlike);
  if (heir !== document.activeElement) heir?.focus({ preventScroll: true });
}

/** Starts the style sheet's guard again, which a new element has by itself. @param {HTMLElement[]} targets */
function guard(targets) {
  for (const target of targets) target.style.animation = "none";
  document.body.getBoundingClientRect();
  for (const target of targets) target.removeAttribute("style");
}

for (const touch of ["pointerdown", "pointermove", "touchmove", "wheel"]) {
  addEventListener(touch, () => (lastTouched = performance.now()), { passive: true });
}

addEventListener(
  "toggle",
  ({ target }) => {
    const fold = /** @type {HTMLDetailsElement} */ (target);
    if (fold.id === "note" && fold.open) fold.querySelector("textarea")?.focus();
  },
  true,
);

follow();
