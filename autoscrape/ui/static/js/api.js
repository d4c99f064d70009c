// Talking to the workbench, and moving between its steps.

const GONE = "The workbench is not answering. Start it again with “autoscrape ui”, and open the new address that it prints. Your runs are kept.";

export function address(name, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return `${name}?${new URLSearchParams(given)}`;
}

export async function send(name, query, options) {
  const response = await fetch(address(name, query), options).catch(() => {
    throw new Error(GONE);
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export async function get(name, query) {
  return (await send(name, query)).json();
}

export async function post(name, body = {}, query = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await send(name, query, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** Wraps a request so that only the latest call is ever answered. */
export function latestOnly(request) {
  let calls = 0;
  return async (...values) => {
    const call = ++calls;
    const answer = request(...values);
    await answer.catch(() => {});
    return call === calls ? answer : new Promise(() => {});
  };
}

/** Calls `look` while `view` is on show, until it returns false. Returns a way to start again. */
export function poll(view, look, pause = 500) {
  let timer;
  const again = async () => {
    clearTimeout(timer);
    const goesOn = await look();
    clearTimeout(timer);
    if (goesOn) timer = setTimeout(() => view.isConnected && again(), pause);
  };
  again();
  return again;
}

export function linkTo(step, run, more = {}) {
  return `#${address(step, { run, ...more })}`;
}
