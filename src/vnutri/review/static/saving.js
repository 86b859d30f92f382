// Sending changes. Each is saved at once, and the server answers with the whole dish again.
import { api, complain } from "./common.js";

// The dish on the page. `show` is given each answer about it.
export const current = { id: null, url: null, dish: null, show: null };
let queue = Promise.resolve();
// The times of the steps that were there when this tab opened their dish, or that it made.
const ownSteps = new Set();
const underWay = new Set();

// Requests go one after another, so that a late answer never hides a newer one.
export function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

export function adopt(steps) {
  for (const step of steps) ownSteps.add(step.at);
}

export const refresh = () => inTurn(async () => {
  const { url } = current;
  const answer = location.hash && url && (await api("GET", url));
  if (answer && url === current.url) current.show(answer);
});

// Resolves to whether it was saved. `saved` runs before the answer is shown.
function send(path, body, saved) {
  const { url } = current;
  return inTurn(async () => {
    const answer = await api("POST", url + path(), body);
    ownSteps.add(answer.step_at);
    complain("");
    saved?.();
    if (url === current.url) current.show(answer);
    return true;
  }).catch((error) => {
    complain(body ? `Not saved. ${error.message}` : error.message);
    if (!saved) refresh().catch(() => {});
    return false;
  });
}

// The same change is not sent again while it is on its way.
export async function change(body, saved) {
  const key = current.url + JSON.stringify(body);
  if (underWay.has(key)) return null;
  underWay.add(key);
  return send(() => "/changes", body, saved).finally(() => underWay.delete(key));
}

export const redo = () => send(() => "/redo");
export const undo = () => send(() => {
  const last = current.dish.steps.at(-1);
  if (!last) throw new Error("There is nothing to undo.");
  if (!ownSteps.has(last.at) && !confirm(`The last change was made in another tab: "${last.says}". Take it back?`)) {
    throw new Error("The last change was made in another tab, so nothing was undone.");
  }
  return `/undo?step_at=${encodeURIComponent(last.at)}`;
});

// The second click of a double click would land on whatever the first has put under the pointer.
export const once = (action) => (event) => event.detail > 1 || action();
