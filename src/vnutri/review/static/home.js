// Dropping in videos, and watching their progress.
import { $, api, button, clock, complain, el, inform } from "./common.js";
import { showListing } from "./listing.js";

const cards = new Map();
// The estimates that have a card. The other cards are uploads.
const watched = new Set();
let awaited = null;
let timer = null;

export async function openHome() {
  document.title = "vnutri";
  await showListing();
  watch();
}

function card(id, name, cancel) {
  if (!cards.has(id)) {
    const parts = { says: el("small", {}), bar: el("progress", {}), stop: button({ onclick: cancel }, "Cancel") };
    const line = el("li", { className: "card" }, el("div", {}, el("div", {}, name), parts.says), parts.stop, parts.bar);
    $("analyses").append(line);
    cards.set(id, { line, ...parts });
  }
  return cards.get(id);
}

function dropCard(id) {
  cards.get(id)?.line.remove();
  cards.delete(id);
  watched.delete(id);
}

function forget(id) {
  dropCard(id);
  return api("DELETE", `/api/analyses/${id}`);
}

async function watch() {
  clearTimeout(timer);
  let analyses;
  try {
    analyses = await api("GET", "/api/analyses");
  } catch (error) {
    for (const id of watched) showCard({ id, state: "failed", message: error.message, share: null });
    return watchAgain(watched.size > 0, 2000);
  }
  const done = analyses.filter(({ state }) => state === "done");
  const open = analyses.filter(({ state }) => state !== "done");
  // Another tab may have cancelled one, or have been the first to hear that it was done.
  const gone = [...watched].filter((id) => !open.some((analysis) => analysis.id === id));
  gone.forEach(dropCard);
  open.forEach(showCard);
  watchAgain(open.some(({ state }) => state !== "failed"), 400);
  for (const { id, notes } of done) {
    inform(notes);
    await forget(id);
  }
  if (location.hash) return;
  const wanted = done.find(({ id }) => id === awaited || analyses.length === 1);
  if (wanted) location.hash = wanted.result_id;
  else if (done.length || gone.length) await showListing();
}

function watchAgain(isNeeded, after_ms) {
  clearTimeout(timer);
  if (isNeeded) timer = setTimeout(watch, after_ms);
}

function showCard({ id, name, state, message, share, left_s }) {
  const { says, bar, stop } = card(id, name, () => forget(id));
  watched.add(id);
  says.textContent = message + (state === "running" && left_s ? `, about ${clock(left_s)} left` : "");
  says.className = state === "failed" ? "warning" : "";
  stop.textContent = state === "failed" ? "Dismiss" : "Cancel";
  bar.hidden = state === "failed";
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
}

// XMLHttpRequest, because fetch does not report the progress of an upload.
function send(id, file, words) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    const { says, bar } = card(id, file.name, () => sending.abort());
    says.textContent = words;
    sending.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    sending.onload = () => (sending.status === 200 ? resolve() : reject(new Error(sending.response?.error ?? `${file.name} could not be copied.`)));
    sending.onerror = () => reject(new Error(`${file.name} could not be copied.`));
    sending.onabort = () => reject(null);
    sending.responseType = "json";
    sending.open("PUT", `/api/uploads/${id}?name=${encodeURIComponent(file.name)}`);
    sending.send(file);
  }).finally(() => dropCard(id));
}

async function upload(files) {
  if (!files.length) return;
  complain("");
  const id = crypto.randomUUID().replaceAll("-", "");
  const address = `/api/uploads/${id}`;
  $("notes").replaceChildren();
  const refused = [];
  let isCancelled = false;
  for (const [i, file] of files.entries()) {
    const words = files.length > 1 ? `Copying ${i + 1} of ${files.length}` : "Copying";
    await send(id, file, words).catch((error) => (error ? refused.push(error.message) : (isCancelled = true)));
    if (isCancelled) return api("DELETE", address);
  }
  if (refused.length === files.length) {
    await api("DELETE", address);
    throw new Error(refused.join(" "));
  }
  inform(together(refused.map((cause) => `Left out: ${cause}`)));
  const { analysis, results, notes } = await api("POST", address);
  inform(together(notes));
  if (results.length === 1 && !analysis) location.hash = results[0];
  else await awaitAnalysis(analysis);
}

// Many notes become one, so that they can be dismissed together.
const together = (notes) => (notes.length > 4 ? [notes.join(" ")] : notes);

export async function awaitAnalysis(id) {
  awaited = id;
  if (location.hash) location.hash = "";
  else await openHome();
}

const take = (files) => upload([...files]).catch((error) => complain(error.message));

$("files").onchange = ({ target }) => {
  take(target.files);
  target.value = "";
};
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    $("drop").classList.toggle("over", name === "dragover");
    if (name === "drop") take(event.dataTransfer.files);
  });
}
