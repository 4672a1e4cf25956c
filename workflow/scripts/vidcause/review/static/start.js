"use strict";

const watcher = new Watcher(byId("screen"), byId("unseen"));
let latest = null;

function show(hit) {
  byId("playing").textContent = `${hit.video_id} · ${clock(hit.start_s)}`;
  byId("player").showModal();
  watcher.open(hit.category, hit.video_id, hit.start_s);
}

function hitCard(hit, phrase) {
  const problem = html("p", { class: "notice", role: "alert", hidden: true });
  const suggested = phrase.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const name = html("input", { required: true, value: suggested.join("_").slice(0, 40), "aria-label": "The category's name" });
  const submit = async (event) => {
    event.preventDefault();
    const example = { name: name.value.trim(), phrase, video: hit.video_id, marks: [["action", hit.start_s, hit.stop_s]] };
    const reply = await ask(`/review/${hit.category}/categories`, "POST", example);
    if (!reply.problem) return location.assign(`${reply.page}#${new URLSearchParams({ video: hit.video_id })}`);
    Object.assign(problem, { textContent: reply.problem, hidden: false });
  };
  const src = `/review/${hit.category}/still/${hit.time_s}?${new URLSearchParams({ video: hit.video_id })}`;
  const picture = hit.path ? html("img", { src, alt: "" }) : "No picture";
  return html(
    "div",
    { class: "card hit" },
    html("button", { class: "picture", "aria-label": `Play ${hit.video_id}`, click: () => show(hit) }, picture),
    html("b", {}, hit.video_id),
    html("small", {}, `${clock(hit.start_s)}–${clock(hit.stop_s)} · ${figure(hit.score)}`),
    hit.locked
      ? html("small", {}, `It is ${hit.locked}, so it cannot teach.`)
      : html("form", { class: "commands minor", submit }, name, html("button", {}, "Start a category")),
    problem,
  );
}

byId("search").addEventListener("submit", async (event) => {
  event.preventDefault();
  const phrase = (latest = byId("phrase").value);
  byId("status").textContent = "Searching…";
  const reply = await ask(`/review/search.json?${new URLSearchParams({ phrase })}`);
  if (phrase !== latest) return;
  const found = reply.hits?.length ? "Choose a moment as the first example of a new category." : "No video is encoded yet.";
  byId("status").textContent = reply.problem ?? found;
  byId("hits").replaceChildren(...(reply.hits ?? []).map((hit) => hitCard(hit, phrase)));
});
byId("player").addEventListener("click", (event) => event.target === byId("player") && byId("player").close());
byId("player").addEventListener("close", () => watcher.close());
