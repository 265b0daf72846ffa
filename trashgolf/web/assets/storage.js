// What this browser remembers between visits. A private window may refuse, which does no harm.
export function loadStored(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The page works without storage.
  }
}

const MAX_TABLES_LISTED = 5;

/** Adds this table to the home page's list, or removes it if there is no title. */
export function rememberTable(title) {
  const otherTables = loadStored("tables", []).filter(({ path }) => path !== location.pathname);
  const tables = title ? [{ path: location.pathname, title, time: Date.now() }, ...otherTables] : otherTables;
  store("tables", tables.slice(0, MAX_TABLES_LISTED));
}
