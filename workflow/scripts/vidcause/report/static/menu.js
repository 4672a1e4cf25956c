// The menu of categories closes on Escape, on a click elsewhere, and when the focus leaves it.
"use strict";

for (const menu of document.querySelectorAll(".menu")) {
  const leave = (event) => (menu.open &&= menu.contains(event.target));
  addEventListener("click", leave);
  addEventListener("focusin", leave);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}
