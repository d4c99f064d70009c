// Building elements. Strings always become text, so nothing from a site can become markup.

/** h("button.primary", { onclick }, "Go") */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  element.append(...present(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

/** Replace an element's children. The focus stays on whatever has the same id. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus();
  return element;
}

const drawn = new WeakMap();

/** Redraw only when `data` has changed, so that polling never takes a button from under a click. */
export function redraw(element, data, children) {
  const version = JSON.stringify(data);
  if (drawn.get(element) !== version) fill(element, children());
  drawn.set(element, version);
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function afterTyping(action, pause = 250) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, pause);
  };
}

function present(children) {
  return children.flat(Infinity).filter((child) => child);
}
