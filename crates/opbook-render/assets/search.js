// @ts-check
// Search: exact and prefix matches on names, then near misses, then summaries and descriptions.

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} kind
 * @property {string} path from the root of the site
 * @property {string} summary
 * @property {string} key the name in lower case, without a `!` or `#`
 * @property {string[]} aliases in lower case: its record, its C++ class, its spelling in IR
 * @property {string} local the key without its dialect
 * @property {string} last the key's last part
 * @property {number} order among equal matches: by kind, then the shorter first
 * @property {string} words the name and the summary in lower case, each word after a blank
 */

const MOST_RESULTS = 25;
const KINDS = ["dialect", "op", "type", "attribute", "pass", "enum", "interface", "trait", "constraint", "page", "method", "option"];

/** @type {{entries: Entry[], words: [word: string, entries: string][]} | undefined} */
let searchIndex;

/** @param {string} text */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * Called by `search-index.js`.
 * @param {[name: string, kind: string, path: string, summary: string, aliases: string][]} rows
 * @param {[word: string, entries: string][]} words of descriptions; gaps between rows, in base 36
 */
// oxlint-disable-next-line no-unused-vars
function opbookIndex(rows, words) {
  const entries = rows.map(([name, kind, path, summary, others]) => {
    const key = name.toLowerCase().replace(/^[!#]/, "");
    const [local, last] = [key.indexOf("."), key.lastIndexOf(".")].map((at) => key.slice(at + 1));
    const order = KINDS.indexOf(kind) * 1000 + key.length;
    const words = ` ${wordsOf(`${name} ${summary}`).join(" ")}`;
    const aliases = others ? others.toLowerCase().split(" ") : [];
    aliases.push(...aliases.filter((it) => it.includes("::")).map((it) => it.slice(it.lastIndexOf(":") + 1)));
    return { name, kind, path, summary, aliases, key, local, last, order, words };
  });
  searchIndex = { entries, words };
  document.querySelector(".search input")?.dispatchEvent(new Event("input"));
}

/**
 * How many slips lead from the rest of `a` to the rest of `b`, if no more than `most`. Swapping
 * neighbours is the likeliest slip, so it counts a little less.
 * @param {string} a
 * @param {number} i where the rest of `a` starts
 * @param {string} b
 * @param {number} j where the rest of `b` starts
 * @param {number} most
 * @returns {number}
 */
function slips(a, i, b, j, most) {
  const surplus = Math.abs(a.length - i - (b.length - j));
  if (surplus > most) return Infinity;
  for (; i < a.length && j < b.length; i++, j++) {
    if (a[i] === b[j]) continue;
    const left = most - 1;
    const isSwap = a[i] === b[j + 1] && a[i + 1] === b[j];
    return Math.min(
      isSwap ? 0.9 + slips(a, i + 2, b, j + 2, left) : Infinity,
      1 + slips(a, i + 1, b, j + 1, left),
      1 + slips(a, i + 1, b, j, left),
      1 + slips(a, i, b, j + 1, left),
    );
  }
  return surplus;
}

/**
 * Lower is better.
 * @param {Entry} entry
 * @param {string} query
 */
function rankName({ key, local, last, aliases, kind }, query) {
  // A method or option comes after what has a page of its own.
  const later = kind === "method" || kind === "option" ? 2.5 : 0;
  if (key === query) return later;
  if (aliases.includes(query)) return 0.5;
  if (!key.includes(query)) return aliases.some((alias) => alias.startsWith(query)) ? 8 : Infinity;
  if (local === query) return 1;
  if (last === query) return 2;
  if (key.startsWith(query)) return 3 + later;
  return (local.startsWith(query) || last.startsWith(query) ? 4 : 5) + later;
}

/**
 * The name in what was typed or pasted: `!llvm.ptr<1>`, `%0 = arith.addi %a, %b`, `mlir::arith::AddIOp`,
 * `--cse`, `getCallee()`.
 * @param {string} text in lower case
 */
function nameIn(text) {
  const pasted = /^(?:[%#!][^=]*=\s*)?"?([^\s"<({=%]+)\s*["<({=%@]/.exec(text) ?? /^%[^=]*=\s*(\S+)/.exec(text);
  const name = (pasted?.[1] ?? text).replace(/^([!#]|--?)/, "");
  if (/^[su]?i\d+$/.test(name)) return "in";
  return name.split("::").filter((part) => part && part !== "mlir").slice(-2).join("::").replace(/\s+/g, ".");
}

/**
 * The entries whose description has a word that starts with `prefix`.
 * @param {string} prefix
 */
function describedWith(prefix) {
  /** @type {Set<number>} */
  const found = new Set();
  for (const [word, gaps] of searchIndex?.words ?? []) {
    if (!word.startsWith(prefix)) continue;
    let position = 0;
    for (const gap of gaps.split(" ")) found.add((position += Number.parseInt(gap, 36)));
  }
  return found;
}

/** @param {string} text */
function search(text) {
  const query = text.trim().toLowerCase().replace(/^([!#]|--?)/, "");
  const entries = query ? (searchIndex?.entries ?? []) : [];
  /** @type {Set<Entry>} */
  const found = new Set();
  /**
   * Adds what `rank` finds, after all that is there. A full list spares the slower stages.
   * @param {(entry: Entry, position: number) => number} rank
   */
  const add = (rank) => {
    if (found.size >= MOST_RESULTS) return;
    const ranks = entries.map(rank);
    const hits = [...ranks.keys()].filter((at) => ranks[at] < Infinity);
    hits.sort((a, b) => ranks[a] - ranks[b] || entries[a].order - entries[b].order);
    for (const at of hits.slice(0, 2 * MOST_RESULTS)) found.add(entries[at]);
  };

  const name = nameIn(text.trim().toLowerCase()) || query;
  const isWrittenOut = /<|^[su]?i\d+$/.test(query);
  const most = name.length < 3 ? 0 : name.length < 8 ? 1 : 2;
  // `tensor<4xf32>` means the type, although a dialect has that name.
  const isValue = (/** @type {Entry} */ { kind }) => kind === "type" || kind === "attribute";
  if (isWrittenOut) add((entry) => (isValue(entry) && rankName(entry, name) < 1 ? 0 : Infinity));
  add((entry) => rankName(entry, name));
  // The namespace may not be the dialect's name.
  if (name.includes("::")) add((entry) => rankName(entry, name.slice(name.lastIndexOf(":") + 1)));
  add(({ key, local }) => Math.min(slips(name, 0, key, 0, most), slips(name, 0, local, 0, most)));
  const words = wordsOf(query);
  const starts = words.map((word) => ` ${word}`);
  if (words.length > 0) {
    add((entry) => (starts.every((start) => entry.words.includes(start)) ? 0 : Infinity));
  }
  // The index leaves out words of one or two letters.
  const long = words.filter((word) => word.length > 2);
  if (long.length > 0 && found.size < MOST_RESULTS) {
    const described = long.map(describedWith);
    add((_, position) => (described.every((set) => set.has(position)) ? 0 : Infinity));
  }
  return [...found].slice(0, MOST_RESULTS);
}

/**
 * @param {Entry} entry
 * @param {number} position
 */
function resultLink({ name, kind, path, summary }, position) {
  const link = element("a", element("code", name), element("small", kind), element("span", summary));
  link.href = document.body.dataset.root + path;
  link.id = `opbook-result-${position}`;
  link.role = "option";
  link.tabIndex = -1;
  return link;
}

/** @type {"unasked" | "loading" | "failed"} */
let indexState = "unasked";

/** The index is a script, since a page opened from `file://` may not fetch. */
function loadIndex() {
  if (searchIndex || indexState === "loading") return;
  indexState = "loading";
  const script = element("script");
  script.src = `${document.body.dataset.root}assets/search-index.js`;
  // A script that loads but is cut short defines no index either.
  const settle = () => {
    if (searchIndex) return;
    indexState = "failed";
    script.remove();
    document.querySelector(".search input")?.dispatchEvent(new Event("change"));
  };
  script.addEventListener("error", settle);
  script.addEventListener("load", settle);
  document.head.append(script);
}

function setUpSearch() {
  const [input, found, status] = [element("input"), element("div"), element("div")];
  const box = element("div", input, found, status);
  Object.assign(box, { className: "search", role: "search" });
  Object.assign(status, { className: "unseen", role: "status" });
  Object.assign(found, { className: "found", id: "opbook-results", hidden: true, tabIndex: 0 });
  Object.assign(input, { type: "search", role: "combobox", placeholder: "Search  /" });
  Object.assign(input, { ariaLabel: "Search", ariaExpanded: "false", ariaAutoComplete: "list" });
  Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
  input.setAttribute("aria-controls", found.id);
  document.querySelector(".brand")?.after(box);

  /** @type {HTMLAnchorElement[]} */
  let links = [];
  let selected = 0;
  let isEnterPending = false;
  /** @param {number} position */
  const select = (position) => {
    selected = (position + links.length) % links.length;
    links.forEach((link, at) => (link.ariaSelected = String(at === selected)));
    input.setAttribute("aria-activedescendant", links[selected].id);
    links[selected].scrollIntoView({ block: "nearest" });
  };
  /** @param {boolean} isOpen */
  const open = (isOpen) => {
    found.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
    input.removeAttribute("aria-activedescendant");
  };
  const update = () => {
    links = search(input.value).map(resultLink);
    const waiting = indexState === "failed" ? "The index did not load; type to try again" : "Loading…";
    const nothing = searchIndex ? "Nothing found" : waiting;
    found.replaceChildren(...(links.length > 0 ? links : [element("p", nothing)]));
    found.role = links.length > 0 ? "listbox" : "note";
    found.ariaLabel = "Results";
    open(input.value.trim() !== "" && document.activeElement === input);
    status.textContent = found.hidden ? "" : links.length > 0 ? `${links.length} results` : nothing;
    if (links.length > 0) select(0);
    if (isEnterPending && searchIndex) {
      isEnterPending = false;
      links[0]?.click();
    }
  };

  for (const event of ["focus", "input"]) {
    input.addEventListener(event, loadIndex);
    input.addEventListener(event, update);
  }
  // Leaving the field for the list fires `change` too, and must not close the list.
  input.addEventListener("change", () => indexState === "failed" && update());
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    if (event.target instanceof HTMLElement) event.target.blur();
    open(false);
    event.preventDefault();
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && !searchIndex) isEnterPending = true;
    else if (links.length === 0) return;
    else if (event.key === "Enter") links[selected].click();
    else if (event.key === "ArrowDown") select(selected + 1);
    else if (event.key === "ArrowUp") select(selected - 1);
    else return;
    event.preventDefault();
  });
  // Safari gives a clicked link no focus, which would close the list before the click lands.
  found.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && box.contains(relatedTarget))) open(false);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}

setUpSearch();
