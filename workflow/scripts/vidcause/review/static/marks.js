// A mark is [label, start, stop]. These functions give new lists, in order of time and with no overlap.
"use strict";

const LABELS = { initial: "Initial state", action: "Action", end: "End state" };
const SHORTEST = 0.2;
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const tenths = (second) => Math.round(second * 10) / 10;

/** The others give way to `mark`. */
function withMark(marks, mark) {
  const [, from, to] = mark;
  const pieces = marks.flatMap((other) => {
    const [label, start, stop] = other;
    if (stop <= from || start >= to) return [other];
    return [[label, start, from], [label, to, stop]].filter((piece) => tenths(piece[2] - piece[1]) >= SHORTEST);
  });
  return [...pieces, mark].sort((one, other) => one[1] - other[1]);
}

/** An action takes its two states with it. */
function withoutMark(marks, index) {
  const isOwn = (place, label) => marks[index][0] === "action" && marks[place][0] === label;
  const goes = (place) =>
    place === index || (place === index - 1 && isOwn(place, "initial")) || (place === index + 1 && isOwn(place, "end"));
  return marks.filter((_, place) => !goes(place));
}

/** Moves the start (edge 1) or the stop (edge 2) of one mark. Returns the new list, and the mark as it is now. */
function withEdge(marks, index, edge, second, length) {
  const old = marks[index];
  const mark = old.with(edge, second);
  if (tenths(mark[2] - mark[1]) < SHORTEST) {
    // Past its other edge, the mark was in the wrong place altogether, and so were its states.
    const size = old[2] - old[1];
    const [start, stop] = edge === 1 ? [second, second + size] : [second - size, second];
    const moved = fitted(old[0], start, stop, length);
    return [withMark(withoutMark(marks, index), moved), moved];
  }
  // A neighbour that touched this edge keeps touching it.
  const follows = (other) => (other[3 - edge] === old[edge] ? other.with(3 - edge, second) : other);
  const others = marks.filter((other) => other !== old).map(follows);
  return [withMark(others.filter((other) => other[2] > other[1]), mark), mark];
}

function fitted(label, start, stop, length) {
  const from = tenths(Math.max(0, Math.min(start, length - SHORTEST)));
  return [label, from, tenths(Math.max(from + SHORTEST, Math.min(stop, length)))];
}
