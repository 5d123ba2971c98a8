// Answers are remembered until a form is next sent, so stepping through a search asks nothing.

const REMEMBERED = 50;
const answers = new Map();

export const forget = () => answers.clear();

export function query(params) {
  const given = Object.entries(params)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const get = (route, params = {}) => remembered(route + query(params));

export const post = (route, body) =>
  remembered(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

async function remembered(route, options) {
  const key = route + (options?.body ?? "");
  const answer = answers.get(key) ?? (await ask(route, options));
  answers.set(key, answer);
  if (answers.size > REMEMBERED) answers.delete(answers.keys().next().value);
  return answer;
}

async function ask(route, options) {
  const response = await fetch(`api/${route}`, options).catch(() => {
    throw new Error("The server does not answer. Is cxg serve still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  const cause = refusal.error ?? `The server failed (${response.status}): see its terminal.`;
  throw Object.assign(new Error(cause), { field: refusal.field });
}
