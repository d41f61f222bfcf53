// Starts the page: the theme, the API key, and one flow for each task.

import { annotate } from "./annotate/task.js";
import { changes } from "./changes/task.js";
import { match } from "./match/task.js";
import { setUpAccess } from "./shared/api.js";
import { byId } from "./shared/dom.js";
import { Flow } from "./shared/flow.js";
import { preference } from "./shared/store.js";

const flows = [match, annotate, changes].map((task) => new Flow(task));
const current = () => flows.find(({ task }) => location.hash === `#${task.name}`) ?? flows[0];

function route() {
  for (const flow of flows) {
    flow.element.hidden = flow !== current();
    const link = document.querySelector(`nav a[href="#${flow.task.name}"]`);
    link.ariaCurrent = flow.element.hidden ? null : "page";
  }
  current().start();
}

function setTheme(theme) {
  document.documentElement.dataset.theme = byId("theme").value = theme;
  preference.set("theme", theme);
}

document.querySelector("main").append(...flows.map((flow) => flow.element));
setTheme(preference.get("theme") ?? "");
byId("theme").addEventListener("change", (event) => setTheme(event.target.value));
byId("show-keys").addEventListener("click", () => byId("keys").showModal());
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  if (byId("keys").open || event.defaultPrevented) return;
  const typing = event.target.matches("select, textarea, input:not([type=range], [type=checkbox])");
  if (typing && event.key !== "Escape") return;
  if (event.key === "?") byId("keys").showModal();
  else current().press(event);
});
addEventListener("pointerover", ({ target }) => {
  const clipped = target.closest?.(".clip");
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = clipped ?? {};
  if (scrollWidth > clientWidth || scrollHeight > clientHeight) clipped.title = clipped.textContent;
});
// A file dropped beside a field would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
setUpAccess();
route();
