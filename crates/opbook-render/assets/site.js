// @ts-check
// What the pages gain with JavaScript: the theme switch, copying, sorting and the list of siblings.
// Text from the definitions only ever reaches the page through `textContent`.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function setUpTheme() {
  const button = element("button");
  const page = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const other = () => ((page.theme ? page.theme === "dark" : system.matches) ? "light" : "dark");
  const label = () => {
    button.textContent = other() === "dark" ? "Dark" : "Light";
    button.setAttribute("aria-label", `Switch to the ${other()} theme`);
  };
  button.className = "theme";
  button.addEventListener("click", () => {
    page.theme = other();
    label();
    try {
      localStorage.setItem("opbook-theme", page.theme);
    } catch {
      // Storage is forbidden, so the choice lasts for this page only.
    }
  });
  system.addEventListener("change", label);
  label();
  document.querySelector(".bar")?.append(button);
}

function setUpCopying() {
  for (const example of document.querySelectorAll(".example")) {
    const code = example.querySelector("pre");
    if (!code) continue;
    const button = element("button", "Copy");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        // Plain HTTP has no clipboard; the reader's own shortcut still works.
        getSelection()?.selectAllChildren(code);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    example.querySelector("figcaption")?.append(button);
  }
}

/** @param {HTMLTableElement} table whose cells have their rank in `data-key`, or sort as text */
function setUpSorting(table) {
  const heads = [...table.rows[0].cells];
  const { compare } = new Intl.Collator("en", { numeric: true });
  heads.forEach((head, column) => {
    const button = element("button", ...head.childNodes);
    head.append(button);
    /** @param {HTMLTableRowElement} row */
    const key = (row) => row.cells[column].dataset.key ?? row.cells[column].textContent ?? "";
    button.addEventListener("click", () => {
      const sign = head.ariaSort === "ascending" ? -1 : 1;
      for (const other of heads) other.removeAttribute("aria-sort");
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      const rows = [...table.tBodies[0].rows].sort((a, b) => sign * compare(key(a), key(b)));
      for (const row of rows) table.tBodies[0].append(row);
    });
  });
}

/**
 * Called by a folder's `contents.js`. In every page, the lists would grow with the square of their
 * length.
 * @param {[title: string, entries: [name: string, file: string][]][]} lists
 */
// oxlint-disable-next-line no-unused-vars
function opbookContents(lists) {
  const side = document.querySelector(".side");
  if (!side) return;
  for (const [title, entries] of lists) {
    const list = element("ul");
    list.className = "siblings";
    side.append(element("h2", title), list);
    for (const [name, file] of entries) {
      const link = element("a", name);
      link.href = file;
      link.title = name;
      if (file === document.body.dataset.file) link.ariaCurrent = "page";
      list.append(element("li", link));
    }
  }
  const current = side.querySelector(".siblings [aria-current]");
  if (current instanceof HTMLElement && current.offsetTop > side.clientHeight * 0.8) {
    side.scrollTop = current.offsetTop - side.clientHeight / 2;
  }
}

setUpTheme();
setUpCopying();
for (const table of document.querySelectorAll("table")) {
  if (table.classList.contains("sortable")) setUpSorting(table);
}
