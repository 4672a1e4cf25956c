// One player for the page, so that a video is opened only when it is asked for.
"use strict";

const UNPLAYABLE = "The browser cannot play this file. It may have moved, or be in a format that it does not know.";
const player = byId("player");
const screenOf = player.querySelector("video");

function explain(problem) {
  screenOf.hidden = Boolean(problem);
  byId("problem").textContent = problem;
}

/** `second` and `stop` count from the start of the whole video; the file of a clip starts at `record.offset`. */
function play(record, second, stop) {
  byId("playing").textContent = `${record.title} · ${clock(second)}`;
  const link = (href, text) => html("a", { href, target: "_blank", rel: "noreferrer" }, text);
  const web = record.youtube ? `${record.url}&t=${Math.floor(second)}s` : record.url;
  const links = [record.file && link(record.file, "Open the file"), web && link(web, "Watch it online")];
  byId("links").replaceChildren(...links.filter(Boolean));
  explain(record.file ? "" : "This video is not on this computer: it was deleted, or never downloaded.");
  player.showModal();
  if (!record.file) return;
  screenOf.ontimeupdate = null;
  screenOf.onloadeddata = () => {
    if (!screenOf.videoWidth) return explain(UNPLAYABLE); // it could decode only the sound
    // Results count from the first frame, and a file's own clock may start later than zero.
    const origin = screenOf.currentTime - (record.offset ?? 0);
    screenOf.currentTime = origin + second;
    screenOf.ontimeupdate = () => {
      if (stop == null || screenOf.currentTime < origin + stop) return;
      screenOf.ontimeupdate = null; // once, so that the reader can watch on
      screenOf.pause();
    };
    screenOf.play().catch(() => {}); // closing early, or a browser that wants another click, is no fault
  };
  screenOf.src = record.file;
  screenOf.load();
}

screenOf.addEventListener("error", () => explain(UNPLAYABLE));
player.addEventListener("click", (event) => event.target === player && player.close()); // on the backdrop
player.addEventListener("close", () => {
  if (player.open) return; // the event comes late, and another video may have been asked for
  screenOf.removeAttribute("src");
  screenOf.load();
});
