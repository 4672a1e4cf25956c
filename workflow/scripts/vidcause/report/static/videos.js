// A category's videos: three frames above a timeline, as in figure 4 of the paper.
"use strict";

const MOMENTS = ["initial", "action", "end"];
const NAMES = ["Initial", "Action", "End"];

/** Features alone have nothing to play. */
const opens = (video) => !video.noPixels || video.url;

function frame(video, index) {
  const { at, frame: picture } = video.moments[index];
  const labelled = (video.truth ?? []).filter(([label]) => label === index + 1);
  const right = labelled.some(([, start, stop]) => start <= at && at < stop);
  const verdict = labelled.length > 0 && (right ? "agrees with the ground truth" : "differs from the ground truth");
  // Second t is the frame at t + 0.5 s.
  const click = () => opens(video) && play(video, at + 0.5);
  return html(
    opens(video) ? "button" : "div",
    { class: `frame ${MOMENTS[index]}`, title: verdict, click },
    !video.noPixels && html("span", { class: "picture" }, picture ? html("img", { src: picture, alt: "" }) : "No frame"),
    html(
      "span",
      { class: "caption" },
      html("b", {}, NAMES[index]),
      clock(at),
      verdict && html("span", { class: "verdict", role: "img", "aria-label": verdict }, right ? "✓" : "✗"),
    ),
  );
}

/** Each moment has a lane of its own, so that no one has to tell them by colour. */
function lane(video, index, bytes) {
  const share = (seconds) => `${(100 * seconds) / video.seconds}%`;
  const span = (kind, start, stop) => html("i", { class: kind, style: `left:${share(start)};width:${share(stop - start)}` });
  const { at, start, stop } = video.moments[index];
  const points = bytes.length / 3;
  let outline = "M0,255";
  for (let x = 0; x < points; x++) outline += `V${255 - bytes.charCodeAt(index * points + x)}H${x + 1}`;
  return html(
    "div",
    { class: `lane ${MOMENTS[index]}` },
    (video.truth ?? []).filter(([label]) => label === index + 1).map(([, from, to]) => span("truth", from, to)),
    svg("svg", { viewBox: `0 0 ${points} 255`, preserveAspectRatio: "none" }, svg("path", { d: `${outline}V255Z` })),
    video.occurrences.map((phases) => phases[index] && span("occurrence", ...phases[index])),
    span("interval", start, stop),
    html("i", { class: "pin", style: `left:${share(at + 0.5)}` }),
  );
}

function timeline(video) {
  const bytes = atob(video.scores);
  const cursor = html("i", { class: "cursor" });
  const shareAt = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    return Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
  };
  const pointermove = (event) => {
    cursor.style.left = `${100 * shareAt(event)}%`;
    cursor.dataset.time = clock(shareAt(event) * video.seconds);
  };
  const click = (event) => opens(video) && play(video, shareAt(event) * video.seconds);
  return html(
    "div",
    { class: "timeline", "aria-hidden": "true" }, // the frames give the same to a keyboard and a screen reader
    html("div", { class: "names" }, NAMES.map((name) => html("span", {}, name))),
    html("div", { class: "lanes", click, pointermove }, MOMENTS.map((_, index) => lane(video, index, bytes)), cursor),
    html("div", { class: "ends" }, html("span", {}, "0:00"), html("span", {}, clock(video.seconds))),
  );
}

const tagsOf = (video) =>
  [
    video.given && "given",
    video.found === false && (video.given ? "no change" : "not found"),
    video.occurrences?.length > 1 && `${video.occurrences.length} times`,
    video.truth?.length === 0 && "annotated: no change",
    video.below && "below θ",
    video.status !== "kept" && video.status,
  ].filter(Boolean);

function videoCard(video) {
  const facts = [
    video.title !== video.id && video.id,
    video.relevance != null && `relevance ${video.relevance.toPrecision(3)}`,
    !video.moments && video.duration != null && clock(video.duration),
    video.held_out_as && video.held_out_as !== "annotated" && `held out: ${video.held_out_as}`,
    !video.file && !video.noPixels && video.status === "kept" && "video deleted",
  ];
  return html(
    "article",
    { class: video.found === false ? "card unfound" : "card" },
    html(
      "header",
      {},
      html("h3", { dir: "auto" }, video.moments ? html("a", { href: `video.html?id=${video.page}` }, video.title) : video.title),
      video.moments
        ? !video.given && html("span", { class: "score" }, html("small", {}, "confidence "), figure(video.confidence))
        : (video.file || video.url) && html("button", { class: "link", click: () => play(video, 0) }, "Play"),
    ),
    html(
      "p",
      { class: "facts" },
      facts.filter(Boolean).join(" · "),
      tagsOf(video).flatMap((tag) => [" ", html("span", { class: "tag" }, tag)]),
    ),
    video.reason && html("p", { class: "why-not" }, video.reason),
    video.moments && [html("div", { class: "frames" }, MOMENTS.map((_, index) => frame(video, index))), timeline(video)],
  );
}

const videos = embedded("records");
const scored = videos.filter((video) => video.moments && !video.given);
browse({
  views: {
    "Most confident": scored,
    "Least confident": [...scored].reverse(),
    "Not found": scored.filter((video) => !video.found),
    Given: videos.filter((video) => video.given),
    Annotated: scored.filter((video) => video.truth),
    Kept: videos.filter((video) => video.status === "kept" && !video.moments),
    "Below θ": videos.filter((video) => video.below).sort((a, b) => a.relevance - b.relevance),
    Rejected: videos.filter((video) => ["dropped", "failed"].includes(video.status)),
    Pending: videos.filter((video) => video.status === "pending"),
  },
  card: videoCard,
  words: (video) => [video.title, video.id, video.name, video.reason, tagsOf(video)],
});
playable(videos);
