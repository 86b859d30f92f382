// The video and its timeline. Where the browser cannot play the file, stills stand in.
// A run of stills is stepped through.
import { $, button, clock, el, withArrows } from "./common.js";

const video = $("video");
let url, dish, part, time, canPlay, inRun, loading;

export const stillUrl = (seconds) => `${url}/still?time_s=${seconds}`;
export const currentTime = () => time;

export function openPlayer(address, shown) {
  [url, dish, part, canPlay] = [address, shown, -1, shown.videos.length > 0];
  video.removeAttribute("src");
  delete $("strip").dataset.shows;
  $("player").hidden = !canPlay && !dish.stills.length && !dish.run.length;
  $("stepper").hidden = !dish.run.length;
  $("which").max = dish.run.length - 1;
  $("screen").classList.remove("pinned");
  loading = false;
  jump(dish.final_s ?? dish.start_s);
}

export function jump(seconds) {
  inRun = dish.run.length > 0 && !dish.videos.some(([offset, length]) => offset <= seconds && seconds < offset + length);
  const away = (i) => Math.abs(dish.run[i] - seconds);
  $("which").value = dish.run.reduce((best, _, i) => (away(i) < away(best) ? i : best), 0);
  time = inRun ? dish.run[$("which").value] : seconds;
  $("still").hidden = canPlay && !inRun;
  video.hidden = !$("still").hidden;
  if (inRun) {
    video.pause();
    loadStill();
  } else if (canPlay) {
    const wanted = Math.max(0, dish.videos.findLastIndex(([offset]) => offset <= seconds));
    if (wanted !== part) video.src = `${url}/video/${(part = wanted)}`;
    video.currentTime = seconds - dish.videos[part][0];
  } else if (!$("player").hidden) {
    $("still").src = stillUrl(seconds);
  }
  showTime();
}

// On a narrow screen the player is far above, so its picture comes along until it is put back.
export function reveal(seconds, chosen) {
  jump(seconds);
  $("screen").classList.add("pinned");
  chosen.scrollIntoView({ block: "nearest" });
}

// One at a time, since each is searched for faces: dragging the slider must not queue them all.
function loadStill() {
  const wanted = `${url}/run?time_s=${time}`;
  if (loading || !inRun || $("still").getAttribute("src") === wanted) return;
  loading = true;
  $("still").src = wanted;
}

function step(by) {
  jump(dish.run[Number($("which").value) + by] ?? time);
}

function showTime() {
  if (inRun) {
    $("where").textContent = `${clock(time)}, still ${Number($("which").value) + 1} of ${dish.run.length}`;
    return;
  }
  const why = dish.videos.length ? "this browser cannot play the file" : "the video has moved";
  $("where").textContent = dish.duration_s ? clock(time) + (canPlay ? "" : `, a still: ${why}`) : "";
}

export function showTimeline(shown) {
  dish = shown;
  $("track").hidden = $("use-final").hidden = $("strip").hidden = !dish.duration_s;
  const shows = JSON.stringify([dish.final_s, dish.stills]);
  if (!dish.duration_s || $("strip").dataset.shows === shows) return;
  $("strip").dataset.shows = shows;
  const mark = (seconds, className, what) => {
    const node = button({ className, title: `${what} at ${clock(seconds)}`, tabIndex: -1, onclick: () => jump(seconds) });
    node.style.left = `${(100 * (seconds - dish.start_s)) / dish.duration_s}%`;
    return node;
  };
  const final = dish.final_s === null ? [] : [mark(dish.final_s, "final", "Final dish")];
  $("track").replaceChildren(...dish.keyframes.map((seconds) => mark(seconds, "", "Addition")), ...final);
  const apart = dish.stills.filter((seconds, i) => seconds === dish.final_s || !(seconds - dish.stills[i - 1] < 1));
  $("strip").replaceChildren(...apart.map((seconds) =>
    button({ className: seconds === dish.final_s ? "final" : "", tabIndex: -1, onclick: () => jump(seconds) },
      el("img", { className: "thumb", loading: "lazy", src: stillUrl(seconds), alt: "" }), clock(seconds))));
  $("strip").firstChild?.setAttribute("tabindex", 0);
}

function useStills() {
  canPlay = false;
  jump(time);
}

withArrows($("strip"), "ArrowLeft", "ArrowRight");
$("unpin").onclick = () => $("screen").classList.remove("pinned");
$("earlier").onclick = () => step(-1);
$("later").onclick = () => step(1);
$("which").oninput = () => step(0);
$("still").onload = $("still").onerror = () => {
  loading = false;
  loadStill();
};
video.onerror = () => video.hasAttribute("src") && useStills();
video.onloadedmetadata = () => video.videoWidth || useStills();
video.ontimeupdate = () => {
  if (!canPlay || inRun || part < 0) return;
  time = dish.videos[part][0] + Math.min(video.currentTime, dish.videos[part][1]); // Sound may go on.
  showTime();
};
video.onended = () => {
  if (part + 1 === dish.videos.length) return;
  jump(dish.videos[part + 1][0]);
  video.play();
};
