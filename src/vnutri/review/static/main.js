import { $, complain } from "./common.js";
import { openDish } from "./dish.js";
import { openHome } from "./home.js";

async function route() {
  const id = location.hash.slice(1);
  complain("");
  $("video").pause();
  await (id ? openDish(id) : openHome());
  $("home").hidden = Boolean(id);
  $("dish").hidden = !id;
  if (id) scrollTo(0, 0);
}

addEventListener("unhandledrejection", (event) => complain(event.reason.message));
addEventListener("hashchange", route);
$("message").onclick = () => complain("");
$("notes").onclick = () => $("notes").replaceChildren();
route();
