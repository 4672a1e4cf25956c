// One player for the page, so that a video is opened only when it is asked for.
"use strict";

const UNPLAYABLE = "The browser cannot play this file's format. `vidcause review` plays it.";
const MISSING = "The video was not found. A report holds no videos: it links to where they were when it was made.";
const NOT_PLAYING = { play: null, at: null, until: null };
const player = byId("player");
const screenOf = player.querySelector("video");

function explain(problem) {
  screenOf.hidden = Boolean(problem);
  byId("problem").textContent = problem;
}

/** `second` and `stop` count from the start of the whole video; the file of a clip starts at `record.offset`. */
function play(record, second, stop) {
  amend({ play: record.id, at: +second.toFixed(2), until: stop?.toFixed(2) }, true, { isPlayer: true });
  openPlayer(record, second, stop);
}

/** Lets the address say which of these records plays. */
function playable(records) {
  function follow() {
    const record = records.find((one) => one.id === asked("play"));
    if (record) openPlayer(record, Number(asked("at")) || 0, Number(asked("until")) || null);
    else player.close();
  }
  addEventListener("popstate", follow);
  follow();
}

function openPlayer(record, second, stop) {
  byId("playing").textContent = `${record.title} · ${clock(second)}`;
  const link = (href, text) => html("a", { href, target: "_blank", rel: "noreferrer" }, text);
  const web = record.youtube ? `${record.url}&t=${Math.floor(second)}s` : record.url;
  const [file, online] = [record.file && link(record.file, "Open the file"), web && link(web, "Watch it online")];
  byId("links").replaceChildren(...[file, online].filter(Boolean));
  explain(record.file ? "" : "This video is not on this computer: it was deleted, or never downloaded.");
  player.showModal();
  if (!record.file) return;
  screenOf.ontimeupdate = null;
  screenOf.onerror = () => {
    // Both faults have one code. A browser names its demuxer or decoder only if it could read the file.
    const message = screenOf.error.message;
    if (/demux|decod|NS_ERROR_DOM_MEDIA/i.test(message)) return explain(UNPLAYABLE);
    if (message) file.remove();
    explain(message ? MISSING : `${MISSING} Or the browser does not know its format.`);
  };
  screenOf.onloadeddata = () => {
    if (!screenOf.videoWidth) return explain(UNPLAYABLE); // it could decode only the sound
    // Results count from the first frame, and a file's own clock may start later than zero. Its picture may be later still.
    const origin = screenOf.currentTime + (record.late ?? 0) - (record.offset ?? 0);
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

player.addEventListener("click", (event) => event.target === player && player.close()); // on the backdrop
player.addEventListener("close", () => {
  if (player.open) return; // the event comes late, and another video may have been asked for
  screenOf.removeAttribute("src");
  screenOf.load();
  if (history.state?.isPlayer) history.back();
  else amend(NOT_PLAYING, false);
});
