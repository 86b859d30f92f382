// The questions whose answers narrow the range most.
import { $, button, el, showLines } from "./common.js";
import { saveForm } from "./fields.js";
import { jump, reveal } from "./player.js";
import { canShow } from "./rows.js";
import { change, current, once } from "./saving.js";

const EXAMPLES = { dry: "200 g, 3 cups cooked", cooked: "2 cups, 100 g dry", raw: "1.5 kg, 2 large, half" };
const rowOf = (id) => current.dish.rows.find((row) => row.id === id);
// A food that is confirmed may at once be asked about again, for its amount.
const keyOf = ({ id, yes_or_no }) => (yes_or_no ? `?${id}` : id);

export function showQuestions(questions) {
  const focused = $("questions").contains(document.activeElement) && document.activeElement;
  // The next question is entered where the last was left, so that no keyboard comes up unasked.
  const alike = focused && (focused.closest(".doubt") ? ".doubt [aria-label]" : focused.matches(".about") ? ".about" : "input");
  showLines($("questions"), questions, keyOf, (question) => (question.yes_or_no ? doubtLine : amountLine)(question.id));
  $("asking").hidden = !questions.length;
  if (!focused || focused.isConnected) return;
  const next = [...$("questions").querySelectorAll(alike)].find((control) => !control.hidden);
  (next ?? (questions.length ? $("asking").firstChild : $("ingredients"))).focus();
}

function amountLine(id) {
  const isWeight = id === "cooked_weight_g";
  const field = el("input", { id: `answer-${id}`, required: true, maxLength: 300, autocomplete: "off" });
  field.onfocus = () => !isWeight && canShow(rowOf(id)) && jump(rowOf(id).time_s);
  const [words, state] = [el("span", {}), el("span", { className: "state" })];
  const about = button({ className: "about", onclick: once(() => change({ row: id, confirm: true })) });
  const line = el("form", {}, el("label", { htmlFor: field.id }, words, " ", state), field, el("button", {}, "Save"), about);
  saveForm(line, field, (amount) => (isWeight ? { settings: { [id]: amount } } : { row: id, amount }));
  line.show = ({ text }) => {
    const row = isWeight ? {} : rowOf(id);
    [words.textContent, state.textContent, about.textContent] = [text, row.state ?? "", `About ${row.amount}`];
    [state.hidden, about.hidden] = [!row.state, !row.can_confirm];
    about.title = "Confirm the typical amount";
    field.placeholder = isWeight ? "such as 1.2 kg" : (EXAMPLES[row.state] ?? "2 tbsp, 150 g, 0");
  };
  return line;
}

function doubtLine(id) {
  const row = rowOf(id);
  const answer = (text, status) => button({ ariaLabel: `${text}: ${row.name}`, onclick: once(() => change({ row: id, status })) }, text);
  const question = button({ className: "name", onclick: () => reveal(row.time_s, line) });
  const line = el("form", { className: "doubt" }, question, answer("Yes", "counted"), answer("No", "removed"));
  line.show = ({ text }) => Object.assign(question, { textContent: text, disabled: !canShow(row) });
  return line;
}
