// A table of participants' days.
import { capital, el } from "./common.js";
import { day } from "./worklist.js";

const MAIN = { protein_g: "Protein", fat_g: "Fat", carbs_g: "Carbohydrate" };

export function daysList(days, currentId = null) {
  return el("ul", { className: "card plain days" }, days.map((each) => dayLine(each, currentId)));
}

function dayLine({ participant, date, complete, dishes, reviewed, amounts, span, helpings, notes }, currentId) {
  const isComplete = complete === "yes";
  const dish = ({ id, title, status }) => el(id && id !== currentId ? "a" : "span",
    { className: status === "counted" ? "" : "gap", ...(id && id !== currentId && { href: `#${id}` }) },
    capital(title) + (status === "counted" ? "" : ` (${status})`));
  const energy = amounts.kcal === null ? "not known" : `${amounts.kcal} kcal`;
  const others = Object.entries(MAIN).filter(([key]) => amounts[key] !== null).map(([key, label]) => `${label}\u00a0${amounts[key]}\u00a0g`);
  const isUndated = !isComplete && helpings.every(({ status }) => status === "counted");
  return el("li", {},
    el("div", {},
      el("div", {}, el("b", {}, [participant, day(date)].filter(Boolean).join(" · ")), " ",
        el("span", { className: isComplete ? "tag" : "tag gap" }, isComplete ? "complete" : "incomplete")),
      el("div", { className: "dishes" }, helpings.map(dish)),
      el("small", {}, [`${reviewed} of ${dishes} reviewed`, ...(isComplete ? others : []), ...(isUndated ? [notes] : [])].join(" · "))),
    el("div", {}, el("div", {}, energy), el("small", {}, span ? `80%: ${span}` : amounts.kcal === null ? "" : "so far")));
}
