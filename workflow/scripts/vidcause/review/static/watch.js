"use strict";

/** A <video> whose times are those of the results. With no file to play, it still keeps a time. */
class Watcher {
  constructor(screen, note) {
    Object.assign(this, { screen, note, origin: null, wanted: 0, turn: 0 });
    if (!screen.controls) screen.addEventListener("click", () => this.toggle());
  }

  close() {
    Object.assign(this, { origin: null, turn: this.turn + 1 });
    this.screen.onloadeddata = this.screen.onerror = null;
    this.screen.removeAttribute("src");
    this.screen.load();
  }

  async open(category, video, second) {
    this.close();
    this.wanted = second;
    const [turn, query] = [this.turn, new URLSearchParams({ video })];
    const facts = await ask(`/review/${category}/playback?${query}`);
    if (turn !== this.turn) return;
    if (facts.problem) return this.say(facts.problem);

    const load = (isCopy) => {
      this.say(isCopy ? "Making a copy that the browser can play…" : "");
      this.screen.onerror = () => (isCopy ? this.say("This video cannot be played.") : load(true));
      this.screen.onloadeddata = () => {
        if (!this.screen.videoWidth) return this.screen.onerror(); // it could decode only the sound
        // Results count from the first frame. A file's clock may start late, and its picture later still.
        this.origin = this.screen.currentTime + facts.start;
        this.time = this.wanted;
        this.say("");
      };
      this.screen.src = `/review/${category}/video?${query}${isCopy ? "&copy" : ""}`;
    };
    load(facts.needsCopy);
  }

  say(text) {
    this.note.textContent = text;
    this.note.hidden = !text;
  }

  get time() {
    return this.origin === null ? this.wanted : Math.max(0, this.screen.currentTime - this.origin);
  }

  set time(second) {
    this.wanted = second;
    if (this.origin !== null) this.screen.currentTime = this.origin + second;
  }

  toggle() {
    if (this.screen.paused) this.screen.play().catch(() => {}); // there may be nothing to play
    else this.screen.pause();
  }
}
