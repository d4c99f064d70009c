// The rendered DOM as one string. Our marks stand between NUL characters, so that Python can take
// the same string with them (to read) and without them (to save).

const DOCUMENT = Math.random().toString(36).slice(2, 7);
const VOID = new Set(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'.split(' '),
);
const RAW = new Set('script style noscript xmp noembed noframes plaintext'.split(' '));
const FIELDS = new Set(['input', 'select', 'textarea']);
const NATIVE = new Set(['a', 'button', 'label', 'option', 'html', 'body', 'form', ...FIELDS]);
const ADDRESSES = new Set(['href', 'src', 'action']);
const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\xa0': '&nbsp;', '\0': '' };
const DEEPEST = 1100; // past Python's limit, which then refuses the page

const numbers = new WeakMap();
const elements = new Map();
let lastNumber = 0;

const escapeText = (text) => text.replace(/[&<>\xa0\0]/g, (found) => ESCAPES[found]);
const escapeValue = (text) => text.replace(/[&<>"\xa0\0]/g, (found) => ESCAPES[found]);

function refOf(element) {
  let ref = numbers.get(element);
  if (!ref) numbers.set(element, (ref = `${DOCUMENT}.${++lastNumber}`));
  return ref;
}

function instanceIn(doc) {
  return doc?.[Symbol.for('autoscrape')];
}

// The usual ways to keep a text for screen readers alone.
function isOutOfSight(style) {
  const clipped = /^rect\([01]px,? [01]px/.test(style.clip) || style.clipPath === 'inset(50%)';
  return clipped || /^-\d{3}/.test(style.left) || /^-\d{3}/.test(style.top);
}

// Each reading of a style is worked out anew, and is most of a snapshot's time.
function marksOf(element, tag, style, points, page) {
  let marks = '';
  const { position } = style;
  if (position === 'absolute' || position === 'fixed') marks += ' as-float';
  if (position === 'absolute' && isOutOfSight(style)) marks += ' as-offscreen';
  if (!NATIVE.has(tag)) {
    // A listener on a large container serves its children, and is no control itself.
    const listens =
      (page.clickable.has(element) || element.onclick) &&
      element.textContent.length < 80 &&
      !element.querySelector('a,button,input,select');
    if (points || listens) marks += ' as-click';
  } else if (tag === 'a' && !element.hasAttribute('href')) {
    marks += ' as-click';
  }
  if (tag === 'html' ? page.followsScrolling() : page.followsScrolling(element) && /auto|scroll/.test(style.overflowY)) {
    if (tag === 'html' || element.scrollHeight > element.clientHeight + 1) marks += ' as-scroll';
  }
  return marks;
}

// What would stay unseen if the panel around it were opened. Styles are slow to work out there,
// so those of one element stand for all with its classes.
const PARTS = new Set(['span', 'small', 'sup', 'i', 'b', 'em', 'strong', 'td', 'th']);
function marksInClosedPanel(element, view, looks) {
  if (element.hidden || element.style?.display === 'none') return ' as-hidden';
  if (!element.className) return '';
  const look = `${element.parentNode?.className} > ${element.localName}.${element.className}`;
  if (!looks.has(look)) {
    const style = view.getComputedStyle(element);
    const away = style.position === 'absolute' && isOutOfSight(style);
    looks.set(look, style.display === 'none' ? ' as-hidden' : away ? ' as-offscreen' : '');
  }
  return looks.get(look);
}

function fieldMarks(field, tag, shown) {
  let marks = field.form?.nodeType ? ` as-form="${refOf(field.form)}"` : '';
  if (tag === 'button') return marks;
  const secret = field.type === 'password';
  marks += ` as-value="${escapeValue(secret ? '*'.repeat(field.value.length) : field.value)}"`;
  if (field.type === 'checkbox' || field.type === 'radio') marks += ` as-checked="${+field.checked}"`;
  if (!shown) return marks;
  const box = field.getBoundingClientRect();
  const view = field.ownerDocument.defaultView;
  const [left, top] = [box.left + view.scrollX, box.top + view.scrollY];
  const speck = box.width <= 2 || box.height <= 2 || left + box.width < -500 || top < -2000;
  // An image button has no size while images are off.
  return speck && field.type !== 'image' ? `${marks} as-hidden` : marks;
}

function attributesOf(element, inFrame) {
  let html = '';
  if (!element.hasAttributes()) return html;
  // A form's field called "attributes" would take the place of that property.
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name) ?? '';
    if (name.startsWith('as-') || (name === 'value' && element.type === 'password')) continue;
    if (name === 'srcdoc') continue;
    const relative = inFrame && ADDRESSES.has(name) && value && !/^(#|javascript:)/i.test(value);
    const written = relative && URL.canParse(value, element.baseURI) ? new URL(value, element.baseURI).href : value;
    html += ` ${name}="${escapeValue(written)}"`;
  }
  return html;
}

// Rules that a script inserted are in the sheet, not in the element's text.
function rawText(element) {
  const rules = element.textContent ? [] : [...(element.sheet?.cssRules ?? [])];
  const text = element.textContent || rules.map((rule) => rule.cssText).join('\n');
  // The element's own tags, written in its text, would move the place where it ends.
  return text.replace(/\0/g, '').replace(new RegExp(`<(?=/?${element.localName})`, 'gi'), '<\\');
}

function childrenOf(element, page) {
  const assigned = element.localName === 'slot' && element.assignedNodes?.();
  if (assigned && assigned.length) return assigned;
  if (element.localName === 'template' && element.content) return element.content.childNodes;
  const holder = element.shadowRoot ?? page.shadows.get(element) ?? element;
  // A list of child nodes is slow to make, and most cells have one text.
  const first = holder.firstChild;
  return first?.nodeType === Node.TEXT_NODE && !first.nextSibling ? [first] : holder.childNodes;
}

function snapshot(asFrame) {
  const foreignFrames = [];
  const looks = new Map();
  let html = '';
  elements.clear();

  function writeDocument(doc, context) {
    const page = instanceIn(doc) ?? instanceIn(document);
    const inner = { ...context, page, view: doc.defaultView };
    if (!context.inFrame) return write(doc.documentElement, inner);
    if (doc.body) write(doc.body, inner);
  }

  function write(node, context) {
    const type = node.nodeType;
    if (type === Node.TEXT_NODE) html += escapeText(node.data);
    if (type === Node.COMMENT_NODE) html += `<!--${node.data.replace(/\0|--!?>/g, '')}-->`;
    if (type !== Node.ELEMENT_NODE || context.depth > DEEPEST) return;
    const name = node.localName;
    const isFrame = name === 'iframe' || name === 'frame';
    // Markup inside these would be read back as text, or dropped.
    const plain = isFrame || (context.inFrame && name === 'body') || name === 'frameset';
    const tag = !plain ? name : node === document.body && !asFrame ? 'body' : 'div';
    const ref = refOf(node);
    elements.set(ref, node);
    let marks = ` as-ref="${ref}"`;
    let { shown, cursor } = context;
    if (name === 'option') {
      marks += ` as-checked="${+node.selected}"`;
    } else if (name === 'noscript') {
      marks += ' as-hidden'; // Chromium does not draw it, though its style says "inline"
    } else if (shown && name !== 'area') {
      const style = context.view.getComputedStyle(node);
      shown = style.display !== 'none' && style.visibility === 'visible';
      const reappears = !shown && style.display !== 'none' && hasVisiblePart(node, context.view);
      shown ||= reappears;
      cursor = shown && style.cursor;
      const points = cursor === 'pointer' && context.cursor !== 'pointer';
      marks += shown ? marksOf(node, name, style, points, context.page) : ' as-hidden';
    } else if (!shown && PARTS.has(name)) {
      marks += marksInClosedPanel(node, context.view, looks);
    }
    if (FIELDS.has(name) || name === 'button') marks += fieldMarks(node, name, shown);
    html += `<${tag}\0${marks}\0${attributesOf(node, context.inFrame)}>`;
    if (VOID.has(tag)) return;
    const inner = { ...context, shown, cursor, depth: context.depth + 1 };
    if (isFrame && node.contentDocument) {
      writeDocument(node.contentDocument, { ...inner, inFrame: true });
    } else if (isFrame && shown) {
      foreignFrames.push(ref);
      html += `\0 as-frame="${ref}"\0`;
    } else if (RAW.has(name)) {
      html += rawText(node);
    } else if (!isFrame) {
      for (const child of childrenOf(node, context.page)) write(child, inner);
    }
    html += `</${tag}>`;
  }

  if (document.doctype && !asFrame) html += `<!DOCTYPE ${document.doctype.name}>`;
  if (document.documentElement) writeDocument(document, { shown: true, depth: 0, inFrame: asFrame });
  return { html, frames: foreignFrames.join(' ') };
}

function hasVisiblePart(element, view) {
  const parts = element.querySelectorAll('*');
  return [...parts].some((part) => view.getComputedStyle(part).visibility === 'visible');
}
