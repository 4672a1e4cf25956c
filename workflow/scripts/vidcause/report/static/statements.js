// What speakers say of why they act: the two quotes, and the moment to play.
"use strict";

const videos = new Map(Object.entries(embedded("videos")));

function statementCard(said) {
  const video = videos.get(said.video_id);
  const click = () => play(video, said.start, said.stop);
  return html(
    "article",
    { class: "card" },
    html(
      "header",
      {},
      html("h3", { dir: "auto" }, said.name),
      (video.file || video.url) && html("button", { class: "link", click }, "Play"),
    ),
    html(
      "p",
      { class: "facts", dir: "auto" },
      html("a", { href: `video.html?id=${video.id}` }, video.title),
      ` · ${clock(said.time_s)} · confidence ${said.confidence.toFixed(2)}`,
    ),
    html("p", {}, html("mark", { class: "verb" }, said.action), " ← ", html("mark", { class: "marker" }, said.reason)),
  );
}

browse({
  views: { Statements: embedded("records") },
  card: statementCard,
  words: (said) => [videos.get(said.video_id).title, videos.get(said.video_id).name, said.action, said.reason],
  actionOf: (said) => said.name,
});
playable([...videos.values()]);
