// The viewer's position is kept in its address, so that Reload, Back and a link find it again.
export const readBookmark = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Only a jump adds to the browser's history, so that Back does not go through each single step. */
export function writeBookmark(position, isJump) {
  const hash = `#${new URLSearchParams(position)}`;
  if (hash === location.hash) return;
  try {
    history[isJump ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    // A page in a notebook's frame has no address of its own.
  }
}
