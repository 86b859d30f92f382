// Fields that stand for something saved. Text that is not saved never stays in one unmarked.
import { change } from "./saving.js";

export const isEdited = (field) => field.value !== (field.dataset.shown ?? "");

// A field that is being typed in, or whose text is on its way, keeps that text.
export function fill(field, value) {
  const isFocused = field === document.activeElement;
  const isKept = isEdited(field) && (isFocused || "sent" in field.dataset);
  field.dataset.shown = value;
  if (isKept || field.value === value) return;
  restore(field);
  if (isFocused) field.select?.();
}

export function restore(field) {
  field.value = field.dataset.shown ?? "";
  field.removeAttribute("aria-invalid");
}

// `toChange` gives the change for the field's text, or null if that text means none.
// Enter sends it, also once more after a failure. Escape, or leaving after a failure, drops it.
export function saveField(field, toChange, onUnchanged) {
  const isRefused = () => field.hasAttribute("aria-invalid");
  const save = async () => {
    const text = field.value;
    const body = toChange(text.trim());
    if (!body) return restore(field);
    if (field.dataset.sent === text) return;
    field.dataset.sent = text;
    const isSaved = await change(body, () => {
      field.removeAttribute("aria-invalid");
      if (field.value === text) field.dataset.shown = text;
    });
    if (field.dataset.sent === text) delete field.dataset.sent;
    if (isSaved !== false || field.value !== text) return;
    if (field === document.activeElement && field.select) field.ariaInvalid = "true";
    else restore(field);
  };
  field.oninput = () => field.removeAttribute("aria-invalid");
  field.onchange = () => isEdited(field) && !isRefused() && save();
  field.onblur = () => isRefused() && field !== document.activeElement && restore(field);
  field.onkeydown = (event) => {
    if (event.key === "Escape") restore(field);
    if (event.key !== "Enter" || event.isComposing || !field.select) return;
    event.preventDefault();
    if (isEdited(field)) save();
    else onUnchanged?.();
  };
}

// A form of one field, which is emptied once its text is saved.
export function saveForm(form, field, toChange) {
  field.oninput = () => field.removeAttribute("aria-invalid");
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = field.value;
    if (!text.trim()) return;
    const isSaved = await change(toChange(text.trim()), () => field.value === text && restore(field));
    if (isSaved === false) field.ariaInvalid = "true";
    if (form.contains(document.activeElement)) form.scrollIntoView({ block: "nearest" }); // A new row pushes it down.
  };
}
