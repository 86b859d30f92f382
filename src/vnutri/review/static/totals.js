// The figures, and the bar that keeps the total in view.
import { $, capital, el } from "./common.js";

const MAIN = ["kcal", "protein_g", "fat_g", "carbs_g"];

export function showTotals(dish) {
  const tile = (figure, more) => el("div", { className: "card figure" },
    el("small", {}, figure.label + more), el("b", {}, `${figure.value} `, el("span", {}, figure.unit)), el("small", {}, figure.span));
  $("portions").replaceChildren(...dish.portions.flatMap(({ label, figures }) => [
    el("h2", {}, `${label}, with 80% range`),
    el("div", { className: "figures" }, MAIN.map((name) => tile(figures[name], name === "kcal" ? `, ${figures.kj.value} kJ` : ""))),
  ]));
  $("nutrients").hidden = !dish.portions.length;
  if (dish.portions.length) showOthers(dish);
  const sums = dish.sums.map(({ label, kcal }) => el("div", {}, el("small", {}, label), el("b", {}, kcal)));
  $("sum").replaceChildren(...(sums.length ? sums : ["No total"]));
}

function showOthers({ portions, basis }) {
  const [first] = portions;
  const others = Object.keys(first.figures).filter((name) => ![...MAIN, "kj"].includes(name));
  const cell = ({ value, unit, span }) => el("td", {}, `${value} ${unit}`, el("small", {}, span));
  const table = el("table", {},
    el("thead", {}, el("tr", {}, el("td", {}), portions.map(({ label }) => el("th", { scope: "col" }, label)))),
    el("tbody", {}, others.map((name) =>
      el("tr", {}, el("th", { scope: "row" }, first.figures[name].label), portions.map(({ figures }) => cell(figures[name]))))));
  $("more").replaceChildren(el("p", { className: "soft" }, basis.join(" ")), table);
}

// What this tab's last change did. It stands until the dish changes in another way.
export function showLast(last) {
  $("last").title = last?.says ?? "";
  $("last").replaceChildren(...(last ? [el("b", {}, last.effect), " ", capital(last.says)] : []));
}
