// Keeps the page and the label table in step. An edit names what it replaces, so it never overwrites another unseen.
"use strict";

const POLL_MS = 1000;

class Sync {
  constructor(category, changed) {
    Object.assign(this, { address: `/review/${category}`, changed, labels: null, answers: null, moved: new Set() });
    this.problems = { edit: "", labels: "", answers: "" };
    // An edit is { video, before, after }. These lists outlast a reload, and a restart of the server.
    Object.assign(this, JSON.parse(sessionStorage.getItem(this.address)) ?? { unsaved: [], done: [], undone: [] });
    addEventListener("beforeunload", (event) => this.unsaved.length && event.preventDefault());
    setInterval(() => (!document.hidden || this.unsaved.length) && this.exchange(), POLL_MS);
    this.exchange();
  }

  /** A video's labels: null if it has none, and empty if the change is not there. */
  given(video) {
    const edit = this.unsaved.findLast((edit) => edit.video === video.id);
    return edit ? edit.after : video.given;
  }

  get isCurrent() {
    return !this.unsaved.length && this.answers?.inputs === this.labels?.inputs;
  }

  edit(video, after, before = this.given(video)) {
    if (same(before, after)) return;
    this.undone = [];
    this.send({ video: video.id, before, after }, this.done);
  }

  /** Sends the reverse of the last edit of one list, and notes that in the other. Returns its video's id. */
  reverse(from, to) {
    const edit = from.pop();
    if (edit) this.send({ video: edit.video, before: edit.after, after: edit.before }, to);
    return edit?.video;
  }

  send(edit, history) {
    this.problems.edit = "";
    history.push(edit);
    this.unsaved.push(edit);
    this.remember();
    this.exchange();
  }

  remember() {
    const { unsaved, done, undone } = this;
    sessionStorage.setItem(this.address, JSON.stringify({ unsaved, done: done.slice(-500), undone }));
    this.changed();
  }

  /** One request at a time, so that no late reply brings back old labels. */
  async exchange() {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      let stuck = "";
      while (this.unsaved.length && !stuck) stuck = await this.save(this.unsaved[0]);
      const labels = stuck ? { problem: `Not saved yet: ${stuck}` } : await ask(`${this.address}/labels`);
      const before = JSON.stringify([this.labels, this.problems]);
      this.problems.labels = labels.problem ?? "";
      if (!labels.problem) this.labels = labels;
      if (JSON.stringify([this.labels, this.problems]) !== before) this.changed();
      if (!labels.problem) this.follow();
    } finally {
      this.isBusy = false;
    }
    if (this.unsaved.length && !this.problems.labels) this.exchange();
  }

  /** Returns why the edit has to wait, if it does. */
  async save(edit) {
    const reply = await ask(`${this.address}/labels`, "PUT", edit);
    if (![200, 409, 422].includes(reply.status)) return reply.problem;
    const video = this.labels?.videos.find((video) => video.id === edit.video) ?? {};
    if (reply.status === 200) {
      video.given = edit.after = reply.saved;
      if (this.labels) this.labels.inputs = null;
      this.unsaved.shift();
    } else {
      const dropped = this.unsaved.filter((other) => other.video === edit.video);
      const rest = (edits) => edits.filter((other) => !dropped.some((one) => same(one, other)));
      Object.assign(this, { unsaved: rest(this.unsaved), done: rest(this.done), undone: rest(this.undone) });
      this.problems.edit = reply.problem;
      if (reply.status === 409) {
        video.given = reply.current;
        this.undone.push({ video: edit.video, before: dropped.at(-1).after, after: reply.current });
        this.problems.edit = `${edit.video} was changed elsewhere, and that is kept. Redo (Y) puts yours in its place.`;
      }
    }
    this.remember();
  }

  /** Fetches the answers to the labels as they are now. */
  async follow() {
    if (this.isFollowing || this.unsaved.length || this.failed === this.labels.inputs) return;
    if (this.isCurrent && !this.failed) return;
    this.isFollowing = true;
    const inputs = this.labels.inputs;
    const answers = await ask(`${this.address}/answers`);
    this.isFollowing = false;
    this.problems.answers = answers.problem ?? answers.note ?? "";
    this.failed = answers.problem && answers.status ? inputs : undefined;
    if (!answers.problem) {
      answers.videos = new Map(Object.entries(answers.videos));
      const differs = (id) => this.answers && !same(this.answers.videos.get(id)?.marks, answers.videos.get(id).marks);
      this.moved = new Set([...answers.videos.keys()].filter(differs));
      this.answers = answers;
      if (!this.isCurrent) this.exchange();
    }
    this.changed();
  }
}
