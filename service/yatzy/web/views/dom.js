// Building elements. Strings only ever become text nodes or attribute values, so no name can be markup.

export const $ = (id) => document.getElementById(id);

/** Children may be nested lists, and `false` or `null` for nothing. */
const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null)
      element.setAttribute(name, name === "class" ? classes(value) : value);
  }
  element.append(...present(children));
  return element;
}

const classes = (names) => [names].flat().filter(Boolean).join(" ");

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Words for screen readers alone. */
export const spoken = (...words) => html("span", { class: "spoken" }, words);

/** A row of labelled figures, each `[kind, label, value]`. */
export function figures(id, items) {
  const figure = ([kind, label, value]) =>
    html("div", { class: kind }, html("dt", {}, label), html("dd", {}, value));
  return html("dl", { id, class: "figures" }, items.filter(Boolean).map(figure));
}

const drawn = new WeakMap();

/** Replace an element's content if it differs, so that live regions, focus and animations are left in peace. */
export function fill(element, ...children) {
  const next = html("div", {}, children);
  if (drawn.get(element) === next.innerHTML) return;
  drawn.set(element, next.innerHTML);
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...next.childNodes);
  if (focused && focused !== element) ($(focused.id) ?? $("roll")).focus({ preventScroll: true });
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. The flow ignores what is not allowed. */
export const enable = (button, enabled) => button.setAttribute("aria-disabled", !enabled);

/** An option of a `<select>`. */
export const option = (value, label) => html("option", { value }, label);
