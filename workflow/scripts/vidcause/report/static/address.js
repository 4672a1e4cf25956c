// What the reader has chosen is kept in the address, so that Back, a reload and a shared link show the same.
"use strict";

const asked = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** An empty value takes its name out of the address. Back undoes a change only if it is a step. */
function amend(changes, isStep, state = null) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href !== location.href) history[isStep ? "pushState" : "replaceState"](state, "", address);
}
