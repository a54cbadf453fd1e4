// Keeps an open page up to date. Everything on it also works without this script.

/* global document, DOMParser */

const busyInterval = 400;
const calmInterval = 3000;
// A finger on its way to the old page must not land on a button of the new one.
const guardTime = 800;

/** @param {ParentNode} page */
const mainOf = (page) => /** @type {HTMLElement} */ (page.querySelector("main"));

/** @param {HTMLElement} main */
function isBeingFilledIn(main) {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (main.querySelectorAll("textarea, [name=code]"));
  return [...fields].some((field) => field.value !== "" || field === document.activeElement);
}

/** @param {HTMLElement} main */
function guardButtons(main) {
  const buttons = [...main.querySelectorAll("button")].filter((button) => !button.disabled);
  buttons.forEach((button) => (button.disabled = true));
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), guardTime);
}

/** @param {Document} page */
function show(page) {
  const [old, fresh] = [mainOf(document), mainOf(page)];
  const hasMovedOn = fresh.dataset.moment !== old.dataset.moment;
  if (fresh.dataset.revision === old.dataset.revision || (!hasMovedOn && isBeingFilledIn(old))) return;
  for (const fold of fresh.querySelectorAll("details")) {
    const before = /** @type {HTMLDetailsElement | null} */ (document.getElementById(fold.id));
    if (before && (!hasMovedOn || before.open)) fold.open = before.open;
  }
  if (hasMovedOn) guardButtons(fresh);
  old.replaceWith(fresh);
  document.title = page.title;
  const announcer = document.getElementById("announcer");
  if (announcer) announcer.textContent = document.getElementById("message")?.textContent ?? page.title;
}

async function refresh() {
  const response = await fetch(mainOf(document).dataset.path ?? "", { signal: AbortSignal.timeout(20_000) });
  if (!response.ok) throw new Error(`status ${response.status}`);
  show(new DOMParser().parseFromString(await response.text(), "text/html"));
}

async function follow() {
  const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));
  for (;;) {
    const isBusy = "busy" in mainOf(document).dataset && offline.hidden;
    await new Promise((resolve) => setTimeout(resolve, isBusy ? busyInterval : calmInterval));
    if (document.hidden) continue;
    offline.hidden = await refresh().then(
      () => true,
      () => false,
    );
  }
}

// The server cannot tell this button from a plain Reject, so an empty note would end the case.
document.addEventListener(
  "toggle",
  ({ target }) => {
    const fold = /** @type {HTMLDetailsElement} */ (target);
    const note = fold.querySelector("textarea");
    if (fold.id !== "note" || !note) return;
    note.required = fold.open;
    if (fold.open) note.focus();
  },
  true,
);

follow();
