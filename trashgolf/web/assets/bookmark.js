// The viewer's position is kept in its address, so that Reload, Back and a link find it again.
export const readBookmark = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Back undoes a jump, but not each single step. */
export function writeBookmark(position, isJump) {
  const hash = `#${new URLSearchParams(position)}`;
  if (hash === location.hash) return;
  try {
    history[isJump ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    // A page in a notebook's frame has no address of its own.
  }
}
