// Every change and stated reason of a video on one timeline. With `?id=` the page is that video's; without, it lists all.
"use strict";

const span = (start, stop) => `${clock(start)}–${clock(stop)}`;
const opens = (video) => !video.noPixels || video.url;

function lanes(video) {
  const length = Math.max(video.duration ?? 1, ...video.events.map((event) => event.stop));
  const share = (seconds) => `${(100 * seconds) / length}%`;
  const mark = ([kind, start, stop], title) =>
    html("i", {
      class: `phase ${kind}`,
      title,
      style: `left:${share(Math.max(0, start))};width:${share(stop - start)}`,
      click: () => opens(video) && play(video, start, stop),
    });
  const marks = (event) =>
    event.phases?.map((phase) => mark(phase, `${phase[0]} ${span(phase[1], phase[2])}`)) ?? [
      mark(["said", event.start, event.stop], `${event.action} ← ${event.reason}`),
    ];
  const laneOf = (event) => (event.phases ? event.name : "Stated reasons");
  const lane = (name) => [
    html("span", {}, name),
    html("div", { class: "lane" }, video.events.filter((event) => laneOf(event) === name).flatMap(marks)),
  ];
  return html(
    "div",
    { class: "events", "aria-hidden": "true" }, // the list gives the same to a keyboard and a screen reader
    [...new Set(video.events.map(laneOf))].flatMap(lane),
    html("div", { class: "ends" }, html("span", {}, "0:00"), html("span", {}, clock(length))),
  );
}

function facts(video) {
  const changes = video.events.filter((event) => event.phases).length;
  const counted = (count, noun) => count && `${count} ${noun}${count > 1 ? "s" : ""}`;
  const all = [counted(changes, "change"), counted(video.events.length - changes, "stated reason")].filter(Boolean);
  return [video.videoId !== video.title && video.videoId, all.join(", ") || "Nothing was found"].filter(Boolean).join(" · ");
}

const videoCard = (video) =>
  html(
    "article",
    { class: "card" },
    html("h3", { dir: "auto" }, html("a", { href: `?id=${video.id}` }, video.title)),
    html("p", { class: "facts" }, facts(video)),
    video.events.length && lanes(video),
  );

function eventRow(video, event) {
  const when = span(event.start, event.stop);
  const what = event.phases
    ? [
        html("a", { href: `changeit-${event.name}.html?${new URLSearchParams({ search: video.videoId })}` }, event.name),
        html("small", {}, event.phases.map(([name, start, stop]) => `${name} ${span(start, stop)}`).join(" · ")),
      ]
    : [html("mark", { class: "verb" }, event.action), " ← ", html("mark", { class: "marker" }, event.reason)];
  const click = () => play(video, event.start, event.stop);
  return html(
    "tr",
    {},
    html("td", { class: "nowrap" }, opens(video) ? html("button", { class: "link", click }, when) : when),
    html("td", { dir: "auto" }, what),
    html("td", {}, figure(event.confidence)),
  );
}

function showOne(video) {
  const lacking = video.categories.filter((name) => !video.events.some((event) => event.phases && event.name === name));
  const heads = ["Play", "Change, or action ← reason", "Confidence"].map((text) => html("th", {}, text));
  const rows = video.events.map((event) => eventRow(video, event));
  byId("title").textContent = video.title;
  document.title = `${video.title} · ${document.title}`;
  byId("one").append(
    html(
      "div",
      { class: "panel" },
      html("p", { class: "facts" }, facts(video)),
      rows.length && [lanes(video), html("table", { class: "methods" }, html("thead", {}, html("tr", {}, heads)), rows)],
      lacking.length && html("p", { class: "note" }, `Looked for and not found: ${lacking.join(", ")}.`),
    ),
  );
  byId("all").replaceChildren(byId("player"));
}

const videos = embedded("records");
const one = videos.find((video) => video.id === asked("id"));
if (one) showOne(one);
else {
  browse({
    views: {
      "Something found": videos.filter((video) => video.events.length),
      "Nothing found": videos.filter((video) => !video.events.length),
    },
    card: videoCard,
    words: (video) => [video.title, video.videoId, video.name, video.events.map((e) => [e.name, e.action, e.reason])],
  });
}
playable(videos);
