// What the page is still doing: requests, timers and changes. Runs before the page's own scripts.

const SHORT_TIMER = 600; // always waited for
const LONG_TIMER = 3500; // waited for until it proves idle
const LONGEST_TIMER = 10000; // waited for only while the expected change has not come
const DRAWING = 100; // a change this soon after an answer comes of it
const TICKING_AFTER = 400; // a timer that has repeated for this long is a clock or a poll

// Older pages define a Node, a Map or a URL of their own.
const { Event, KeyboardEvent, Map, MouseEvent, Node, PointerEvent, Promise, Reflect, Set, URL } = window;
const now = performance.now.bind(performance);
const sleep = window.setTimeout.bind(window);
const post = MessagePort.prototype.postMessage;
const listen = EventTarget.prototype.addEventListener;

const timers = new Map();
const requests = new Set();
const sockets = new Set();
const idleTimers = new Set(); // timers that changed nothing; Python hands on those of earlier pages
const watchdogs = new Set(); // long timers that are called off, and so only guard against silence
const endless = new Set(); // shapes of request that stayed open, and that Python alone waits for
const clickable = new WeakSet();
const scrollWatched = new WeakSet();
const shadows = new WeakMap();
let firings = new Map(); // by timer or address, since the last action
let ended = []; // requests, since the last action
let lastAnswer = { at: -Infinity };
let action = { at: 0, stirred: false, answered: false };
let pulse = 0; // counts everything that happens
let additions = 0; // counts changes to the content, and requests
let inBackground = false;
let awaitsMessage = false; // from a socket or a worker
let askedAt = -Infinity;
let messagesEnd = 0;
let downloadDue = 0;
let watchesViewport = false;
let parsedAt = document.readyState === 'loading' ? null : now();
// Until then, a script or style sheet holds up the rest of the markup, or the scripts that draw.
let contentLoaded = !location.protocol.startsWith('http') || document.readyState !== 'loading';
listen.call(window, 'DOMContentLoaded', (event) => (contentLoaded ||= event.isTrusted), true);
let wake = () => {};

function stir() {
  if (inBackground) return;
  pulse++;
  action.stirred = true;
}

function noteChanges(changes) {
  if (!changes.length) return;
  if (changes.some((change) => change.type === 'characterData' || change.addedNodes.length)) {
    additions++;
    if (parsedAt !== null && now() < lastAnswer.at + DRAWING) lastAnswer.exchange.drew = true;
  }
  stir();
  wake();
}

const observer = new MutationObserver(noteChanges);
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };
observer.observe(document, EVERYTHING);
for (const type of ['readystatechange', 'load']) {
  listen.call(type === 'load' ? window : document, type, () => {
    parsedAt ??= now();
    sleep(() => wake());
  });
}

function wrap(owner, name, around) {
  const original = owner?.[name];
  if (typeof original !== 'function') return;
  owner[name] = new Proxy(original, { apply: around });
}

function isTicking(timer) {
  if (watchdogs.has(timer.key)) return true;
  if (timer.repeats && timer.delay >= SHORT_TIMER) return true;
  return (firings.get(timer.key) ?? 0) * Math.max(timer.delay, 10) >= TICKING_AFTER;
}

function fire(timer, callback) {
  noteChanges(observer.takeRecords());
  const size = document.all.length;
  const before = additions;
  inBackground = isTicking(timer) || timer.at < action.at;
  if (!timer.repeats) timers.delete(timer.id);
  try {
    return callback();
  } finally {
    noteChanges(observer.takeRecords());
    inBackground = false;
    // A loop that keeps adding elements is drawing the page, not ticking.
    const grew = document.all.length > size;
    firings.set(timer.key, grew ? 0 : (firings.get(timer.key) ?? 0) + 1);
    if (grew) stir();
    if (timer.delay >= SHORT_TIMER && !grew) {
      const again = [...timers.values()].some((other) => other.key === timer.key);
      // What a timer starts through a promise shows a moment later.
      sleep(() => (again || additions === before) && idleTimers.add(timer.key));
    }
    wake();
  }
}

function watchTimers(start, stop, prefix, repeats) {
  wrap(window, start, (original, self, [code, delay, ...rest]) => {
    const callback = typeof code === 'function' ? code : () => (0, eval)(String(code));
    const timer = { delay: prefix === 'frame' ? 16 : Number(delay) || 0, repeats, at: now() };
    timer.key = `${timer.delay} ${String(code).slice(0, 120).replace(/\s+/g, ' ')}`;
    const run = (...args) => fire(timer, () => callback.apply(window, args));
    const id = original.call(window, run, delay, ...rest);
    timers.set((timer.id = prefix + id), timer);
    return id;
  });
  wrap(window, stop, (original, self, args) => {
    const timer = timers.get(prefix + args[0]);
    if (timer?.delay > LONG_TIMER) watchdogs.add(timer.key);
    timers.delete(prefix + args[0]);
    return original.apply(window, args);
  });
}
watchTimers('setTimeout', 'clearTimeout', 'timer', false);
watchTimers('setInterval', 'clearInterval', 'timer', true);
watchTimers('requestAnimationFrame', 'cancelAnimationFrame', 'frame', false);

// Frameworks schedule their drawing through message channels.
wrap(MessagePort.prototype, 'postMessage', (original, self, args) => {
  pulse++;
  return original.apply(self, args);
});
wrap(Element.prototype, 'attachShadow', (original, self, args) => {
  const root = original.apply(self, args);
  shadows.set(self, root);
  observer.observe(root, EVERYTHING);
  return root;
});
wrap(EventTarget.prototype, 'addEventListener', (original, self, args) => {
  const target = self ?? window;
  if (args[0] === 'click' || args[0] === 'mousedown') clickable.add(target);
  if (args[0] === 'scroll' || args[0] === 'wheel') scrollWatched.add(target);
  return original.apply(target, args);
});
wrap(IntersectionObserver.prototype, 'observe', (original, self, args) => {
  watchesViewport = true;
  return original.apply(self, args);
});

// The browser reports a download a moment after the page has asked for it.
const expectDownload = () => (downloadDue = now() + 3000);
wrap(URL, 'createObjectURL', (original, self, args) => {
  expectDownload();
  return original.apply(self, args);
});
if (window.navigation) {
  listen.call(navigation, 'navigate', (event) => event.downloadRequest !== null && expectDownload());
}

function refreshesSoon({ elsewhere }) {
  const content = document.querySelector('meta[http-equiv=refresh i]')?.content ?? '';
  const seconds = parseFloat(content);
  return /url/i.test(content) === elsewhere && seconds <= 5 && now() < parsedAt + seconds * 1000 + 1000;
}

function endsSoon(animation) {
  const end = animation.effect?.getComputedTiming().endTime;
  return animation.playState === 'running' && end <= LONG_TIMER && now() < action.at + LONG_TIMER;
}

// Halfway through a transition, a list is still invisible, or its entries are not where they will be.
function skipTransitions() {
  if (now() > Math.max(action.at, parsedAt ?? 0) + 1000) return; // some start each other for ever
  const short = (a) => a.playState === 'running' && a.effect?.getComputedTiming().endTime <= SHORT_TIMER;
  const running = document.getAnimations().filter(short);
  for (const animation of running) animation.finish();
  if (running.length) requestAnimationFrame(() => {}); // their end is announced with the next frame
}

function state() {
  skipTransitions();
  const fresh = [...timers.values()].filter((timer) => timer.at >= action.at && !isTicking(timer));
  const open = [...requests].filter(isOfAction);
  const worthWaiting = (timer) =>
    timer.delay < SHORT_TIMER || (timer.delay <= LONG_TIMER && !idleTimers.has(timer.key));
  const unfinished = !contentLoaded && document.readyState !== 'complete';
  // A slow advertisement must not hold the page up, and document.write() reopens it for good.
  const loading =
    unfinished || parsedAt === null || (document.readyState === 'interactive' && now() < parsedAt + 3000);
  return {
    pulse,
    additions,
    unfinished,
    working:
      loading ||
      open.some((request) => !endless.has(request.shape)) ||
      fresh.some(worthWaiting) ||
      now() < messagesEnd ||
      refreshesSoon({ elsewhere: true }),
    expecting:
      now() < downloadDue ||
      fresh.some((timer) => timer.delay <= LONGEST_TIMER) ||
      refreshesSoon({ elsewhere: false }) ||
      document.getAnimations().some(endsSoon),
    ticking: awaitsMessage || [...timers.values()].some((timer) => timer.delay <= LONGEST_TIMER),
    stirred: action.stirred,
    answered: action.answered,
  };
}

function begin() {
  action = { at: now(), stirred: false, answered: false };
  firings = new Map();
  ended = [];
  awaitsMessage = false;
  downloadDue = 0;
}

function giveUpOnRequests() {
  for (const request of requests) if (request.shape) endless.add(request.shape);
}

// The next turn of the event loop, without the 4 ms that browsers add to nested timers.
const channel = new MessageChannel();
const turns = [];
channel.port1.onmessage = () => turns.shift()();
function nextTurn() {
  return new Promise((resolve) => {
    turns.push(resolve);
    post.call(channel.port2, 0);
  });
}

function somethingHappens() {
  return new Promise((resolve) => {
    wake = resolve;
    sleep(resolve, 25);
  });
}
