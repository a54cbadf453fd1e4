// Keeps an open page up to date. Everything on it also works without this script.

/* global document, DOMParser */

const busyInterval = 400;
const calmInterval = 3000;

/** @param {ParentNode} page */
const mainOf = (page) => /** @type {HTMLElement} */ (page.querySelector("main"));

/** @param {HTMLElement} main */
function isBeingFilledIn(main) {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (main.querySelectorAll("textarea, [name=code]"));
  return [...fields].some((field) => field.value !== "" || field === document.activeElement);
}

/** Only a browser that has opened the inbox knows its link. The link of a case never gives it away. */
function linkToInbox() {
  const { inbox, path = "" } = mainOf(document).dataset;
  if (inbox !== undefined) localStorage.setItem("inbox", path);
  const [back, href] = [document.getElementById("back"), localStorage.getItem("inbox")];
  if (back && href) Object.assign(back, { href, hidden: false });
}

/** @param {HTMLElement} old @param {HTMLElement} fresh */
function replace(old, fresh) {
  /** @param {Element | null} element */
  const nameOf = (element) => `${element?.tagName} ${element?.getAttribute("href") ?? element?.closest("details")?.id}`;
  const focused = nameOf(document.activeElement);
  for (const note of fresh.querySelectorAll("textarea")) {
    note.value = [...old.querySelectorAll("textarea")].find((typed) => nameOf(typed) === nameOf(note))?.value ?? "";
  }
  old.replaceWith(fresh);
  linkToInbox();
  // Never a button: the next key might decide something that the person has not seen.
  const fields = /** @type {NodeListOf<HTMLElement>} */ (fresh.querySelectorAll("a, summary, textarea"));
  [...fields].find((field) => nameOf(field) === focused)?.focus({ preventScroll: true });
}

/** @param {Document} page */
function show(page) {
  const [old, fresh] = [mainOf(document), mainOf(page)];
  old.querySelector(".deadline")?.replaceChildren(fresh.querySelector(".deadline")?.textContent ?? "");
  const hasMovedOn = fresh.dataset.moment !== old.dataset.moment;
  if (fresh.dataset.revision === old.dataset.revision || (!hasMovedOn && isBeingFilledIn(old))) return;
  for (const fold of fresh.querySelectorAll("details")) {
    const before = /** @type {HTMLDetailsElement | null} */ (document.getElementById(fold.id));
    if (before && (!hasMovedOn || before.open)) fold.open = before.open;
  }
  replace(old, fresh);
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

document.addEventListener(
  "toggle",
  ({ target }) => {
    const fold = /** @type {HTMLDetailsElement} */ (target);
    if (fold.id === "note" && fold.open) fold.querySelector("textarea")?.focus();
  },
  true,
);

follow();
linkToInbox();
