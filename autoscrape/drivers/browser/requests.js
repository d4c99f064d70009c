// The page's own requests and sockets, from their start to their answer.

const LONGEST_REPLY = 4000; // characters; of a longer reply, only the end is reported
const MOST_ENDED = 20; // requests that are reported after they have ended

function exchangeWith(address, body = '') {
  const url = URL.canParse?.(address, document.baseURI) ? new URL(address, document.baseURI).href : `${address}`;
  // Without its cache-buster, a poll asks for the same address again and again.
  const key = `${url.slice(0, 1000)} ${String(body).slice(-500)}`.replace(/\d{9,}|\b0\.\d{5,}/g, '');
  return { url: url.slice(0, 1000), key, shape: key.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '' : word)).replace(/\s/g, ' '), at: now() };
}

function newRequest(address, body) {
  const request = exchangeWith(address, body ?? '');
  request.polls = inBackground || firings.get(request.key) >= 3;
  request.again = ended.some((other) => other.shape === request.shape);
  firings.set(request.key, (firings.get(request.key) ?? 0) + 1);
  return request;
}

// Returns the function that ends it. A fetch is open twice: for its head, and for its body.
function hold(request) {
  requests.add(request);
  additions++;
  stir();
  return () => {
    requests.delete(request);
    if (!request.polls && request.at >= action.at) {
      action.answered = true;
      pulse++;
      if (request.url) {
        ended = [...ended.filter((other) => other !== request).slice(1 - MOST_ENDED), request];
        lastAnswer = { at: now(), exchange: request };
      }
    }
    wake();
  };
}

function noteHead(request, status, type) {
  Object.assign(request, { status, type: (type ?? '').split(';')[0].trim().toLowerCase() });
}

function noteReply(request, text) {
  request.tail = text.slice(-LONGEST_REPLY / 4);
  if (text.length <= LONGEST_REPLY) request.reply = text;
}

function tracked(promise, request = { at: now(), polls: inBackground }) {
  const noteFailure = (error) => {
    request.broke = error?.name === 'TypeError'; // unlike a request that the page called off
    throw error;
  };
  return promise.catch(noteFailure).finally(hold(request));
}

const requestOf = new WeakMap(); // by response
const readText = Response.prototype.text;
const plainFetch = window.fetch.bind(window);
wrap(window, 'fetch', (original, self, args) => {
  const request = newRequest(args[0]?.url ?? args[0], args[1]?.body);
  request.asked = args;
  const answer = original.apply(window, args).then((response) => {
    requestOf.set(response, request);
    noteHead(request, response.status, response.headers.get('content-type'));
    return response;
  });
  return tracked(answer, request);
});
for (const name of ['json', 'text', 'blob', 'arrayBuffer']) {
  wrap(Response.prototype, name, (original, self) => {
    const request = self.bodyUsed || self.body?.locked ? undefined : requestOf.get(self);
    const isText = request && (name === 'json' || name === 'text');
    const copied = isText && readText.call(self.clone()).then((text) => noteReply(request, text), () => {});
    return tracked(original.call(self).finally(() => copied), request);
  });
}
wrap(Document.prototype, 'startViewTransition', (original, self, args) => {
  const transition = original.apply(self, args);
  tracked(transition.updateCallbackDone).catch(() => {});
  return transition;
});
const prepared = new WeakMap();
wrap(XMLHttpRequest.prototype, 'open', (original, self, args) => {
  prepared.set(self, { method: args[0], address: args[1], headers: [] });
  return original.apply(self, args);
});
wrap(XMLHttpRequest.prototype, 'setRequestHeader', (original, self, args) => {
  prepared.get(self)?.headers.push(args);
  return original.apply(self, args);
});
wrap(XMLHttpRequest.prototype, 'send', (original, self, args) => {
  const { address, method, headers } = prepared.get(self) ?? {};
  const request = newRequest(address, args[0]);
  request.asked = [address, { method, headers, body: args[0] || undefined }];
  const release = hold(request);
  const listening = new AbortController();
  const on = (type, listener) => listen.call(self, type, listener, { capture: true, signal: listening.signal });
  const end = () => {
    listening.abort();
    release();
  };
  // The page's own handler may draw, or use the object again, before "loadend".
  on('readystatechange', () => {
    if (self.readyState !== 4 || !self.status) return;
    noteHead(request, self.status, self.getResponseHeader('content-type'));
    if (typeof self.response === 'string') noteReply(request, self.response);
    else if (self.responseType === 'json') noteReply(request, self.response === null ? '' : JSON.stringify(self.response));
    if (!request.polls) lastAnswer = { at: now(), exchange: request };
  });
  for (const type of ['error', 'timeout']) on(type, () => (request.broke = true));
  on('loadend', end);
  try {
    return original.apply(self, args);
  } catch (error) {
    end();
    throw error;
  }
});

// The status and the start of what a request brings when it is sent again, with `text` in the place
// of `old`. The status is 0 if it cannot be sent so. The page does not hear of it.
async function replyAgain(key, old, text) {
  const request = ended.findLast((each) => each.key === key);
  if (!request) return '0';
  let [resource, options] = request.asked;
  try {
    if (old) {
      const address = new URL(resource.url ?? resource, document.baseURI).href;
      // In a key, a space stands before the body.
      const body = ` ${options?.body}`.replace(old, text).slice(1);
      if (address.includes(old)) {
        const other = address.replace(old, text);
        resource = resource instanceof window.Request ? new window.Request(other, resource) : other;
      } else if (body === `${options?.body}`) return '0';
      else options = { ...options, body: typeof options.body === 'string' ? body : new window.URLSearchParams(body) };
    }
    const response = await plainFetch(resource, options);
    return `${response.status} ${(await readText.call(response)).trim().slice(0, LONGEST_REPLY)}`;
  } catch {
    return '0';
  }
}

const socketOf = new WeakMap();
function watchSocket(source) {
  const socket = { ...exchangeWith(source.url), heard: false };
  socketOf.set(source, socket);
  sockets.add(socket);
  listen.call(source, 'message', () => {
    socket.heard = true;
    lastAnswer = { at: now(), exchange: socket };
  });
  // An EventSource has no "close", and reports an error when its stream ends.
  for (const type of ['close', 'error']) listen.call(source, type, () => sockets.delete(socket));
  wrap(source, 'close', (original, self, args) => {
    sockets.delete(socket);
    return original.apply(self, args);
  });
}
function expectMessage(original, self, args) {
  awaitsMessage ||= !inBackground;
  if (!inBackground) askedAt = now();
  if (!inBackground && socketOf.has(self)) Object.assign(socketOf.get(self), { at: now(), heard: false });
  stir();
  return original.apply(self, args);
}
wrap(WebSocket.prototype, 'send', expectMessage);
wrap(Worker.prototype, 'postMessage', expectMessage);
for (const name of ['EventSource', 'SharedWorker', 'WebSocket'].filter((name) => window[name])) {
  window[name] = new Proxy(window[name], {
    construct(original, args, target) {
      awaitsMessage ||= action.at > 0 && !inBackground;
      const source = Reflect.construct(original, args, target);
      listen.call(source, 'message', () => {
        // An answer comes in several messages; a ticker must not hold the page up for ever.
        if (socketOf.get(source)?.heard === false) askedAt = now();
        if (now() < askedAt + 3000) messagesEnd = now() + 250;
      });
      if (source.url) watchSocket(source);
      askedAt = now();
      return source;
    },
  });
}

const isOfAction = (exchange) => exchange.at >= action.at && !exchange.polls;

// For exchanges.py, which has the meaning of each field.
function exchanges() {
  const all = new Set([...ended, ...requests, ...sockets]);
  return [...all].filter((each) => each.url && isOfAction(each)).map((each) => {
    const { at, polls, asked, ...facts } = each;
    return { ...facts, age: (now() - at) / 1000, is_socket: sockets.has(each), is_open: requests.has(each) || sockets.has(each) };
  });
}
