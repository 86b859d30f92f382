import { $, complain } from "./common.js";
import { openDish } from "./dish.js";
import { openHome } from "./home.js";

async function route() {
  const id = location.hash.slice(1);
  complain("");
  $("video").pause();
  try {
    await (id ? openDish(id) : openHome());
  } catch (error) {
    if (id && id === location.hash.slice(1)) {
      history.replaceState(null, "", "#");
      await route();
    }
    return complain(error.message);
  }
  if (id !== location.hash.slice(1)) return;
  $("home").hidden = Boolean(id);
  $("dish").hidden = !id;
  if (id) scrollTo(0, 0);
}

addEventListener("unhandledrejection", (event) => complain(event.reason.message));
addEventListener("hashchange", route);
addEventListener("keydown", ({ key }) => key === "Escape" && complain(""));
$("message").onclick = () => complain("");
route();
