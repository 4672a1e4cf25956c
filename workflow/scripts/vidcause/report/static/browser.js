// Views, search and pages over a list of records. Only one page of cards exists at a time, however long the list is.
"use strict";

const PAGE_SIZE = 12;

/** Whatever its case and accents, and however they are stored. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** `views` maps a name to its records, `words` lists a record's searchable texts, and `actionOf` serves the menu. */
function browse({ views, card, words, actionOf }) {
  const names = Object.keys(views).filter((name) => views[name].length);
  const fields = ["search", "action"].map(byId).filter(Boolean);
  const texts = new Map();
  const textOf = (one) => texts.get(one) ?? texts.set(one, folded(words(one).flat(2).join(" "))).get(one);
  let view, page, shown;

  const choose = (name) => go({ view: name, page: null });
  const buttons = names.map((name) => html("button", { click: () => choose(name) }, name, " ", html("small")));
  byId("views").append(...buttons);

  function matching(name) {
    const [wanted, action] = [folded(asked("search")).match(/\S+/g) ?? [], actionOf && asked("action")];
    const passes = (one) => (!action || actionOf(one) === action) && wanted.every((word) => textOf(one).includes(word));
    return (views[name] ?? []).filter(passes);
  }

  function show() {
    const choice = JSON.stringify(["view", "page", "search", "action"].map(asked));
    if (choice === shown) return; // only the player has opened or closed, and the focus stays on its card
    shown = choice;
    for (const field of fields) field.value = asked(field.id);
    // If a filter empties the chosen view, one that has a match takes over.
    const chosen = names.includes(asked("view")) ? asked("view") : names[0];
    view = [chosen, ...names].find((name) => matching(name).length) ?? chosen;
    const records = matching(view);
    page = Math.max(1, Math.min(parseInt(asked("page")) || 1, Math.ceil(records.length / PAGE_SIZE)));
    const first = (page - 1) * PAGE_SIZE;
    const last = Math.min(first + PAGE_SIZE, records.length);
    const count = (value) => value.toLocaleString("en");
    byId("cards").replaceChildren(...records.slice(first, last).map(card));
    byId("position").textContent = last ? `${count(first + 1)}–${count(last)} of ${count(records.length)}` : "None";
    byId("previous").disabled = !first;
    byId("next").disabled = last === records.length;
    byId("previous").hidden = byId("next").hidden = records.length <= PAGE_SIZE;
    buttons.forEach((button, index) => {
      button.setAttribute("aria-pressed", names[index] === view);
      button.lastChild.textContent = count(matching(names[index]).length);
    });
  }

  function go(changes, isStep = true) {
    amend(changes, isStep);
    show();
  }

  /** From a button further down the page, which must not keep the focus. */
  function jump(changes) {
    go(changes);
    byId("cards").focus({ preventScroll: true });
    byId("views").scrollIntoView();
  }

  byId("previous").addEventListener("click", () => jump({ page: page - 1 }));
  byId("next").addEventListener("click", () => jump({ page: page + 1 }));
  for (const button of document.querySelectorAll("[data-action]")) {
    button.addEventListener("click", () => jump({ action: button.dataset.action, search: null, page: null }));
  }
  for (const field of fields) {
    field.autocomplete = "off"; // or the browser would put back a value of its own
    const isStep = () => field.id === "action" || !asked("search"); // not each letter
    field.addEventListener("input", () => go({ [field.id]: field.value, page: null }, isStep()));
  }
  addEventListener("popstate", show);
  show();
}
