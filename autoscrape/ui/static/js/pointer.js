// Choosing a value on a saved page, by mouse or by keyboard.

import { announce } from "./dom.js";

const TYPING_PAUSE = 1000;

/** Calls `choose` with the element that the user clicks, or presses Enter on. */
export function pointAt(viewer, choose) {
  const area = viewer.element;
  let cursor;
  let typed = { text: "", at: 0 };

  function moveTo(element, byKey) {
    if (!element || !viewer.page) return;
    cursor = element;
    viewer.mark("cursor", [element]);
    if (!byKey) return;
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
    announce(element.textContent.trim().slice(0, 200));
  }

  function valueAt(event) {
    const element = viewer.at(event);
    const isValue = element?.textContent.trim() && !element.matches("html, body, table, tbody, tr, ul, ol");
    return isValue ? element : null;
  }

  function startingWith(letter, values, here) {
    typed = { text: (Date.now() - typed.at < TYPING_PAUSE ? typed.text : "") + letter.toLowerCase(), at: Date.now() };
    const from = Math.max(0, here + (typed.text.length === 1));
    const starts = (element) => element.textContent.trim().toLowerCase().startsWith(typed.text);
    return values.slice(from).find(starts) ?? values.find(starts);
  }

  area.role = "application";
  area.ariaLabel = "The saved page. Arrow keys move between its values, and Enter picks one.";
  area.onmousemove = (event) => moveTo(valueAt(event));
  area.onmouseleave = () => viewer.page && viewer.mark("cursor", []);
  area.onclick = (event) => event.detail < 2 && valueAt(event) && choose(valueAt(event));
  area.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !viewer.page) return;
    const values = viewer.values();
    const here = values.indexOf(cursor);
    const step = (move) => () => (here < 0 ? (viewer.start ?? values[0]) : move());
    const moves = {
      ArrowRight: step(() => values[here + 1]),
      ArrowLeft: step(() => values[here - 1]),
      ArrowDown: step(() => nearest(cursor, values, 1)),
      ArrowUp: step(() => nearest(cursor, values, -1)),
      Home: () => values[0],
      End: () => values.at(-1),
    };
    if (event.key === "Enter" && cursor?.ownerDocument === viewer.page) choose(cursor);
    else if (moves[event.key]) moveTo(firstValueIn(moves[event.key](), values), true);
    else if (event.key.length === 1) moveTo(startingWith(event.key, values, here), true);
    else return;
    event.preventDefault();
  };
}

function firstValueIn(element, values) {
  return values.find((value) => element?.contains(value));
}

/** The closest value below (1) or above (-1), keeping to the same column if it can. */
function nearest(from, values, direction) {
  const start = from.getBoundingClientRect();
  let best = { distance: Infinity };
  for (const element of values) {
    const box = element.getBoundingClientRect();
    const gap = direction > 0 ? box.top - start.bottom : start.top - box.bottom;
    const distance = gap + Math.abs(box.left - start.left) / 4;
    if (gap > -2 && distance < best.distance) best = { element, distance };
  }
  return best.element;
}
