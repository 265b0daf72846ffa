// What this browser remembers between visits. A private window may refuse, which does no harm.
export function loadStored(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It is only a convenience.
  }
}

const TABLES_LISTED = 5;

/** Lists this table on the first page, or without a title no longer. */
export function rememberTable(title) {
  const others = loadStored("tables", []).filter(({ path }) => path !== location.pathname);
  const tables = title ? [{ path: location.pathname, title, time: Date.now() }, ...others] : others;
  store("tables", tables.slice(0, TABLES_LISTED));
}
