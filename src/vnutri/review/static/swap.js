// Searching for another food.
import { $, api, button, el, withArrows } from "./common.js";

let choose;

export function pickFood(name, onChoice) {
  choose = onChoice;
  $("query").value = name;
  $("matches").replaceChildren();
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
  if (event.key === "Escape") $("swap").close(); // A search field would only be emptied.
  if (event.target !== $("query")) {
    if (event.key === "ArrowUp" && event.target === $("matches").firstChild) $("query").focus();
  } else if (event.key === "Enter") {
    event.preventDefault();
    await search();
    if ($("swap").open) $("matches").querySelector("button")?.click();
  } else if (event.key === "ArrowDown") {
    $("matches").firstChild?.focus();
  }
};
withArrows($("matches"), "ArrowUp", "ArrowDown");
