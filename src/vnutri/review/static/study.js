// The bar above a dish: who ate it and when, whether it is reviewed, and the way to the next.
import { $, api, button, capital, complain, el, request } from "./common.js";
import { daysList } from "./days.js";
import { KINDS, day, filter, loaded, standing, update } from "./worklist.js";

const MOST_IN_VIEW = 6;
const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
let current = null;
let asked = 0;

const go = (way) => async () => {
  await loaded(current.id);
  location.hash = standing(current.id)[way]?.id ?? "";
};
const previous = button({ id: "previous", onclick: go("previous") }, "Previous");
const next = button({ id: "next", onclick: go("next") }, "Next");
const [place, about, marked] = [el("span", { id: "place", className: "soft" }), el("div", { id: "about" }), el("span", { id: "marked", role: "status" })];
const reviewer = el("input", { id: "reviewer", placeholder: "Your name", ariaLabel: "Reviewer's name", required: true, maxLength: 100 });
const [mark, unmark] = [el("button", { className: "main" }, "Mark reviewed"), button({ onclick: () => setMark(null) }, "Unmark")];
const marking = el("form", { id: "marking" }, marked, reviewer, mark, unmark);
const [helpings, helpingsTitle] = [el("div", { id: "helpings" }), el("summary", {})];
const allHelpings = el("details", {}, helpingsTitle, helpings);
const [daysTitle, days] = [el("summary", {}), el("div", { id: "own-days" })];
const allDays = el("details", {}, daysTitle, days);
const problem = el("p", { className: "warning", hidden: true });
$("study-bar").className = "card";
$("study-bar").append(
  el("div", { className: "line" }, el("a", { href: "#" }, "All results"), place, el("div", { className: "actions" }, previous, next)),
  el("div", { className: "line" }, about, marking), allHelpings, allDays, problem);

// Called each time that a dish is shown. `reload()` fetches the dish and shows it again.
export async function showStudy(id, dish, reload) {
  const isNew = current?.id !== id;
  const [url, turn] = [`/api/results/${encodeURIComponent(id)}`, ++asked];
  current = { id, url, reload };
  showMark(dish);
  // Until the answer comes, what is there is another dish's.
  if (isNew) allHelpings.inert = previous.inert = true;
  const [study] = await Promise.all([api("GET", `${url}/study`), loaded(id)]);
  if (turn !== asked) return;
  update(id, { ...study.entry, reviewed_at: dish.reviewed_at, reviewed_by: dish.reviewed_by });
  showPlace(standing(id));
  showHelpings(study, isNew);
  showDays(study.days, id);
  [problem.hidden, problem.textContent] = [!study.problem, study.problem];
  allHelpings.inert = previous.inert = false;
}

function showMark({ reviewed_by, reviewed_at }) {
  const hadFocus = marking.contains(document.activeElement);
  const time = new Date(reviewed_at);
  marked.textContent = reviewed_at ? `Reviewed by ${reviewed_by}, ${isNaN(time) ? reviewed_at : TIME.format(time)}` : "";
  reviewer.hidden = mark.hidden = Boolean(reviewed_at);
  marked.hidden = unmark.hidden = !reviewed_at;
  reviewer.value ||= rememberedName();
  if (hadFocus && document.activeElement.hidden) (reviewed_at ? next : mark).focus();
}

// In a cookie, which unlike the browser's other stores is shared by every port that the page gets.
const rememberedName = () => decodeURIComponent(document.cookie.match(/(?:^|; )vnutri-reviewer=([^;]*)/)?.[1] ?? "");

marking.onsubmit = (event) => {
  event.preventDefault();
  if (!reviewer.value.trim()) return complain("Give your name, to mark the dish as reviewed.");
  document.cookie = `vnutri-reviewer=${encodeURIComponent(reviewer.value.trim())}; max-age=31536000; samesite=strict`;
  setMark(reviewer.value);
};

// The two buttons take each other's place, so the second half of a double click must do nothing.
marking.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.matches("button")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

async function setMark(by) {
  const { id, url, reload } = current;
  await request("POST", `${url}/reviewed`, { by });
  complain("");
  update(id, { reviewed_at: by && new Date().toISOString(), reviewed_by: by });
  if (id === current.id) await reload();
  else showPlace(standing(current.id));
}

function showPlace(now) {
  const chosen = [filter.text.trim() && `"${filter.text.trim()}"`, filter.kind !== "all" && KINDS[filter.kind].label.toLowerCase()].filter(Boolean);
  place.textContent = now.place < 0 ? "" : `${now.place + 1} of ${now.count}${chosen.length ? ` (${chosen.join(", ")})` : ""} · ${now.left} left to review`;
  previous.disabled = !now.previous;
  next.textContent = now.next ? "Next" : "Back to the list";
}

const who = ({ participant, date, date_from, meal }) =>
  [participant, day(date) + (date_from === "footage" ? " (from the footage)" : ""), meal].filter(Boolean).join(" · ");

function showHelpings({ entry, helpings: all }, isNew) {
  const people = [...new Set(all.map(({ participant }) => participant))];
  const eaters = people.length > MOST_IN_VIEW ? `${people.length} participants` : people.join(", ");
  const dates = [...new Set(all.map(({ date }) => date))];
  const heading = all.length === 1 ? who(all[0]) : [eaters, dates.length === 1 ? day(dates[0]) : `${dates.length} days`].filter(Boolean).join(" · ");
  about.replaceChildren(...(entry ? [el("b", {}, heading), ` · ${entry.dish ?? entry.name}`] : []));
  const lacking = all.filter(({ status }) => status === "no portion").length;
  helpingsTitle.textContent = `${all.length} helpings${lacking ? `, ${lacking} without a portion` : ""}`;
  [allHelpings.hidden, helpingsTitle.hidden] = [!all.length, all.length === 1];
  // The dish's own field is empty unless it overrules the manifest.
  for (const field of document.getElementsByName("eaten")) field.placeholder = all.length > 1 ? "see above" : all[0]?.eaten || "not known";
  if (isNew || helpings.children.length !== all.length) helpings.replaceChildren();
  if (isNew) allHelpings.open = all.length <= MOST_IN_VIEW;
  // A standard recipe may have thousands, so they are made only when they are opened.
  (allHelpings.ontoggle = () => {
    if (!allHelpings.open) return;
    if (!helpings.children.length) helpings.append(...all.map(helpingLine));
    all.forEach((helping, i) => helpings.children[i].show(helping));
  })();
}

function helpingLine(helping, place) {
  const field = el("input", { id: `eaten-${place}`, maxLength: 100, placeholder: "25% or 350 g" });
  const [label, says] = [el("label", { htmlFor: field.id }), el("small", {})];
  const { url, reload } = current;
  let sending = false;
  async function save(event) {
    event.preventDefault();
    if (sending || field.value === field.dataset.shown) return;
    sending = true;
    try {
      const eaten = field.value;
      await request("POST", `${url}/eaten`, { place, participant: helping.participant, date: helping.date, eaten });
      field.dataset.shown = eaten;
      field.removeAttribute("aria-invalid");
      complain("");
      await reload();
    } catch (error) {
      field.ariaInvalid = "true";
      complain(error.message);
    } finally {
      sending = false;
    }
  }
  const line = el("form", { onsubmit: save, onchange: save }, label, field, says);
  line.show = (now) => {
    helping = now;
    label.textContent = helpings.children.length > 1 ? who(now) : `${now.participant || "Someone"} ate`;
    if (field.value === (field.dataset.shown ?? "")) field.value = field.dataset.shown = now.eaten;
    const counted = `${now.kcal} kcal, ${now.eaten_from === "page" ? "given here" : "from the manifest"}.`;
    says.textContent = `${now.status === "counted" ? counted : `${capital(now.status)}, so the day is incomplete.`} ${now.note}`;
    says.className = now.status === "counted" ? "" : "cause";
  };
  return line;
}

function showDays(all, id) {
  const people = [...new Set(all.map(({ participant }) => participant))];
  const complete = all.filter((each) => each.complete === "yes").length;
  allDays.hidden = !all.length;
  daysTitle.textContent = `${people[0] ? `Days of ${people.join(", ")}` : "Days"}: ${complete} of ${all.length} complete`;
  days.replaceChildren(daysList(all, id));
}
