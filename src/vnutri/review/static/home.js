// Dropping in videos, and watching their progress.
import { $, api, button, clock, complain, el, inform } from "./common.js";
import { showListing } from "./listing.js";

const cards = new Map();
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
}

async function forget(id) {
  await api("DELETE", `/api/analyses/${id}`);
  dropCard(id);
}

async function watch() {
  clearTimeout(timer);
  const analyses = await api("GET", "/api/analyses");
  for (const { id, name, state, message, share, left_s, result_id, notes } of analyses) {
    if (state === "done") {
      await forget(id);
      inform(notes);
      if (location.hash) continue;
      if (awaited === id || analyses.length === 1) location.hash = result_id;
      else return openHome();
      continue;
    }
    const { says, bar, stop } = card(id, name, () => forget(id));
    says.textContent = message + (state === "running" && left_s ? `, about ${clock(left_s)} left` : "");
    says.className = state === "failed" ? "warning" : "";
    stop.textContent = state === "failed" ? "Dismiss" : "Cancel";
    bar.hidden = state === "failed";
    if (share === null) bar.removeAttribute("value");
    else bar.value = share;
  }
  if (analyses.some(({ state }) => state === "running" || state === "waiting")) timer = setTimeout(watch, 400);
}

// XMLHttpRequest, because fetch does not report the progress of an upload.
function send(id, file, words) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    const { says, bar } = card(id, file.name, () => sending.abort());
    says.textContent = words;
    sending.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    sending.onload = () => (sending.status === 200 ? resolve() : reject(new Error(sending.response.error)));
    sending.onerror = () => reject(new Error(`${file.name} could not be copied.`));
    sending.onabort = () => reject(new Error(""));
    sending.responseType = "json";
    sending.open("PUT", `/api/uploads/${id}?name=${encodeURIComponent(file.name)}`);
    sending.send(file);
  }).finally(() => dropCard(id));
}

async function upload(files) {
  if (!files.length) return;
  complain("");
  const id = crypto.randomUUID().replaceAll("-", "");
  $("notes").replaceChildren();
  try {
    for (const [i, file] of files.entries()) {
      await send(id, file, files.length > 1 ? `Copying ${i + 1} of ${files.length}` : "Copying");
    }
  } catch (error) {
    await api("DELETE", `/api/uploads/${id}`);
    throw error;
  }
  const { analysis, results, notes } = await api("POST", `/api/uploads/${id}`);
  inform(notes);
  if (results.length === 1 && !analysis) location.hash = results[0];
  else await awaitAnalysis(analysis);
}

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
