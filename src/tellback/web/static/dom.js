// Building elements. Strings always become text nodes, so nothing that people wrote can act as markup.

export const $ = (selector) => document.querySelector(selector);

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (key.includes("-") || key === "list") element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** As `fill`, but children that are there already stay put, and so need no new layout. */
export function patch(element, children) {
  const wanted = new Set(children.filter(Boolean));
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else element.insertBefore(child, next);
  }
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const isTyping = (event) => event.target.matches("input:not([type=checkbox]), textarea, select");

let toastTimer;

export function toast(message, action) {
  const clear = () => fill($("#toast"));
  const button = action && h("button", { onclick: () => (clear(), action.run()) }, action.label);
  fill($("#toast"), h("span", {}, message), button);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clear, 7000);
}
