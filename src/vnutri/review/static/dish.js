// One result: opening it, showing each answer about it, and the controls that act on all of it.
import { $, api, capital, el, request } from "./common.js";
import "./exports.js";
import { fill, isEdited, restore, saveField, saveForm } from "./fields.js";
import { awaitAnalysis } from "./home.js";
import { currentTime, openPlayer, showTimeline } from "./player.js";
import { showQuestions } from "./questions.js";
import { showRows } from "./rows.js";
import { adopt, change, current, once, redo, refresh, undo } from "./saving.js";
import { showStudy } from "./study.js";
import { showLast, showTotals } from "./totals.js";

const settings = $("settings");

export async function openDish(id) {
  if (document.activeElement.matches("input")) document.activeElement.blur(); // Saves what was typed.
  const url = `/api/results/${encodeURIComponent(id)}`;
  const dish = await api("GET", url);
  if (id !== location.hash.slice(1)) return;
  Object.assign(current, { id, url, dish: null });
  adopt(dish.steps);
  $("rows").replaceChildren();
  $("questions").replaceChildren();
  [$("title"), $("add").line, ...settings].forEach(restore);
  openPlayer(url, dish);
  show(dish);
  if (!dish.has_footage && dish.files.length) findFootage(url);
}

// Searching for a video that has moved takes time, so the dish is shown first.
async function findFootage(url) {
  if (!(await api("POST", `${url}/find`)).has_footage) return;
  await refresh();
  if (url !== current.url) return;
  openPlayer(url, current.dish);
  show(current.dish);
}

// After this tab has saved a step by another way.
async function reload() {
  await refresh();
  adopt(current.dish.steps.slice(-1));
}

function show(dish) {
  if (dish.last || !current.dish || dish.steps.at(-1)?.at !== current.dish.steps.at(-1)?.at) showLast(dish.last);
  current.dish = dish;
  document.title = `${capital(dish.title)} · vnutri`;
  fill($("title"), capital(dish.title));
  for (const [name, value] of Object.entries(dish.settings)) fill(settings[name], String(value ?? ""));
  showCooking(dish.cooking);
  $("again").hidden = !dish.has_footage;
  $("caution").textContent = dish.caution;
  $("warnings").replaceChildren(...[...dish.warnings, ...missing(dish)].map((text) => el("p", { className: "warning" }, text)));
  showSteps(dish);
  showTotals(dish);
  showQuestions(dish.questions);
  showRows(dish.rows);
  showTimeline(dish);
  showStudy(current.id, dish, reload);
}

function showCooking({ chosen, choices }) {
  if (!$("cooking").length) $("cooking").append(...["", ...choices].map((value) => el("option", { value }, value || "as found")));
  fill($("cooking"), chosen);
}

function showSteps({ steps, redo }) {
  const focused = document.activeElement;
  $("undo").disabled = $("history").hidden = !steps.length;
  $("undo").title = steps.length ? `Undo “${steps.at(-1).says}”` : "";
  Object.assign($("redo"), { disabled: !redo, title: redo ? `Redo “${redo}”` : "" });
  if ($("tally").contains(focused) && focused.disabled) $("tally").querySelector("button:enabled")?.focus();
  $("steps").replaceChildren(...steps.map((step) => el("li", { title: new Date(step.at).toLocaleString() }, step.says)));
}

function missing({ settings: { eaten, eaten_unit, servings, cooked_weight_g } }) {
  if (eaten && eaten_unit === "servings" && !servings) return ["To work out the portion eaten, give the number of servings."];
  if (eaten && eaten_unit === "g" && !cooked_weight_g) return ["To work out the portion eaten, give the cooked weight."];
  return [];
}

current.show = show;
for (const field of settings) {
  // A portion and its unit mean nothing apart, so they go together.
  const names = field.name.startsWith("eaten") ? ["eaten", "eaten_unit"] : [field.name];
  saveField(field, () => ({ settings: Object.fromEntries(names.map((name) => [name, settings[name].value.trim() || null])) }));
}
saveField($("title"), (title) => ({ settings: { title: title || null } }));
saveField($("cooking"), (cooking) => ({ settings: { cooking: cooking || null } }));
saveForm($("add"), $("add").line, (add) => ({ add }));
// The field is empty by then, and the browser would ask for it to be filled in.
$("add").querySelector("button").onclick = (event) => event.detail < 2;
$("use-final").onclick = once(() => change({ settings: { final_time_s: currentTime() } }));
$("undo").onclick = undo;
$("redo").onclick = redo;
$("again").onclick = async () => {
  if (!confirm("Estimate this footage again? Your changes are kept, but the figures may differ.")) return;
  await awaitAnalysis((await api("POST", `${current.url}/again`)).analysis);
};
$("delete").onclick = async () => {
  if (!confirm("Delete this result, its corrections, its stills and any uploaded copy of the video?")) return;
  await request("DELETE", current.url);
  location.hash = "";
};
addEventListener("keydown", (event) => {
  const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key?.toLowerCase()];
  const isTyping = event.target.matches("input") && isEdited(event.target);
  if ((event.ctrlKey || event.metaKey) && action && location.hash && !isTyping) {
    event.preventDefault();
    action();
  }
});
// Another tab may have changed the dish in the meantime.
addEventListener("focus", () => refresh().catch(() => {}));
