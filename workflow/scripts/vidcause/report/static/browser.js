// Views, search and pages over a list of records. Only one page of cards exists at a time, however long the list is.
"use strict";

const PAGE_SIZE = 12;

/** `views` maps a name to its records, `words` gives a record's searchable text and `passes` is any other filter. */
function browse({ views, card, words, passes = () => true }) {
  const names = Object.keys(views).filter((name) => views[name].length);
  let view = names[0];
  let page = 0;

  const buttons = names.map((name) => html("button", { click: () => show(name, 0) }, name, " ", html("small")));
  byId("views").append(...buttons);

  function matching(name) {
    const wanted = byId("search").value.trim().toLowerCase();
    return (views[name] ?? []).filter((one) => passes(one) && (!wanted || words(one).toLowerCase().includes(wanted)));
  }

  function show(name, number) {
    [view, page] = [name, number];
    const records = matching(view);
    const first = page * PAGE_SIZE;
    const last = Math.min(first + PAGE_SIZE, records.length);
    const count = (value) => value.toLocaleString("en");
    byId("cards").replaceChildren(...records.slice(first, last).map(card));
    byId("position").textContent = last ? `${count(first + 1)}–${count(last)} of ${count(records.length)}` : "None";
    byId("previous").disabled = !page;
    byId("next").disabled = last === records.length;
    byId("previous").hidden = byId("next").hidden = records.length <= PAGE_SIZE;
    buttons.forEach((button, index) => {
      button.setAttribute("aria-pressed", names[index] === view);
      button.lastChild.textContent = count(matching(names[index]).length);
    });
  }

  function turn(by) {
    show(view, page + by);
    byId("views").scrollIntoView();
  }

  /** After a filter has changed. If it empties this view, one that has a match takes over. */
  const refresh = () => show([view, ...names].find((name) => matching(name).length) ?? view, 0);

  byId("previous").addEventListener("click", () => turn(-1));
  byId("next").addEventListener("click", () => turn(1));
  byId("search").addEventListener("input", refresh);
  refresh();
  return refresh;
}

/** The menu of actions, and the buttons that choose one from it. */
function filterByAction(refresh) {
  byId("action").addEventListener("change", refresh);
  for (const button of document.querySelectorAll("[data-action]")) {
    button.addEventListener("click", () => {
      byId("action").value = button.dataset.action;
      byId("search").value = "";
      refresh();
      byId("views").scrollIntoView();
    });
  }
}
