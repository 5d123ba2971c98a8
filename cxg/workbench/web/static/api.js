// Answers are remembered until a form is next sent, so stepping through a search asks nothing.

const REMEMBERED = 50;
let answers = new Map();

export const forget = () => (answers = new Map());

export function query(params) {
  const given = Object.entries(params)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const get = (route, params = {}) => remembered(route + query(params));

const posting = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

export const post = (route, body) => remembered(route, posting(body));

/** For a request that changes something. */
export const send = (route, body) => ask(route, posting(body));

async function remembered(route, options) {
  const key = route + (options?.body ?? "");
  const known = answers; // an answer that was asked for before `forget` is forgotten too
  const answer = known.get(key) ?? (await ask(route, options));
  known.set(key, answer);
  if (known.size > REMEMBERED) known.delete(known.keys().next().value);
  return answer;
}

async function ask(route, options) {
  const response = await fetch(`api/${route}`, options).catch(() => {
    const silence = new Error("The server does not answer. Is cxg serve still running?");
    throw Object.assign(silence, { mayPass: true });
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  const { field, line } = refusal;
  const cause = refusal.error ?? `The server failed (${response.status}): see its terminal.`;
  throw Object.assign(new Error(cause), { field, line, mayPass: !refusal.error });
}
