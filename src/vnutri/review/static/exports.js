// The Export menu.
import { $, el, request, withArrows } from "./common.js";
import { current, inTurn } from "./saving.js";

const menu = $("exports");

function close() {
  if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
  menu.open = false;
}

menu.onclick = async ({ target }) => {
  if (!target.dataset.export) return;
  close();
  const address = `${current.url}/export/${target.dataset.export}`;
  await inTurn(() => {});
  const response = await request("GET", address);
  const download = decodeURIComponent(response.headers.get("Content-Disposition").split("UTF-8''")[1]);
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};
withArrows(menu, "ArrowUp", "ArrowDown");
for (const name of ["pointerdown", "focusin"]) addEventListener(name, ({ target }) => menu.contains(target) || (menu.open = false));
addEventListener("keydown", ({ key }) => key === "Escape" && close());
addEventListener("hashchange", close);
