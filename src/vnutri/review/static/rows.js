// The ingredients.
import { $, button, clock, el, showLines } from "./common.js";
import { fill, saveField } from "./fields.js";
import { reveal, stillUrl } from "./player.js";
import { change, current, once } from "./saving.js";
import { pickFood } from "./swap.js";

export const canShow = (row) => row.time_s !== null && !$("player").hidden;

// A row keeps its place while the dish is open, so that none slips under the pointer.
export function showRows(rows) {
  const places = [...$("rows").children].map((line) => line.dataset.id);
  const place = ({ id }) => (places.includes(id) ? places.indexOf(id) : places.length);
  const focused = $("rows").contains(document.activeElement) && document.activeElement;
  showLines($("rows"), [...rows].sort((a, b) => place(a) - place(b)), ({ id }) => id, rowLine);
  if (focused && !focused.isConnected) $("ingredients").focus({ preventScroll: true });
}

function rowLine(row) {
  const { id } = row;
  const look = () => canShow(row) && reveal(row.time_s, line);
  const act = (words, body, title = "") => button({ title, onclick: once(() => change({ row: id, ...body() })) }, words);
  const picture = el("img", { className: "thumb", loading: "lazy", alt: "" });
  const jump = button({ className: "jump", tabIndex: -1, ariaHidden: "true", onclick: look }, picture);
  const name = button({ className: "name", onclick: look });
  const [state, tag, source, origin, kcal, share, note] = ["span", "span", "small", "small", "div", "i", "small"].map((kind) => el(kind, {}));
  [state.className, source.className, origin.className, note.className] = ["state", "source", "origin", "note"];
  const field = el("input", { maxLength: 300, autocomplete: "off" });
  saveField(field, (amount) => amount && { row: id, amount }, () => row.can_confirm && confirm.click());
  const confirm = act("Confirm", () => ({ confirm: true }), "This typical amount is about right");
  const swap = button({ onclick: () => pickFood(row.name, (food) => change({ row: id, ...food })) }, "Swap");
  const discard = act("Discard", () => ({ status: "discarded" }), "Used, but thrown away");
  const toggle = act("", () => ({ status: row.is_counted ? "removed" : "counted" }));
  const line = el("li", {}, jump, el("div", { className: "what" }, name, state, tag),
    el("div", { className: "amount" }, field), origin, el("div", { className: "links" }, confirm, swap, discard, toggle),
    el("div", { className: "energy" }, kcal, el("div", { className: "bar" }, share)), source, note);

  line.show = (shown) => {
    row = shown;
    const focused = document.activeElement;
    line.className = row.is_counted ? "" : "out";
    jump.style.visibility = canShow(row) ? "" : "hidden";
    if (canShow(row) && !picture.src) picture.src = stillUrl(row.time_s);
    Object.assign(name, { textContent: row.name, disabled: !canShow(row) });
    Object.assign(source, { textContent: row.description, title: row.description });
    tag.className = row.is_guess ? "tag guess" : "tag";
    tag.textContent = row.evidence + (row.time_s !== null && current.dish.duration_s ? ` · ${clock(row.time_s)}` : "");
    field.ariaLabel = `Amount of ${row.name}`;
    field.ariaDescription = `${row.state} ${row.origin} ${row.span}`;
    fill(field, row.amount);
    origin.replaceChildren(`${row.origin} `, el("span", {}, row.span));
    [state.textContent, kcal.textContent, note.textContent] = [row.state, row.kcal, row.notes.join("; ")];
    share.style.width = `${100 * row.share}%`;
    [state.hidden, note.hidden, confirm.hidden, discard.hidden] = [!row.state, !row.notes.length, !row.can_confirm, !row.is_counted];
    toggle.textContent = row.is_counted ? "Remove" : "Count it";
    for (const action of [confirm, swap, discard, toggle]) action.ariaLabel = `${action.textContent}: ${row.name}`;
    if (line.contains(focused) && focused.hidden) (focused === confirm ? swap : toggle).focus();
  };
  return line;
}
