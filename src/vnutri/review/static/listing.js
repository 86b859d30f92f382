// The list of results, or of a batch's days.
import { $, api, button, capital, el } from "./common.js";
import { daysList } from "./days.js";
import { KINDS, choose, chosen, day, entries, filter, hasWords, load, matches } from "./worklist.js";

// More lines are added as the end of the list comes into view.
const LINES = 200;
const MOST_NAMED = 4;
let days = null;
let lines = () => [];

const search = el("input", { id: "filter", type: "search", ariaLabel: "Filter the results", value: filter.text });
const kind = el("select", { id: "kind", ariaLabel: "Show" }, Object.keys(KINDS).map((value) => el("option", { value })));
const [heading, count, problem] = [el("h2", {}), el("p", { id: "count", className: "soft", role: "status" }), el("p", { className: "warning", hidden: true })];
const begin = el("a", { className: "button main" }, "Review next");
const byDay = button({ id: "by-day", ariaPressed: "false" }, "Days");
const [results, dayLines] = [el("ul", { id: "results", className: "card plain" }), daysList([])];
const more = button({ id: "more-lines", onclick: addLines }, "Show more");
$("listing").append(el("div", { className: "heading" }, heading, count), problem,
  el("div", { className: "tools" }, search, kind, byDay, begin), results, dayLines, more);
new IntersectionObserver(([end]) => end.isIntersecting && addLines(), { rootMargin: "600px" }).observe(more);

export async function showListing() {
  const [study] = await Promise.all([api("GET", "/api/study"), load(), days && loadDays()]);
  const isBatch = entries.some((entry) => entry.helpings.length);
  heading.textContent = isBatch ? "The batch" : "Earlier results";
  search.placeholder = isBatch ? "Participant, date or dish" : "Filter";
  $("home").classList.toggle("batch", isBatch);
  [byDay.hidden, problem.hidden, problem.textContent] = [!isBatch, !study.problem, study.problem];
  show();
}

async function loadDays() {
  days = await api("GET", "/api/study/days");
}

function show() {
  const found = entries.filter(matches);
  const counts = Object.fromEntries(Object.entries(KINDS).map(([name, { fits }]) => [name, found.filter(fits).length]));
  for (const option of kind.options) option.textContent = `${KINDS[option.value].label} (${figure(counts[option.value])})`;
  kind.value = filter.kind;
  const next = chosen.find(KINDS.left.fits);
  Object.assign(begin, { hidden: !next, href: `#${next?.id}` });
  kind.hidden = results.hidden = Boolean(days);
  dayLines.hidden = !days;
  byDay.ariaPressed = String(Boolean(days));
  for (const list of [results, dayLines]) list.replaceChildren();
  if (days) showDays();
  else showResults(counts);
  addLines();
}

function showResults({ all, left, reviewed, failed }) {
  count.textContent = all ? `${figure(reviewed)} reviewed, ${figure(left)} left` + (failed ? `, ${figure(failed)} failed or missing` : "") : "";
  lines = (start, end) => chosen.slice(start, end).map(resultLine);
  if (!chosen.length) results.append(nothing(entries.length ? "Nothing fits the filter." : "None yet."));
}

function showDays() {
  const found = days.filter(({ participant, date, helpings }) => hasWords([participant, date, day(date), ...helpings.map(({ title }) => title)].join(" ")));
  count.textContent = `${figure(found.filter(({ complete }) => complete === "yes").length)} of ${figure(found.length)} days complete`;
  lines = (start, end) => [...daysList(found.slice(start, end)).children];
  if (!found.length) dayLines.append(nothing("Nothing fits the filter."));
}

function addLines() {
  const list = days ? dayLines : results;
  const added = lines(list.children.length, list.children.length + LINES + 1);
  list.append(...added.slice(0, LINES));
  more.hidden = added.length <= LINES;
}

const figure = (value) => Math.round(value).toLocaleString("en");
const nothing = (text) => el("li", {}, el("span", { className: "soft" }, text));

function some(values) {
  const all = [...new Set(values)].filter(Boolean);
  return all.length > MOST_NAMED ? `${all.slice(0, MOST_NAMED - 1).join(", ")} and ${all.length - MOST_NAMED + 1} more` : all.join(", ");
}

function resultLine({ id, name, dish, title, files, saved, kcal, scope, helpings, error, is_corrected, reviewed_at, reviewed_by }) {
  const dates = [...new Set(helpings.map(([, date]) => date))].sort();
  const when = dates.length > 2 && dates[0] ? `${day(dates[0])} to ${day(dates.at(-1))}` : some(dates.map(day));
  const about = helpings.length
    ? [some(helpings.map(([who]) => who)), when, some(helpings.map(([, , meal]) => meal)), dish ? dish.toLowerCase() !== title.toLowerCase() && dish : !error && name]
    : [files?.[0] ?? name, saved && new Date(1000 * saved).toDateString().slice(4)];
  const status = helpings[0]?.[3] ?? "failed";
  const tags = error ? [["gap", status]] : [
    reviewed_at && ["", `reviewed by ${reviewed_by}`],
    is_corrected && ["guess", "corrected"],
    KINDS.portion.fits({ helpings }) && ["gap", "no portion"],
  ];
  return el("li", {}, el(id && (helpings.length || !error) ? "a" : "div", id ? { href: `#${id}` } : {},
    el("div", {},
      el("div", {}, el("span", {}, capital(title ?? name)), tags.filter(Boolean).map(([look, text]) => el("span", { className: `tag ${look}` }, text))),
      el("small", {}, about.filter(Boolean).join(" · ")),
      error ? el("small", { className: "cause" }, error) : null),
    error ? null : el("div", {}, el("div", {}, kcal === null ? "no total" : `${figure(kcal)} kcal`), el("small", {}, kcal === null ? "" : scope))));
}

search.oninput = kind.onchange = () => {
  choose({ text: search.value, kind: kind.value });
  show();
};
byDay.onclick = async () => {
  if (days) days = null;
  else await loadDays();
  show();
};
