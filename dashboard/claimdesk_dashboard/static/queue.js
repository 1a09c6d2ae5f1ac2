// Triage by keyboard. Only the rows that were acted on change, so the list stays put.

import { load } from "./desk.js";

const form = document.getElementById("triage");
const [all, outcome, undoButton] = ["all", "outcome", "undo"].map((id) => document.getElementById(id));
const undoable = [];
let finished = Promise.resolve();

const rows = () => [...document.querySelectorAll(".claims > li:not([hidden])")];
const current = () => document.activeElement.closest(".claims > li");
const box = (row) => row.querySelector("input");
const focus = (row) => row?.querySelector("a").focus();

function move(by) {
  const shown = rows();
  focus(shown[Math.max(shown.indexOf(current()) + by, 0)]);
}

async function send(action, ids) {
  const body = new URLSearchParams({ action, rows: 1, csrf_token: form.elements.csrf_token.value });
  ids.forEach((id) => body.append("id", id));
  const page = await load(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const changed = page?.getElementById("changed");
  outcome.textContent = changed?.dataset.message ?? "That did not work. Reload the page.";
  if (!changed) return null;
  const shown = rows(), place = shown.indexOf(current()), fresh = [...changed.children];
  const nearest = [...shown.slice(place), ...shown.slice(0, place).reverse()].map((row) => row.id);
  fresh.forEach((row) => document.getElementById(row.id)?.replaceWith(row));
  all.checked = false;
  if (place >= 0 && !current()) focus(nearest.map((id) => document.getElementById(id)).find((row) => !row.hidden));
  return { action: changed.dataset.undo, rows: fresh, ids: fresh.map((row) => box(row).value) };
}

async function act(action) {
  const selected = rows().filter((row) => box(row).checked);
  const chosen = selected.length ? selected : [current()].filter(Boolean);
  const inverse = await send(action, chosen.map((row) => box(row).value));
  if (inverse?.ids.length) undoable.push(inverse);
}

async function undo() {
  const last = undoable.at(-1), undone = last && (await send(last.action, last.ids));
  if (undone) {
    undoable.pop();
    focus(undone.rows[0]);
  }
}

// Keys pressed in quick succession take effect in their order.
function inTurn(step) {
  finished = finished.then(step).then(() => (undoButton.hidden = !undoable.length));
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  x: () => current() && box(current()).click(),
  d: () => act("dismiss"),
  a: () => act("take"),
  u: undo,
};

sessionStorage.setItem("queue", location.pathname + location.search);

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("[type=search], select")) return;
  if (event.key === "/") document.querySelector("[type=search]").focus();
  // On a checkbox, Enter would press the form's first button.
  else if (event.key === "Enter" && event.target.matches("[type=checkbox]")) current()?.querySelector("a").click();
  else if (form && keys[event.key]) inTurn(keys[event.key]);
  else return;
  event.preventDefault();
});
form?.addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(() => act(event.submitter.value));
});
all?.addEventListener("change", () => rows().forEach((row) => (box(row).checked = all.checked)));
undoButton?.addEventListener("click", () => inTurn(undo));
