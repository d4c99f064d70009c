// What Python can ask of the page. One call acts, waits for the page to settle, and reports.

const BUBBLING = { bubbles: true, cancelable: true, composed: true };

let scrolledBox = null;

function send(element, ...types) {
  for (const type of types) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

function centreOf(element) {
  const boxes = [...element.getClientRects()];
  const box = boxes.find((part) => part.width && part.height) ?? element.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

function pinnedAncestor(element) {
  for (let node = element; node; node = node.parentElement) {
    if (/fixed|sticky/.test(getComputedStyle(node).position)) return node;
  }
  return null;
}

function scrollingBox(element) {
  for (let node = element.parentElement; node; node = node.parentElement) {
    const scrolls = /auto|scroll/.test(getComputedStyle(node).overflowY);
    if (scrolls && node.scrollHeight > node.clientHeight + 1 && node !== node.ownerDocument.documentElement) return node;
  }
  return element.ownerDocument.scrollingElement;
}

function clickAt(element, [clientX, clientY]) {
  const how = { ...BUBBLING, view: element.ownerDocument.defaultView, clientX, clientY, detail: 1 };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
    element.dispatchEvent(new (type[0] === 'p' ? PointerEvent : MouseEvent)(type, how));
  }
  element.dispatchEvent(new MouseEvent('click', how));
}

// Without the figures of "Show 20 more (340 left)".
const wordingOf = (control) => `${control.getAttribute('class')} ${control.textContent} ${control.value}`.replace(/[\d,.]/g, '');

const GROWING = 8000; // milliseconds for one step, after which Python's wait takes over
const UNREPORTED_REPLIES = 50; // well below the number that is kept

// Whether a step added elements, with nothing left to wait for.
async function onlyGrows(root, leastAdded, step) {
  const size = () => root.querySelectorAll('*').length;
  const before = size();
  step();
  const { working } = await settle(GROWING, false);
  return !working && size() - before >= leastAdded && replies.length < UNREPORTED_REPLIES;
}

const lifted = new Map(); // banners that let clicks through for a moment, with their style attribute

const actions = {
  nothing() {},

  click(element) {
    // A grid that draws only the rows in view must start its next page from the top.
    if (scrolledBox && scrolledBox !== document.scrollingElement) scrolledBox.scrollTop = 0;
    scrolledBox = null;
    clickAt(element, centreOf(element));
  },

  // These two give the element for the next step, unless the page now needs a look.
  async pressOn(control, leastAdded) {
    const root = control.getRootNode();
    const wording = wordingOf(control);
    // To find its centre, the browser would have to lay out the whole list.
    if (!(await onlyGrows(root, leastAdded, () => clickAt(control, [0, 0])))) return '';
    // The control may have been drawn anew.
    const likes = control.isConnected ? [control] : [...root.querySelectorAll(control.localName)];
    const [next, ...others] = likes.filter((like) => wordingOf(like) === wording);
    const isOff = !next?.checkVisibility({ visibilityProperty: true }) || next.closest(':disabled, [aria-disabled=true], .disabled');
    if (isOff || others.length) return '';
    elements.set(refOf(next), next);
    return refOf(next);
  },

  async scrollOn(top, leastAdded) {
    const grew = await onlyGrows(scrolledBox.getRootNode(), leastAdded, () => {
      scrolledBox.scrollTo({ top: scrolledBox.scrollHeight, behavior: 'instant' });
      actions.nextFrame();
    });
    return grew ? refOf(top) : '';
  },

  // Where the real pointer must go. A banner pinned over the spot lets that one click through.
  aim(element) {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    let [x, y] = centreOf(element);
    const isIt = (hit) => element.contains(hit) || hit === element.parentElement;
    // Clipped away, or still sliding in: the pointer would press whatever lies there instead.
    if (!element.getRootNode().elementsFromPoint(x, y).some(isIt)) return '';
    for (const cover of element.ownerDocument.elementsFromPoint(x, y)) {
      if (cover.contains(element) || element.contains(cover)) break;
      if (pinnedAncestor(cover)?.contains(element) === false) {
        lifted.set(cover, cover.getAttribute('style'));
        cover.style.setProperty('pointer-events', 'none', 'important');
      }
    }
    observer.takeRecords();
    for (let view = element.ownerDocument.defaultView; view !== window; view = view.parent) {
      const [left, top] = actions.corner(view.frameElement).split(' ').map(Number);
      [x, y] = [x + left, y + top];
    }
    return `${x} ${y}`;
  },

  corner(frame) {
    const box = frame.getBoundingClientRect();
    return `${box.left + frame.clientLeft} ${box.top + frame.clientTop}`;
  },

  dropBanners() {
    noteChanges(observer.takeRecords());
    for (const [cover, style] of lifted) {
      if (style === null) cover.removeAttribute('style');
      else cover.setAttribute('style', style);
    }
    lifted.clear();
    observer.takeRecords();
  },

  // Some events, such as "scroll" and a dialog's "close", are served only with the next frame.
  nextFrame() {
    requestAnimationFrame(() => requestAnimationFrame(() => {}));
  },

  focus(element) {
    element.focus();
  },

  async selectAll(element) {
    element.focus();
    await settle(1000, false); // an input mask moves the caret a moment after the focus
    if (element.select) element.select();
    else element.ownerDocument.getSelection().selectAllChildren(element);
  },

  // Typing without a round trip for each key. A field that takes no notice is left at once.
  async write(field, text) {
    field.focus();
    field.select();
    for (const key of text) {
      const press = (type, code) =>
        field.dispatchEvent(new KeyboardEvent(type, { key, keyCode: code, charCode: type === 'keypress' ? code : 0, ...BUBBLING }));
      const code = key.toUpperCase().charCodeAt(0);
      if (press('keydown', code) && press('keypress', key.charCodeAt(0))) field.ownerDocument.execCommand('insertText', false, key);
      press('keyup', code);
    }
    if (!(await settle(1000, false)).stirred) field.blur();
  },

  blur(element) {
    element.blur();
  },

  choose(option) {
    const select = option.closest('select');
    if (select.multiple) for (const other of select.options) other.selected &&= !other.defaultSelected;
    option.selected = true;
    send(select, 'input', 'change');
  },

  // An option, or a radio button.
  unchoose(choice) {
    const select = choice.closest('select');
    choice[select ? 'selected' : 'checked'] = false;
    if (select) send(select, 'input', 'change');
  },

  setValue(field, value) {
    // Frameworks replace the element's own setter, and then take no notice of the change.
    Reflect.set(Object.getPrototypeOf(field), 'value', value, field);
    send(field, 'input', 'change');
  },

  // Bring the lowest row to the top of its box: as far as is possible without skipping one.
  scroll(first, refs) {
    const rows = refs.split(' ').map((ref) => elements.get(ref)).filter((row) => row?.isConnected);
    const box = (scrolledBox = scrollingBox(first));
    const boxTop = box === first.ownerDocument.scrollingElement ? 0 : box.getBoundingClientRect().top;
    const lowest = Math.max(...rows.map((row) => row.getBoundingClientRect().top)) - boxTop;
    const from = box.scrollTop;
    box.scrollTo({ top: from + (lowest > 1 ? lowest : box.clientHeight), behavior: 'instant' });
    if (box.scrollTop === from) return 'still';
    actions.nextFrame();
    return 'moved';
  },

  askAgain: (_, value) => replyAgain(...JSON.parse(value)),

  toFoot() {
    document.scrollingElement?.scrollTo({ top: document.scrollingElement.scrollHeight, behavior: 'instant' });
    actions.nextFrame();
  },

  sendInUtf8(element) {
    const form = element.closest('form');
    if (!form || form.acceptCharset) return;
    form.acceptCharset = 'utf-8';
    // For this once: a form that sends to a frame stays open for the next search.
    form.addEventListener('formdata', () => setTimeout(() => form.removeAttribute('accept-charset')), { once: true });
  },

  whyInvalid(element) {
    const form = element.form ?? element.closest('form');
    const field = form && !form.noValidate && [...form.elements].find((f) => f.willValidate && !f.validity.valid);
    return field ? `${field.labels?.[0]?.innerText.trim() || field.name}: ${field.validationMessage}` : '';
  },
};

function family(view = window) {
  const found = [];
  try {
    const own = instanceIn(view.document);
    if (own) found.push(own);
    for (let i = 0; i < view.length; i++) found.push(...family(view[i]));
  } catch {
    // A frame from another origin: Python asks it separately.
  }
  return found;
}

function familyState() {
  const total = {};
  for (const member of family()) {
    for (const [name, value] of Object.entries(member.state())) total[name] = (total[name] ?? 0) + +value;
  }
  return total;
}

// With `forChange`, a page that is quiet already is given the whole time to change.
async function settle(milliseconds, forChange) {
  const end = now() + milliseconds;
  const start = familyState();
  for (let before = start, calm = 0; ; ) {
    await nextTurn();
    const after = familyState();
    calm = !after.working && after.pulse === before.pulse ? calm + 1 : 0;
    const unchanged = forChange && after.additions === start.additions;
    if ((calm >= 2 && !unchanged) || now() > end) return after;
    if (after.working || (calm >= 2 && unchanged)) await somethingHappens();
    before = after;
  }
}

const stringify = JSON.stringify;

async function run(request) {
  const members = family();
  for (const member of members) member.learn(request.idleTimers, request.endless);
  const element = request.ref ? elements.get(request.ref) : null;
  if (request.ref && !element?.isConnected) return stringify({ gone: true });
  if (request.begin) for (const member of members) member.begin();
  const result = (await actions[request.action](element, request.value)) ?? '';
  const exchanges = () => family().flatMap((member) => [...member.exchanges()]);
  if (!request.settle) return stringify({ result, exchanges: exchanges() });
  const state = await settle(request.settle, request.forChange);
  if (state.working && !request.forChange) giveUpOnRequests();
  if (!request.report) return stringify({ result, exchanges: exchanges() });
  const heard = await Promise.all(family().map((member) => member.overheard()));
  return stringify({
    result,
    replies: heard.map((news) => news.replies).join(''),
    painted: heard.map((news) => news.painted).join(''),
    ...state,
    ...snapshot(request.asFrame),
    exchanges: exchanges(),
    document: DOCUMENT,
    url: location.href,
    encoding: document.characterSet,
    focused: document.activeElement ? refOf(document.activeElement) : '',
    idleTimers: [...idleTimers].join('\n'),
    endless: [...endless].join('\n'),
  });
}

Object.defineProperty(document, Symbol.for('autoscrape'), {
  value: {
    run,
    state,
    exchanges,
    begin,
    overheard,
    clickable,
    shadows,
    element: (ref) => elements.get(ref),
    learn(timerKeys, requestKeys) {
      for (const key of timerKeys.split('\n')) if (key) idleTimers.add(key);
      for (const key of requestKeys.split('\n')) if (key) endless.add(key);
    },
    followsScrolling: (box) =>
      watchesViewport ||
      (box ? [box] : [window, document, document.body]).some((t) => t?.onscroll || scrollWatched.has(t)),
  },
});
