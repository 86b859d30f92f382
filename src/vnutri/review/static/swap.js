// Searching for another food.
import { $, api, button, el } from "./common.js";

let choose;

export function pickFood(name, onChoice) {
  choose = onChoice;
  $("query").value = name;
  $("swap").showModal();
  $("query").select();
  search();
}

async function search() {
  const query = $("query").value;
  const foods = await api("GET", `/api/foods?query=${encodeURIComponent(query)}`);
  if (query !== $("query").value) return;
  const pick = (food) => {
    $("swap").close();
    choose({ food: food.name, query });
  };
  const lines = foods.map((food) =>
    button({ onclick: () => pick(food) }, el("span", {}, food.name), el("small", {}, `${food.kcal} kcal per 100 g`)));
  $("matches").replaceChildren(...(lines.length ? lines : [el("p", { className: "soft" }, "No food matches.")]));
}

$("query").oninput = search;
$("close-swap").onclick = () => $("swap").close();
$("swap").onkeydown = async (event) => {
  const inQuery = event.target === $("query");
  if (event.key === "Enter" && inQuery) {
    event.preventDefault();
    await search();
    $("matches").querySelector("button")?.click();
  } else if (event.key === "ArrowDown") {
    (inQuery ? $("matches").firstChild : event.target.nextSibling)?.focus();
  } else if (event.key === "ArrowUp") {
    (event.target.previousSibling ?? $("query")).focus?.();
  }
};
