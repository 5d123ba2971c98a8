// Work that the server does in the background.

import { forget } from "./api.js";
import { html } from "./dom.js";
import { failure, number } from "./widgets.js";

const POLL_MS = 400;

/**
 * A progress bar that gives way to `report(found)` once `ask` gives what is `finished`. It leaves
 * the rest of the page alone, and so also what is being typed meanwhile.
 */
export async function whenFinished(ask, doing, report) {
  const first = await ask();
  if (first.finished) return report(first);
  const [bar, text] = [html("progress"), html("span")];
  const holder = html("div", html("label.note", text, bar));
  function wait({ done, total }) {
    text.textContent = total ? `${doing}: ${number(done)} of ${number(total)} sentences ` : `${doing} `;
    if (total) Object.assign(bar, { max: total, value: done });
    forget();
    setTimeout(() => poll().catch((error) => holder.replaceWith(failure(error))), POLL_MS);
  }
  async function poll() {
    if (!holder.isConnected) return;
    const found = await ask();
    if (found.finished) holder.replaceWith(await report(found));
    else wait(found);
  }
  wait(first);
  return holder;
}
