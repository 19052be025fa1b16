// What every panel needs. Names from a game only ever become textContent, never markup.

export const find = (selector) => document.querySelector(selector);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves unchanged text alone, so that it can be selected while the page is live. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Gives `parent` a child for each item. Children are kept, and with them the keyboard's focus. */
export function fill(parent, items, create, update) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append(create());
  items.forEach((item, index) => {
    parent.children[index].item = item;
    update(parent.children[index], item);
  });
}

/** The same, for rows that must each stay with one item as others come and go, even in mid-drag. */
export function fillByKey(parent, items, keyOf, create, update) {
  const keys = new Set(items.map(keyOf));
  for (const child of [...parent.children]) if (!keys.has(keyOf(child.item))) child.remove();
  items.forEach((item, index) => {
    const child = parent.children[index];
    if (child && keyOf(child.item) !== keyOf(item)) child.before(Object.assign(create(), { item }));
  });
  fill(parent, items, create, update);
}

const colours = getComputedStyle(document.documentElement);
export const colour = (name) => colours.getPropertyValue(`--${name}`);

export const clamp = (x, lowest, highest) => Math.min(Math.max(x, lowest), highest);
export const decibels = (gain) => 20 * Math.log10(gain);

/** Returns how far up a meter a level is, from 0 at -60 dB to 1 at full scale. */
export const onMeter = (db) => clamp(1 + (db ?? -Infinity) / 60, 0, 1);

export function setShare(element, share) {
  element.style.setProperty("--share", `${(100 * share).toFixed(1)}%`);
}

export function figure(value, digits, unit = "") {
  if (!Number.isFinite(value)) return "–";
  const text = (Number(value.toFixed(digits)) || 0).toFixed(digits).replace("-", "−");
  return unit ? `${text} ${unit}` : text;
}

export const titleOf = ({ name, entity }) => (entity === null ? name : `${name}, entity ${entity}`);

/** Clears a canvas at the screen's own resolution, and returns a context in CSS pixels. */
export function startDrawing(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return { pen, width, height };
}
