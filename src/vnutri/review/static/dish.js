// One result: its totals, questions and rows. Each change is saved at once, and the server
// answers with the whole dish again.
import { $, api, button, capital, clock, complain, el, request } from "./common.js";
import { awaitAnalysis } from "./home.js";
import { currentTime, jump, openPlayer, showTimeline, stillUrl } from "./player.js";
import { showStudy } from "./study.js";
import { pickFood } from "./swap.js";

const MAIN = ["kcal", "protein_g", "fat_g", "carbs_g"];
let dishId, url, dish;
let queue = Promise.resolve();
// The times of the steps that were there when this tab opened the dish, or that it made.
let ownSteps;

export async function openDish(id) {
  [dishId, url] = [id, `/api/results/${encodeURIComponent(id)}`];
  const opened = await api("GET", url);
  if (id !== dishId) return;
  ownSteps = new Set(opened.steps.map((step) => step.at));
  $("rows").replaceChildren();
  $("questions").replaceChildren();
  openPlayer(url, opened);
  show(opened);
  if (!opened.has_footage && opened.files.length) findFootage(url);
}

// Searching for a video that has moved takes time, so the dish is shown first.
async function findFootage(address) {
  if (!(await api("POST", `${address}/find`)).has_footage || address !== url) return;
  await (queue = queue.then(refresh));
  openPlayer(url, dish);
  showTimeline(dish);
}

// Changes go one after another, so that a late answer never hides a newer one.
function send(path, body, field) {
  const address = url;
  queue = queue.then(async () => {
    try {
      const answer = await api("POST", address + path(), body);
      if (body) ownSteps.add(answer.step_at);
      complain("");
      field?.removeAttribute("aria-invalid");
      if (address === url) show(answer, field);
    } catch (error) {
      complain(error.message);
      field?.setAttribute("aria-invalid", "true");
      if (!field) await refresh().catch(() => {});
    }
  });
}

const change = (body, field) => send(() => "/changes", body, field);
const undo = () => send(() => {
  const last = dish.steps.at(-1);
  if (!last) throw new Error("There is nothing to undo.");
  if (!ownSteps.has(last.at) && !confirm(`The last change was made in another tab: "${last.says}". Take it back?`)) {
    throw new Error("The last change was made in another tab, so nothing was undone.");
  }
  return `/undo?step_at=${encodeURIComponent(last.at)}`;
});

async function refresh() {
  const address = url;
  const answer = location.hash && address && (await api("GET", address));
  if (answer && address === url) show(answer);
}

// After this tab has saved a step by another way.
function reload() {
  const done = queue.then(refresh).then(() => void ownSteps.add(dish.steps.at(-1)?.at));
  queue = done.catch(() => {});
  return done;
}

// A field that is being typed in keeps its text, unless that text has just been saved.
function fill(field, value, saved) {
  const isEdited = field === document.activeElement && field.value !== (field.dataset.shown ?? "");
  if (isEdited && field !== saved) return;
  const wasFocused = field === document.activeElement && field.value !== value;
  field.value = field.dataset.shown = value;
  field.removeAttribute("aria-invalid");
  if (wasFocused) field.select?.();
}

// A food that is confirmed may at once be asked about again, for its amount.
const keyOf = ({ id, yes_or_no }) => (yes_or_no ? `?${id}` : id);

// Lines are kept from one answer to the next, so that the focus and the pictures stay.
function showLines(list, items, make, update) {
  const old = new Map([...list.children].map((line) => [line.dataset.id, line]));
  const ids = new Set(items.map(keyOf));
  for (const [id, line] of old) if (!ids.has(id)) line.remove();
  items.forEach((item, place) => {
    const line = old.get(keyOf(item)) ?? make(item);
    line.dataset.id = keyOf(item);
    if (list.children[place] !== line) list.insertBefore(line, list.children[place] ?? null);
    update(line, item);
  });
}

function show(answer, saved) {
  dish = answer;
  document.title = `${capital(dish.title)} · vnutri`;
  fill($("title"), capital(dish.title), saved);
  for (const [name, value] of Object.entries(dish.settings)) fill($("settings")[name], String(value ?? ""), saved);
  if (saved === $("add").line) $("add").reset();
  $("undo").disabled = $("history").hidden = !dish.steps.length;
  $("again").hidden = !dish.has_footage;
  $("asking").hidden = !dish.questions.length;
  $("caution").textContent = dish.caution;
  $("warnings").replaceChildren(...[...dish.warnings, ...missing()].map((text) => el("p", { className: "warning" }, text)));
  $("steps").replaceChildren(...dish.steps.map((step) => el("li", { title: step.at }, step.says)));
  showPortions();
  const wasAsking = $("questions").contains(document.activeElement);
  const wasDoubt = document.activeElement.closest(".doubt");
  showLines($("questions"), dish.questions, questionLine, (line, { text }) => (line.firstChild.textContent = text));
  if (wasAsking && !$("questions").contains(document.activeElement)) $("questions").querySelector(wasDoubt ? ".doubt [aria-label]" : "input")?.focus();
  showLines($("rows"), dish.rows, rowLine, (line, row) => line.show(row, saved));
  showTimeline(dish);
  showStudy(dishId, dish, reload);
}

function missing() {
  const { eaten, eaten_unit, servings, cooked_weight_g } = dish.settings;
  if (eaten && eaten_unit === "servings" && !servings) return ["To work out the portion eaten, give the number of servings."];
  if (eaten && eaten_unit === "g" && !cooked_weight_g) return ["To work out the portion eaten, give the cooked weight."];
  return [];
}

function showPortions() {
  const isOpen = $("portions").querySelector("details")?.open;
  const tile = (figure, more) => el("div", { className: "card figure" },
    el("small", {}, figure.label + more), el("b", {}, `${figure.value} `, el("span", {}, figure.unit)), el("small", {}, figure.span));
  const tiles = dish.portions.flatMap(({ label, figures }) => [
    el("h2", {}, `${label}, with 80% range`),
    el("div", { className: "figures" }, MAIN.map((name) => tile(figures[name], name === "kcal" ? `, ${figures.kj.value} kJ` : ""))),
  ]);
  const others = Object.keys(dish.portions[0]?.figures ?? {}).filter((name) => ![...MAIN, "kj"].includes(name));
  const table = el("table", {},
    el("thead", {}, el("tr", {}, el("th", {}), dish.portions.map(({ label }) => el("th", {}, label)))),
    others.map((name) => el("tr", {}, el("th", {}, dish.portions[0].figures[name].label),
      dish.portions.map(({ figures }) => el("td", {}, `${figures[name].value} ${figures[name].unit}`)))));
  const more = el("details", { open: isOpen }, el("summary", { className: "soft" }, "More nutrients"), table);
  $("portions").replaceChildren(...tiles, ...(others.length ? [more] : []));
}

function questionLine({ id, yes_or_no }) {
  if (yes_or_no) return doubtLine(id);
  const isWeight = id === "cooked_weight_g";
  const field = el("input", { id: `answer-${id}`, required: true, maxLength: 300, placeholder: isWeight ? "1200 g" : "2 tbsp, 150 g, 0" });
  field.onfocus = () => isWeight || jumpTo(id);
  const onsubmit = (event) => {
    event.preventDefault();
    change(isWeight ? { settings: { [id]: field.value } } : { row: id, amount: field.value }, field);
  };
  return el("form", { onsubmit }, el("label", { htmlFor: field.id }), field, el("button", {}, "Save"));
}

function doubtLine(id) {
  const { name, time_s } = dish.rows.find((row) => row.id === id);
  const answer = (text, status) => button({ ariaLabel: `${text}: ${name}`, onclick: () => change({ row: id, status }) }, text);
  const question = button({ className: "name", onclick: () => jumpTo(id), disabled: time_s === null });
  return el("form", { className: "doubt" }, question, answer("Yes", "counted"), answer("No", "removed"));
}

function jumpTo(id) {
  const { time_s } = dish.rows.find((row) => row.id === id);
  if (time_s !== null) jump(time_s);
}

function rowLine({ id, time_s }) {
  const hasPicture = time_s !== null && !$("player").hidden;
  const picture = hasPicture ? el("img", { className: "thumb", loading: "lazy", src: stillUrl(time_s), alt: "" }) : el("span", { className: "thumb" });
  const name = button({ className: "name", onclick: () => jumpTo(id) });
  const [tag, origin, kcal, share, note] = ["span", "small", "div", "i", "small"].map((kind) => el(kind, {}));
  const field = el("input", { maxLength: 300, onchange: () => change({ row: id, amount: field.value }, field) });
  let current;
  const swap = button({ onclick: () => pickFood(current.name, (food) => change({ row: id, ...food })) }, "Swap");
  const discard = button({ onclick: () => change({ row: id, status: "discarded" }), title: "Used, but thrown away" }, "Discard");
  const toggle = button({ onclick: () => change({ row: id, status: current.is_counted ? "removed" : "counted" }) });
  const line = el("li", {},
    button({ className: "jump", tabIndex: -1, ariaHidden: "true", onclick: () => jumpTo(id) }, picture),
    el("div", {}, name, tag), field, el("div", { className: "links" }, swap, discard, toggle), origin,
    el("div", { className: "energy" }, kcal, el("div", { className: "bar" }, share)), note);
  note.className = "note";
  line.show = (row, saved) => {
    current = row;
    line.className = row.is_counted ? "" : "out";
    Object.assign(name, { textContent: row.name, title: row.description });
    tag.className = row.is_guess ? "tag guess" : "tag";
    tag.textContent = row.evidence + (row.time_s !== null && dish.duration_s ? ` · ${clock(row.time_s)}` : "");
    field.ariaLabel = `Amount of ${row.name}`;
    fill(field, row.amount, saved);
    [origin.textContent, kcal.textContent, note.textContent] = [row.origin, row.kcal, row.notes.join(" ")];
    share.style.width = `${100 * row.share}%`;
    [note.hidden, discard.hidden] = [!row.notes.length, !row.is_counted];
    toggle.textContent = row.is_counted ? "Remove" : "Count it";
    for (const action of [swap, discard, toggle]) action.ariaLabel = `${action.textContent}: ${row.name}`;
  };
  return line;
}

$("settings").onchange = ({ target }) => {
  // A portion and its unit mean nothing apart, so they go together.
  const names = target.name.startsWith("eaten") ? ["eaten", "eaten_unit"] : [target.name];
  const typed = names.map((name) => [name, $("settings")[name].value.trim() || null]);
  change({ settings: Object.fromEntries(typed) }, target);
};
$("title").onchange = ({ target }) => change({ settings: { title: target.value.trim() || null } }, target);
$("add").onsubmit = (event) => {
  event.preventDefault();
  change({ add: $("add").line.value }, $("add").line);
};
$("use-final").onclick = () => change({ settings: { final_time_s: currentTime() } });
$("undo").onclick = undo;
$("again").onclick = async () => {
  if (!confirm("Estimate this footage again? Your changes are kept, but the figures may differ.")) return;
  await awaitAnalysis((await api("POST", `${url}/again`)).analysis);
};
$("delete").onclick = async () => {
  if (!confirm("Delete this result, its corrections, its stills and any uploaded copy of the video?")) return;
  await request("DELETE", url);
  location.hash = "";
};
$("exports").onclick = async ({ target }) => {
  if (!target.dataset.export) return;
  $("exports").open = false;
  await queue;
  const response = await request("GET", `${url}/export/${target.dataset.export}`);
  const download = response.headers.get("Content-Disposition").split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input") && event.target.value !== (event.target.dataset.shown ?? "");
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && location.hash && !isTyping) {
    event.preventDefault();
    undo();
  }
});
// Another tab may have changed the dish in the meantime.
addEventListener("focus", () => (queue = queue.then(refresh).catch(() => {})));
