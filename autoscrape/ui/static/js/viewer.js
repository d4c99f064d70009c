// A saved page in a sandbox.
//
// Safari runs no listener at all inside a frame that may not run scripts. So the frame is laid
// out at its full size, takes no events, and the element around it does the scrolling.

import { address } from "./api.js";
import { h } from "./dom.js";

const MARKS = `
  [as-record] { background-color: #2b4fd014 !important; }
  [as-cell] { background-color: #2b4fd01f !important; box-shadow: inset 0 0 0 1px #2b4fd066 !important; }
  [as-missed] { background-color: #ffe3a3 !important; outline: 2px dashed #b36b00 !important; outline-offset: -2px; }
  [as-source] { background-color: #2b4fd026 !important; }
  [as-cursor], [as-source] { outline: 2px solid #2b4fd0 !important; outline-offset: -2px; }`;

const DESKTOP = 1080; // pixels; narrower than this, sites switch to their layout for phones
const SMALLEST = 0.6; // at a lower scale, no finger can hit a value

export class Viewer {
  #sheet = h(".sheet");
  element = h(".viewer", { tabIndex: 0, role: "group", "aria-label": "The saved page" }, this.#sheet);
  #scale = 1;
  #frame;
  #file;
  #loaded;

  constructor() {
    this.element.addEventListener("wheel", (event) => this.#scrollWithin(event), { passive: false });
    new ResizeObserver(() => this.#fit()).observe(this.element);
  }

  get page() {
    return this.#frame?.contentDocument;
  }

  /** The last page stays until the next is ready. `start` numbers an element to scroll to. */
  show(file, start) {
    if (file === this.#file) return this.#loaded;
    this.#file = file;
    const src = address("page", { file });
    const frame = h("iframe", { sandbox: "allow-same-origin", src, title: "Saved page", tabIndex: -1, hidden: true });
    this.#sheet.append(frame);
    this.#loaded = new Promise((resolve) => {
      frame.onload = () => {
        if (file !== this.#file) frame.remove();
        else this.#adopt(frame, start);
        resolve();
      };
    });
    return this.#loaded;
  }

  /** Only these elements, or element numbers, have the mark from now on. */
  mark(name, elements) {
    for (const element of this.page.querySelectorAll(`[as-${name}]`)) element.removeAttribute(`as-${name}`);
    for (const each of elements) (this.numbered.get(each) ?? each)?.setAttribute?.(`as-${name}`, "");
  }

  at({ clientX, clientY }) {
    const box = this.#frame?.getBoundingClientRect();
    return box && this.page.elementFromPoint((clientX - box.left) / this.#scale, (clientY - box.top) / this.#scale);
  }

  /** Each visible element that has words of its own. */
  values() {
    const hasWords = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
    const shown = (element) => element.getClientRects().length;
    return [...this.numbered.values()].filter((element) => [...element.childNodes].some(hasWords) && shown(element));
  }

  #adopt(frame, start) {
    this.#frame?.remove();
    this.#frame = frame;
    frame.hidden = false;
    this.page.head.append(Object.assign(this.page.createElement("style"), { textContent: MARKS }));
    const elements = this.page.querySelectorAll("[as-number]");
    this.numbered = new Map([...elements].map((element) => [numberOf(element), element]));
    this.#fit();
    this.start = this.numbered.get(start);
    if (this.start) this.element.scrollTop = this.start.getBoundingClientRect().top * this.#scale - 110;
  }

  #fit() {
    const root = this.page?.scrollingElement;
    if (!root) return;
    const { scrollTop, scrollLeft, clientWidth, clientHeight } = this.element;
    const scale = (this.#scale = Math.min(1, Math.max(SMALLEST, clientWidth / DESKTOP)));
    const resize = (width, height) => {
      Object.assign(this.#frame.style, { width: `${width}px`, height: `${height}px`, scale });
      Object.assign(this.#sheet.style, { width: `${Math.floor(width * scale)}px`, height: `${Math.floor(height * scale)}px` });
    };
    this.page.documentElement.style.scrollbarWidth = "none";
    resize(Math.max(DESKTOP, clientWidth / scale), clientHeight / scale);
    resize(root.scrollWidth, root.scrollHeight);
    this.element.scrollTo(scrollLeft, scrollTop);
  }

  #scrollWithin(event) {
    for (let box = this.at(event); box; box = box.parentElement) {
      if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
      const before = box.scrollTop + box.scrollLeft;
      box.scrollBy({ left: event.deltaX, top: event.deltaY, behavior: "instant" });
      if (box.scrollTop + box.scrollLeft !== before) return event.preventDefault();
    }
  }
}

export function numberOf(element) {
  return Number(element.closest("[as-number]").getAttribute("as-number"));
}
