// What both views need. Text from the server only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

export function button(properties, ...children) {
  return el("button", { type: "button", ...properties }, ...children);
}

export function complain(message) {
  $("message").textContent = message;
}

// What was done with the user's files or changes. It stays until it is dismissed.
export function inform(notes) {
  for (const note of notes) {
    const line = el("p", { className: "warning" }, note, button({ onclick: () => line.remove() }, "Dismiss"));
    $("notes").append(line);
  }
}

export async function request(method, url, body) {
  const json = body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(url, { method, ...json }).catch(() => {
    throw new Error("vnutri is not answering. Start `vnutri review` again; what you saved is safe.");
  });
  if (!response.ok) {
    const reply = await response.json().catch(() => ({ error: response.statusText }));
    throw new Error(reply.error);
  }
  return response;
}

export const api = async (method, url, body) => (await request(method, url, body)).json();

export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}

// Lines are kept from one answer to the next, so that the focus and the pictures stay.
export function showLines(list, items, keyOf, make) {
  const old = new Map([...list.children].map((line) => [line.dataset.id, line]));
  const keys = new Set(items.map(keyOf));
  for (const [key, line] of old) if (!keys.has(key)) line.remove();
  const focused = document.activeElement;
  items.forEach((item, place) => {
    const line = old.get(keyOf(item)) ?? make(item);
    line.dataset.id = keyOf(item);
    if (list.children[place] !== line) list.insertBefore(line, list.children[place] ?? null);
    line.show(item);
  });
  if (list.contains(focused)) focused.focus({ preventScroll: true }); // A line that moves loses it.
}

// Arrow keys go through the buttons of a menu or a strip.
export function withArrows(list, back, forth) {
  list.addEventListener("keydown", (event) => {
    const stops = [...list.querySelectorAll("summary, input, button")];
    const by = { [back]: -1, [forth]: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + by]?.focus();
  });
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
