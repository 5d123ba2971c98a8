// An edit of the patch that is not yet applied. It stays with its tab through reloads and errors,
// and that of a closed tab passes to the next one that opens.

const KEY = "cxg unapplied edits";
const read = (storage, empty) => JSON.parse(storage.getItem(KEY)) ?? empty;
const write = (storage, value) => storage.setItem(KEY, JSON.stringify(value));

/** The edit of this patch file, as its `text` and the `base` that it was begun on. */
export const unapplied = (file) => read(sessionStorage, {})[file];

export function hold(file, text, base) {
  const edit = text === base ? undefined : { text, base };
  write(sessionStorage, { ...read(sessionStorage, {}), [file]: edit });
}

function leave() {
  const own = read(sessionStorage, {});
  if (Object.keys(own).length) write(localStorage, [...read(localStorage, []), own]);
}

function arrive() {
  const [own, left] = [sessionStorage.getItem(KEY), read(localStorage, [])];
  const others = left.filter((edits) => JSON.stringify(edits) !== own);
  if (!own && others.length) write(sessionStorage, others.pop());
  write(localStorage, others);
}

addEventListener("pagehide", leave);
addEventListener("pageshow", ({ persisted }) => persisted && arrive());
arrive();
