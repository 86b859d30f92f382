// The list of earlier results.
import { $, api, el } from "./common.js";

export async function showListing() {
  const results = await api("GET", "/api/results");
  const none = el("li", {}, el("span", { className: "soft" }, "None yet."));
  $("results").replaceChildren(...(results.length ? results.map(resultLine) : [none]));
  filter();
}

function resultLine(result) {
  if (result.error) return el("li", {}, el("span", { className: "soft" }, result.error));
  const energy = result.kcal === null ? "no total" : `${Math.round(result.kcal).toLocaleString("en")} kcal`;
  const about = [result.files[0] ?? result.name, new Date(1000 * result.saved).toDateString().slice(4)];
  if (result.changes) about.push("corrected");
  return el("li", {}, el("a", { href: `#${result.id}` },
    el("div", {}, el("div", { className: "name" }, result.title), el("small", {}, about.join(" · "))),
    el("div", {}, el("div", {}, energy), el("small", {}, result.kcal === null ? "" : result.scope))));
}

function filter() {
  const wanted = $("filter").value.toLowerCase();
  for (const line of $("results").children) line.hidden = !line.textContent.toLowerCase().includes(wanted);
}

$("listing").append(
  el("div", { className: "heading" }, el("h2", {}, "Earlier results"),
    el("input", { id: "filter", type: "search", placeholder: "Filter", ariaLabel: "Filter the results", oninput: filter })),
  el("ul", { id: "results", className: "card plain" }));
