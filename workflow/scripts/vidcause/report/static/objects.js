// The t-SNE of verbs and objects. No palette tells 24 verbs apart, so each is written out and joined to its objects.
"use strict";

const LINE = 14;
const MARGIN = 56;

/** Returns a function that puts a label in the nearest free place to a point, and gives that place. */
function placer(width, height) {
  const taken = [];
  const isFree = (box) =>
    box.x > box.w / 2 && box.x < width - box.w / 2 && box.y > LINE && box.y < height - LINE &&
    taken.every((other) => Math.abs(box.x - other.x) > (box.w + other.w) / 2 || Math.abs(box.y - other.y) > (box.h + other.h) / 2);
  return (x, y, w, h, fixed) => {
    for (let step = 0; !fixed && step < 600; step++) {
      const [reach, angle] = [5 * Math.sqrt(step), 2.4 * step]; // a sunflower's spiral covers the plane evenly
      const box = { x: x + reach * Math.cos(angle) * 1.4, y: y + reach * Math.sin(angle), w, h };
      if (isFree(box)) return taken[taken.push(box) - 1];
    }
    return taken[taken.push({ x, y, w, h }) - 1];
  };
}

function drawObjects(map, points) {
  // A crowded map scrolls sideways on a phone, rather than shrinking its words.
  const width = Math.max(map.parentNode.clientWidth, Math.min(1000, 9 * points.length));
  const height = Math.min(820, 300 + 4 * points.length);
  fill(map, { width, height }, []).replaceChildren();
  const place = placer(width, height);
  const dots = points.map((point) => {
    const r = Math.min(7, 2 + Math.sqrt(point.count));
    const [x, y] = [MARGIN + point.x * (width - 2 * MARGIN), MARGIN / 2 + point.y * (height - MARGIN)];
    return { ...point, ...place(x, y, 2 * r, 2 * r, true), r };
  });

  function label(group, text, kind, x, y) {
    const node = group.appendChild(svg("text", { class: kind }, text));
    const box = place(x, y, node.getComputedTextLength() + 6, LINE + 1);
    fill(node, { x: box.x, y: box.y }, []);
    return box;
  }

  const groups = [...new Set(dots.map((dot) => dot.action))].map((action) => {
    const own = dots.filter((dot) => dot.action === action);
    const median = (axis) => own.map((dot) => dot[axis]).sort((a, b) => a - b)[own.length >> 1];
    const group = map.appendChild(svg("g", { tabindex: 0 }));
    return { own, group, hub: label(group, action, "verb", median("x"), median("y")) };
  });
  for (const { own, group, hub } of groups) {
    for (const dot of own) {
      const box = label(group, dot.object, "noun", dot.x, dot.y);
      const title = svg("title", {}, `${dot.action} ${dot.object}: ${dot.count}`);
      group.prepend(svg("circle", { cx: dot.x, cy: dot.y, r: dot.r }, title));
      group.prepend(svg("path", { d: `M${hub.x},${hub.y}L${dot.x},${dot.y}L${box.x},${box.y}` }));
    }
  }
}

if (byId("map")) {
  const draw = () => drawObjects(byId("map"), embedded("points"));
  draw();
  addEventListener("resize", draw);
}
