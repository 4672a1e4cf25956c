// WhyAct's clips: the words, and a score for each reason.
"use strict";

function reasonList(clip) {
  const areTiny = clip.reasons.some(({ score, chosen }) => chosen && score < 0.005); // as T5's likelihoods are
  return html(
    "ul",
    { class: "reasons" },
    clip.reasons.map(({ text, score, chosen, right }) =>
      html(
        "li",
        { class: chosen && "chosen" },
        html("span", {}, text, right && html("span", { class: "verdict", role: "img", "aria-label": "annotated" }, " ✓")),
        score != null && [
          html("span", { class: "track" }, html("i", { style: `width:${100 * Math.min(1, Math.max(0, score))}%` })),
          html("span", { class: "value" }, areTiny ? figure(score) : score.toFixed(2)),
        ],
      ),
    ),
  );
}

function clipCard(clip) {
  const click = () => play(clip, clip.start, clip.stop);
  const poster = clip.frame && html("span", { class: "picture" }, html("img", { src: clip.frame, alt: "" }));
  return html(
    "article",
    { class: "card" },
    html(
      "header",
      {},
      html("h3", { dir: "auto" }, clip.action),
      !clip.frame && (clip.file || clip.url) && html("button", { class: "link", click }, "Play"),
    ),
    html("p", { class: "facts", dir: "auto" }, `${clip.title} · ${clock(clip.start)}–${clock(clip.stop)}`),
    html(
      "div",
      { class: "words" },
      clip.frame && html("button", { class: "frame", "aria-label": "Play the clip", click }, poster),
      html("p", {}, clip.text.map(([text, role]) => (role ? html("mark", { class: role }, text) : text))),
    ),
    clip.reason ? html("p", { class: "why-not" }, clip.reason) : reasonList(clip),
  );
}

const vlogCard = (vlog) =>
  html(
    "article",
    { class: "card" },
    html(
      "header",
      {},
      html("h3", { dir: "auto" }, vlog.title),
      vlog.url && html("a", { href: vlog.url, target: "_blank", rel: "noreferrer" }, "Watch it online"),
    ),
    html("p", { class: "facts" }, vlog.title !== vlog.id && `${vlog.id} `, html("span", { class: "tag" }, vlog.status)),
    html("p", { class: "why-not" }, vlog.reason),
  );

const clips = embedded("records");
const part = (name) => clips.filter((clip) => clip.part === name);
browse({
  views: {
    Mined: part("mined"),
    Test: part("test"),
    Dev: part("dev"),
    "Rejected clips": part("dropped"),
    "Vlogs left out": embedded("vlogs"),
  },
  card: (one) => (one.part ? clipCard(one) : vlogCard(one)),
  words: (one) => [one.title, one.id, one.status, one.text?.map(([text]) => text).join(""), one.reason],
  actionOf: (clip) => clip.action,
});
playable(clips);
