// One player for the page, so that a video is opened only when it is asked for.
"use strict";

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
  if (record.file) {
    const times = [second, stop].filter((time) => time != null).map((time) => time - (record.offset ?? 0));
    screenOf.src = `${record.file}#t=${times.map((time) => time.toFixed(3)).join(",")}`;
    screenOf.play().catch(() => {}); // the error event explains a bad file, and closing early is no fault
  }
}

screenOf.addEventListener("error", () =>
  explain("The browser cannot play this file. It may have moved, or be in a format that only a video player opens."),
);
player.addEventListener("click", (event) => event.target === player && player.close()); // on the backdrop
player.addEventListener("close", () => {
  if (player.open) return; // the event comes late, and another video may have been asked for
  screenOf.removeAttribute("src");
  screenOf.load();
});
