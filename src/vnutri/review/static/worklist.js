// The results in their order, and those that the filter lets through. Both screens go by it.
import { api } from "./common.js";

const isLeft = (entry) => !entry.error && !entry.reviewed_at;
export const KINDS = {
  all: { label: "All", fits: () => true },
  left: { label: "Left to review", fits: isLeft },
  reviewed: { label: "Reviewed", fits: (entry) => !entry.error && Boolean(entry.reviewed_at) },
  portion: { label: "Without a portion", fits: (entry) => entry.helpings.some((helping) => helping[3] === "no portion") },
  failed: { label: "Failed or missing", fits: (entry) => Boolean(entry.error) },
};

// It outlasts a reload, and each tab has its own.
export const filter = { text: "", kind: "all", ...JSON.parse(sessionStorage.getItem("filter")) };
export let entries = null;
// It stays as it is while dishes are worked through, so that Previous finds one that was just done.
export let chosen = [];
let loading = null;

export function load() {
  return (loading = api("GET", "/api/results").then((answer) => {
    entries = answer;
    choose();
  }));
}

// A result that was made since the list was fetched is not in it.
export async function loaded(id) {
  await loading?.catch(() => {});
  if (!entries?.some((entry) => entry.id === id)) await load();
}

export function choose(change = {}) {
  sessionStorage.setItem("filter", JSON.stringify(Object.assign(filter, change)));
  chosen = entries.filter((entry) => KINDS[filter.kind].fits(entry) && matches(entry));
}

export const day = (iso) => (iso ? DAY.format(new Date(`${iso}T12:00`)).replace(",", "") : "no date");
const DAY = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", year: "numeric" });

export function hasWords(text) {
  const plain = text.toLowerCase();
  return filter.text.toLowerCase().split(/\s+/).every((word) => plain.includes(word));
}

// All the words must be of one helping, or "P02 lunch" would find a pot that P02 had for dinner.
export function matches(entry) {
  if (!filter.text.trim()) return true;
  const own = [entry.name, entry.dish, entry.title, entry.files?.[0], entry.reviewed_by, entry.error].join(" ");
  entry.texts ??= entry.helpings.map(([who, date, meal]) => `${who} ${date} ${day(date)} ${meal}`);
  return (entry.texts.length ? entry.texts : [""]).some((text) => hasWords(`${text} ${own}`));
}

export function update(id, fields) {
  Object.assign(entries.find((entry) => entry.id === id) ?? {}, fields);
}

// The dish itself need not pass the filter.
export function standing(id) {
  const passes = new Set(chosen);
  const line = entries.filter((entry) => entry.id === id || (entry.id && !entry.error && passes.has(entry)));
  const place = line.findIndex((entry) => entry.id === id);
  return { place, count: line.length, previous: line[place - 1], next: line[place + 1], left: line.filter(isLeft).length };
}
