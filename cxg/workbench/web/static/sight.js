// Keeping what was chosen in view, while moving the page as little as will do.

/** The first of these selectors that finds an element counts. */
export function reveal(selectors) {
  const found = selectors ? selectors.split(",").map((each) => document.querySelector(each)) : [];
  const wanted = found.find(Boolean);
  if (!wanted) return;
  const { top, height } = wanted.getBoundingClientRect();
  if (height < innerHeight / 2) wanted.scrollIntoView({ block: "nearest" });
  else if (top < 0 || top > innerHeight / 2) wanted.scrollIntoView({ block: "start" });
}

/** Within the box that scrolls around it. */
export function centre(element) {
  const box = element.closest(".scrolls");
  const [inner, outer] = [element, box].map((each) => each.getBoundingClientRect());
  box.scrollLeft = inner.x - outer.x + (inner.width - outer.width) / 2;
  box.scrollTop = inner.y - outer.y + Math.min(inner.height - outer.height, 0) / 2;
}
