// The JSON that the page's scripts receive, with the requests for it, and what they paint as text.

const LARGEST_REPLY = 50 * 2 ** 20;
const MOST_PAINTED = 3000;
const MAY_BE_JSON = /^$|json|text\/(plain|html)|javascript|octet-stream/i;
const OPENS_AS_JSON = /^[\s\ufeff]*(\)\]\}',?|while\s*\(1\);|for\s*\(;;\);)?\s*[[{]/;
const FORM = 'application/x-www-form-urlencoded;charset=UTF-8';

const { FormData, Headers, Request, TextDecoder, URLSearchParams } = window;
const readings = new Set();
const painted = new Set();
let replies = [];
let paintedAnew = false;

const asLines = (headers) => [...headers].map(([name, value]) => `${name}: ${value}\n`).join('');

// As text, with the type that the browser gives it. A form of several parts becomes a plain one.
function sentBody(body) {
  if (body instanceof FormData || body instanceof URLSearchParams) {
    return { body: String(new URLSearchParams(body)), type: FORM };
  }
  if (ArrayBuffer.isView(body)) return { body: new TextDecoder().decode(body), type: '' };
  return typeof body === 'string' ? { body, type: 'text/plain;charset=UTF-8' } : { body: '', type: '' };
}

function keepReply(request, status, headers, text) {
  if (text.length > LARGEST_REPLY || !OPENS_AS_JSON.test(text.slice(0, 200))) return;
  replies = [...replies.slice(-99), { ...request, status, headers, text }];
}

async function overhear(resource, options, copy, answer) {
  const response = await answer;
  if (!MAY_BE_JSON.test(response.headers.get('content-type') ?? '')) return;
  if (response.headers.get('content-length') > LARGEST_REPLY) return;
  const reading = (async () => {
    const text = await readText.call(response.clone());
    const request = {
      method: options?.method ?? copy?.method ?? 'GET',
      url: new URL(resource?.url ?? resource, document.baseURI).href,
      sent: asLines(new Headers(options?.headers ?? copy?.headers ?? {})),
      ...sentBody(options?.body ?? (copy?.body && (await copy.text()))),
    };
    keepReply(request, response.status, asLines(response.headers), text);
  })();
  readings.add(reading);
  await reading.finally(() => readings.delete(reading));
}

wrap(window, 'fetch', (original, self, args) => {
  const copy = args[0] instanceof Request && !args[0].bodyUsed ? args[0].clone() : null;
  const answer = original.apply(window, args);
  overhear(args[0], args[1], copy, answer).catch(() => {});
  // A new promise, so that a failure which the page does not handle is still reported as one.
  return answer.then();
});

const openings = new WeakMap();
wrap(XMLHttpRequest.prototype, 'open', (original, self, args) => {
  const result = original.apply(self, args);
  if (!openings.has(self)) listen.call(self, 'readystatechange', () => overhearXhr(self));
  openings.set(self, { method: String(args[0]), url: new URL(args[1], document.baseURI).href, sent: '' });
  return result;
});
wrap(XMLHttpRequest.prototype, 'setRequestHeader', (original, self, args) => {
  if (openings.has(self)) openings.get(self).sent += asLines([args]);
  return original.apply(self, args);
});
wrap(XMLHttpRequest.prototype, 'send', (original, self, args) => {
  Object.assign(openings.get(self) ?? {}, sentBody(args[0]));
  return original.apply(self, args);
});

function overhearXhr(xhr) {
  if (xhr.readyState !== 4 || !xhr.response) return;
  if (!MAY_BE_JSON.test(xhr.getResponseHeader('content-type') ?? '')) return;
  let text = xhr.response;
  if (xhr.responseType === 'json') text = stringify(text);
  if (xhr.responseType === 'arraybuffer' && text.byteLength < LARGEST_REPLY) text = new TextDecoder().decode(text);
  if (typeof text === 'string') keepReply(openings.get(xhr), xhr.status, xhr.getAllResponseHeaders(), text);
}

for (const pen of [window.CanvasRenderingContext2D, window.OffscreenCanvasRenderingContext2D]) {
  wrap(pen?.prototype, 'fillText', (original, self, args) => {
    const text = String(args[0]);
    if (!painted.has(text)) {
      if (painted.size >= MOST_PAINTED) painted.delete(painted.values().next().value);
      painted.add(text);
      paintedAnew = true;
    }
    return original.apply(self, args);
  });
}

// Each is reported once. A stream that never ends must not hold the report up.
async function overheard() {
  if (readings.size) {
    await Promise.race([Promise.allSettled([...readings]), new Promise((resolve) => sleep(resolve, 500))]);
    readings.clear();
  }
  const news = replies.map((reply) => `${stringify(reply)}\n`).join('');
  const texts = paintedAnew ? [...painted].map((text) => `${text}\n`).join('') : '';
  [replies, paintedAnew] = [[], false];
  return { replies: news, painted: texts };
}
