// Draws a stretch of a video's time: the method's scores, and the marks over them.
"use strict";

const share = (second, [from, to]) => `${(100 * (second - from)) / (to - from)}%`;

function markBar([label, start, stop], view, attributes = {}, ...children) {
  const style = `left: ${share(start, view)}; width: ${share(view[0] + stop - start, view)}`;
  return html("span", { ...attributes, class: `mark ${label} ${attributes.class ?? ""}`, style }, ...children);
}

/** The scores come as a byte for each point, one phase after another. */
function scoreCurves(answer, [from, to]) {
  const bytes = Uint8Array.from(atob(answer.scores), (letter) => letter.charCodeAt(0));
  const count = bytes.length / 3;
  const step = answer.seconds / count;
  const curves = Object.keys(LABELS).map((label, lane) => {
    const heights = [...bytes.subarray(lane * count, (lane + 1) * count)];
    return svg("path", { class: label, d: `M0 255${heights.map((height) => `V${255 - height}h${step}`).join("")}V255` });
  });
  return svg("svg", { viewBox: `${from} 0 ${to - from} 255`, preserveAspectRatio: "none" }, curves);
}

function drawTrack(track, view, answer, bars) {
  track.view = view;
  const ends = view.map((second) => html("small", {}, clock(second)));
  track.replaceChildren(...(answer ? [scoreCurves(answer, view)] : []), ...bars, ...ends, html("b", { class: "head" }));
}

function secondAt(track, event) {
  const box = track.getBoundingClientRect();
  const [from, to] = track.view;
  return tenths(from + (to - from) * Math.min(1, Math.max(0, (event.clientX - box.left) / box.width)));
}
