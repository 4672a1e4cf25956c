"use strict";

const CATEGORY = location.pathname.split("/").at(-1);
const NEAR_S = 60; // what the lower track shows of a longer video
const NEW_MARK_S = 3;
const watcher = new Watcher(byId("screen"), byId("unseen"));
const sync = new Sync(CATEGORY, draw);
let openId = null;
let chosen = null; // the mark that I, O and Delete act on
let drag = null; // while an edge is held: the marks that it started from, and those that it would give
let isUntouched = false; // then the playhead still waits for the video's first answer

const current = () => sync.labels?.videos.find((video) => video.id === openId);
const answerOf = (video) => sync.answers?.videos.get(video.id);
const precise = (second) => `${clock(tenths(second))}.${Math.round(second * 10) % 10}`;
const offered = () => {
  const unlabelled = sync.labels.videos.filter((video) => !video.locked && !sync.given(video)).map(({ id }) => id);
  const open = new Set(unlabelled);
  return [...(sync.answers?.offered ?? []), ...unlabelled].find((id) => id !== openId && open.has(id));
};

/** What stands for a video: its labels, or else its answer. `guess` is the best of an answer that says no. */
function shown(video) {
  const [labels, answer] = [video.truth ?? sync.given(video), answerOf(video)];
  if (labels) return { marks: labels, kind: "labelled" };
  if (!answer) return { marks: [], kind: "unknown" };
  return answer.marks.length ? { marks: answer.marks, kind: "found" } : { marks: answer.guess, kind: "guess" };
}

function verdict(video) {
  const { marks, kind } = shown(video);
  if (video.truth) return marks.length ? "annotated" : "annotated: not there";
  if (kind === "labelled") return marks.length ? "example" : "example: not there";
  if (kind === "unknown") return "no answer yet";
  return `${kind === "found" ? "found" : "not found"} · ${figure(answerOf(video).confidence)}`;
}

function chosenIndex(marks) {
  const index = marks.findIndex((mark) => same(mark, chosen));
  return index >= 0 ? index : Math.max(0, marks.findIndex(([label]) => label === "action"));
}

function openVideo(id) {
  const video = sync.labels.videos.find((video) => video.id === id);
  if (!video) return;
  if (id !== openId) {
    [openId, chosen, drag, isUntouched] = [id, null, null, true];
    history.replaceState(null, "", `#${new URLSearchParams({ video: id })}`);
    watcher.open(CATEGORY, id, 0);
  }
  draw();
  const [list, row] = [byId("videos"), byId("videos").querySelector("[aria-current]")];
  list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight));
}

function seek(second) {
  isUntouched = false;
  watcher.time = Math.min(current().seconds, Math.max(0, second));
  drawHead();
}

function draw() {
  const problems = [...Object.values(sync.problems), sync.labels?.readOnly].filter(Boolean);
  byId("problem").textContent = [...new Set(problems)].join(" ");
  byId("problem").hidden = !problems.length;
  const saved = sync.labels?.table ? `Saved in ${sync.labels.table}` : "No labels yet";
  const isStuck = sync.problems.labels || sync.failed;
  const answers = isStuck ? "answers are old" : sync.isCurrent ? "answers are up to date" : "updating answers…";
  byId("status").textContent = sync.unsaved.length ? "Saving…" : sync.labels ? `${saved} · ${answers}` : "";
  if (!sync.labels) return;
  byId("editor").hidden = !sync.labels.videos.length;
  if (!sync.labels.videos.length) return void (byId("status").textContent = "No video can be used.");
  if (current()) {
    drawVideo(current());
    return drawList();
  }
  const named = sync.labels.videos.find(({ id }) => id === new URLSearchParams(location.hash.slice(1)).get("video"));
  // The offered video comes first, which takes the answers.
  if (named || sync.answers || sync.problems.answers) openVideo(named?.id ?? offered() ?? sync.labels.videos[0].id);
  else byId("editor").hidden = true;
}

function drawVideo(video) {
  const { kind } = shown(video);
  const marks = drag?.marks ?? shown(video).marks;
  const index = chosenIndex(marks);
  if (isUntouched && marks.length && watcher.screen.paused) seek(marks[index][1]);
  const title = video.url ? html("a", { href: video.url, target: "_blank", rel: "noreferrer" }, video.title) : video.title;
  byId("name").replaceChildren(title);
  byId("verdict").textContent = verdict(video) + (video.locked ? " · it scores, and cannot be edited" : "");

  const isOpen = !video.locked && !sync.labels.readOnly;
  const isLong = video.seconds > 1.5 * NEAR_S;
  const bars = (view, hasGrips) =>
    marks.map((mark, place) => {
      const grips = [1, 2].map((edge) => html("i", { "data-edge": edge }));
      const attributes = { class: `${kind} ${place === index ? "chosen" : ""}`, "data-place": place };
      return markBar(mark, view, attributes, hasGrips && isOpen && grips);
    });
  const from = Math.floor(Math.max(0, Math.min(watcher.time - NEAR_S / 3, video.seconds - NEAR_S)));
  const keepsView = byId("near").shows === video.id && (drag || isInView(watcher.time));
  const near = !isLong ? [0, video.seconds] : keepsView ? byId("near").view : [from, from + NEAR_S];
  drawTrack(byId("whole"), [0, video.seconds], answerOf(video), bars([0, video.seconds], false));
  drawTrack(byId("near"), near, answerOf(video), bars(near, true));
  byId("near").shows = video.id;
  byId("whole").hidden = !isLong;

  const chips = marks.map((mark, place) => {
    const attributes = { class: mark[0], tabindex: -1, "aria-pressed": String(place === index), click: () => choose(mark) };
    return html("button", attributes, `${LABELS[mark[0]]} ${precise(mark[1])}–${precise(mark[2])}`);
  });
  byId("intervals").replaceChildren(...chips);
  const able = { play: true, offered: offered(), undo: sync.done.length, redo: sync.undone.length };
  const needs = { confirm: kind !== "unknown", guess: kind === "guess", forget: sync.given(video) };
  for (const name of ["start", "stop", "remove"]) needs[name] = marks.length;
  for (const button of document.querySelectorAll("[data-command]")) {
    const name = button.dataset.command;
    button.disabled = !(name in able ? able[name] : isOpen && (name in needs ? needs[name] : true));
  }
  document.querySelector("[data-command=guess]").hidden = kind !== "guess";
  document.querySelector("[data-command=absent]").hidden = kind === "guess"; // which Confirm says then
  document.querySelector("[data-command=confirm]").firstChild.data = kind === "guess" ? "Confirm: not there " : "Confirm ";
  placeHeads();
}

function drawList() {
  const next = offered();
  const hadFocus = document.activeElement.dataset.video;
  const rows = sync.labels.videos.map((video) => {
    const { marks, kind } = shown(video);
    const tags = [video.id === next && "label next", kind !== "labelled" && sync.moved.has(video.id) && "changed"];
    return html(
      "button",
      { "data-video": video.id, "aria-current": video.id === openId && "true", click: () => openVideo(video.id) },
      html("b", {}, video.title),
      html("small", {}, verdict(video), tags.map((tag, place) => tag && html("span", { class: place ? "tag" : "tag strong" }, tag))),
      html("span", { class: "lane" }, marks.map((mark) => markBar(mark, [0, video.seconds], { class: kind }))),
    );
  });
  byId("videos").replaceChildren(...rows);
  rows.find((row) => row.dataset.video === hadFocus)?.focus({ preventScroll: true });
  const examples = sync.labels.videos.filter((video) => sync.given(video)).length;
  byId("counts").textContent = `${examples} of ${rows.length} labelled`;
}

const isInView = (second) => byId("near").view[0] <= second && second <= byId("near").view[1];

function placeHeads() {
  byId("time").textContent = precise(watcher.time);
  for (const track of [byId("whole"), byId("near")]) track.lastChild.style.left = share(watcher.time, track.view);
}

function drawHead() {
  if (!current() || byId("near").shows !== openId) return;
  if (isInView(Math.min(watcher.time, current().seconds))) placeHeads();
  else drawVideo(current());
}

function choose(mark) {
  chosen = mark;
  seek(mark[1]);
  drawVideo(current());
}

function commit([marks, mark], before = undefined) {
  [chosen, isUntouched] = [mark, false];
  sync.edit(current(), marks, before);
  draw();
}

function setEdge(edge) {
  const [video, { marks }] = [current(), shown(current())];
  commit(withEdge(marks, chosenIndex(marks), edge, tenths(Math.min(watcher.time, video.seconds)), video.seconds));
}

function add(label) {
  const { marks, kind } = shown(current());
  const mark = fitted(label, watcher.time, watcher.time + NEW_MARK_S, current().seconds);
  commit([withMark(kind === "guess" ? [] : marks, mark), mark]);
}

const step = (items, index, by) => items[(index + by + items.length) % items.length];
const stepVideo = (by) => openVideo(step(sync.labels.videos, sync.labels.videos.indexOf(current()), by).id);

function stepMark(by) {
  const { marks } = shown(current());
  if (marks.length) choose(step(marks, chosenIndex(marks), by));
}

const COMMANDS = {
  confirm: ({ marks, kind }) => commit([kind === "guess" ? [] : marks, chosen]),
  guess: ({ marks }) => commit([marks, chosen]),
  absent: () => commit([[]]),
  forget: () => commit([null]),
  remove: ({ marks }) => commit([withoutMark(marks, chosenIndex(marks))]),
  start: () => setEdge(1),
  stop: () => setEdge(2),
  initial: () => add("initial"),
  action: () => add("action"),
  end: () => add("end"),
  undo: () => openVideo(sync.reverse(sync.done, sync.undone)),
  redo: () => openVideo(sync.reverse(sync.undone, sync.done)),
  offered: () => openVideo(offered()),
  play: () => watcher.toggle(),
};
// These press a button, so a key can do nothing that the button may not.
const BUTTON_KEYS = {
  enter: "confirm", g: "guess", x: "absent", r: "forget", delete: "remove", backspace: "remove", i: "start", o: "stop",
  b: "initial", a: "action", e: "end", z: "undo", y: "redo", n: "offered", " ": "play",
};
const MOVING_KEYS = {
  arrowleft: (event) => seek(watcher.time - (event.shiftKey ? 10 : 1)),
  arrowright: (event) => seek(watcher.time + (event.shiftKey ? 10 : 1)),
  ",": () => seek(watcher.time - 0.1),
  ".": () => seek(watcher.time + 0.1),
  home: () => seek(0),
  arrowup: () => stepMark(-1),
  arrowdown: () => stepMark(1),
  j: () => stepVideo(1),
  k: () => stepVideo(-1),
};

for (const button of document.querySelectorAll("[data-command]")) {
  button.addEventListener("click", () => drag || COMMANDS[button.dataset.command](shown(current())));
}
// A button that was clicked must not keep the focus, or Enter and Space would press it again.
byId("editor").addEventListener("mousedown", (event) => event.target.closest("button, .track") && event.preventDefault());
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const pressesFocused = ["enter", " "].includes(key) && event.target.closest?.("a, button");
  if (!current() || pressesFocused || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  const name = key === "z" && event.shiftKey ? "redo" : BUTTON_KEYS[key];
  if (name || MOVING_KEYS[key]) event.preventDefault();
  if (!name) MOVING_KEYS[key]?.(event);
  else if (!event.repeat) document.querySelector(`[data-command=${name}]`).click();
});

for (const track of [byId("whole"), byId("near")]) {
  track.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const [{ marks }, place] = [shown(current()), event.target.closest(".mark")?.dataset.place];
    const edge = Number(event.target.dataset.edge);
    track.setPointerCapture(event.pointerId);
    chosen = marks[place] ?? chosen;
    if (edge) drag = { from: marks, marks, place: Number(place), edge, before: sync.given(current()) };
    seek(edge ? chosen[edge] : secondAt(track, event));
    drawVideo(current());
  });
  track.addEventListener("pointermove", (event) => {
    if (!track.hasPointerCapture(event.pointerId)) return;
    let second = secondAt(track, event);
    if (drag) {
      const [, start, stop] = drag.from[drag.place];
      second = tenths(drag.edge === 1 ? Math.min(second, stop - SHORTEST) : Math.max(second, start + SHORTEST));
      [drag.marks, chosen] = withEdge(drag.from, drag.place, drag.edge, second, current().seconds);
      drawVideo(current());
    }
    seek(second);
  });
  track.addEventListener("lostpointercapture", () => {
    const held = drag;
    drag = null;
    if (held && !same(held.marks, held.from)) commit([held.marks, chosen], held.before);
  });
}

watcher.screen.addEventListener("timeupdate", drawHead);
watcher.screen.addEventListener("play", function follow() {
  isUntouched = false;
  drawHead();
  if (!watcher.screen.paused) requestAnimationFrame(follow);
});
addEventListener("hashchange", () => sync.labels && openVideo(new URLSearchParams(location.hash.slice(1)).get("video")));
