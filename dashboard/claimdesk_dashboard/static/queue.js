// Triage by keyboard. Rows change where they are, and leave the list only when their reader acts on them.

import { load } from "./desk.js";

const REFRESH_MS = 4000, IDLE_REFRESH_MS = 15000;

const element = (id) => document.getElementById(id);
const queue = () => element("queue").dataset;
const rows = () => [...document.querySelectorAll(".claims > li:not([hidden])")];
const current = () => document.activeElement.closest(".claims > li");
const box = (row) => row.querySelector("input");
const version = (row) => row.querySelector(".version");
const link = (row) => row.querySelector("a");
const selected = () => rows().filter((row) => box(row).checked);
const say = (message) => (element("outcome").textContent = message);
const fetched = (url, options) => load(url, options).catch(() => null);

// What outlasts opening a claim: the steps to undo, and the row and the ticks in the latest reading.
const memoryKey = `queue-${queue().user}`;
const recall = () => JSON.parse(sessionStorage.getItem(memoryKey)) ?? { undoable: [] };
const remember = (news) => sessionStorage.setItem(memoryKey, JSON.stringify({ ...recall(), ...news }));

let finished = Promise.resolve(), stepsBegun = 0, stepsDone = 0, warnedKey = null;

// Keys pressed in quick succession take effect in their order, however slow the network.
function inTurn(step) {
  stepsBegun += 1;
  finished = finished.then(step).catch(reportError).then(() => {
    stepsDone += 1;
    showControls();
  });
}

function showControls() {
  const count = selected().length, last = recall().undoable.at(-1);
  Object.assign(element("selected"), { textContent: `${count} selected`, hidden: !count });
  element("merge").hidden = count < 2;
  Object.assign(element("all"), { checked: count > 0, indeterminate: count > 0 && count < rows().length });
  Object.assign(element("undo"), { hidden: !last, title: last?.message ?? "" });
}

function focus(row) {
  if (row && !row.hidden) link(row).focus();
}

function move(by) {
  const shown = rows();
  focus(shown[Math.max(shown.indexOf(current()) + by, 0)] ?? current());
}

function selectAll(checked) {
  rows().forEach((row) => (box(row).checked = checked));
}

function inSight(row) {
  const { top, bottom } = box(row).getBoundingClientRect();
  return bottom > document.querySelector(".toolbar").getBoundingClientRect().bottom && top < innerHeight;
}

// The link and the checkbox stay, and with them the focus and the tick.
function update(row, fresh) {
  version(row).value = version(fresh).value;
  for (const part of [".byline", ".suggested"]) {
    const [old, now] = [row, fresh].map((one) => one.querySelector(part));
    if (old.textContent === now.textContent) continue;
    if (old.contains(document.activeElement)) focus(row);
    if (old.querySelector(".why[open]")) now.querySelector(".why").open = true;
    old.replaceWith(now);
  }
}

// The first page's address names no reading, so that reloading or bookmarking it gives the latest order.
function notePage() {
  history.replaceState({ here: queue().here }, "", queue().address);
  sessionStorage.setItem("queue", queue().here);
}

async function show(address) {
  const fresh = (await fetched(address))?.getElementById("queue");
  if (fresh) element("queue").replaceWith(fresh);
  notePage();
}

async function resume(address) {
  if (address) await show(address);
  else notePage();
  const { place } = recall();
  if (place?.here !== queue().here) return;
  rows().forEach((row) => (box(row).checked = place.ticked.includes(row.id)));
  focus(place.nearest.map(element).find((row) => row && !row.hidden));
}

// The ids of a row, of those below it and then of those above it: where to go if it leaves the list.
function nearest(row) {
  const ids = rows().map((one) => one.id), at = ids.indexOf(row?.id);
  return at < 0 ? [] : [...ids.slice(at), ...ids.slice(0, at).reverse()];
}

function rememberPlace(row = current()) {
  remember({ place: { here: queue().here, nearest: nearest(row), ticked: selected().map((one) => one.id) } });
}

// An action names each story's version as its reader saw it, and is refused if someone has acted since.
const versionsOf = (some) => Object.fromEntries(some.map((row) => [box(row).value, version(row).value]));

async function send(action, versions) {
  const form = element("triage");
  const body = new URLSearchParams({ action, rows: 1, csrf_token: form.elements.csrf_token.value });
  for (const [id, seen] of Object.entries(versions)) {
    body.append("id", id);
    body.append(`version-${id}`, seen);
  }
  const chosen = (await fetched(form.getAttribute("action"), { method: "POST", body }))?.getElementById("chosen");
  if (!chosen) {
    say("That did not work. Reload the page.");
    return null;
  }
  const places = nearest(current());
  selectAll(false);
  for (const id in versions) {
    const row = element(`story-${id}`), fresh = chosen.querySelector(`#story-${id}`);
    if (row && fresh) update(row, fresh);
    if (row) row.hidden = !fresh || fresh.hidden; // an erased or merged story has no fresh row
  }
  focus(places.map(element).find((row) => !row.hidden));
  const { message, undo } = chosen.dataset, changed = JSON.parse(chosen.dataset.changed);
  const now = versionsOf(changed.map((id) => chosen.querySelector(`#story-${id}`)));
  carryForward(now);
  say(message);
  return { message, undo, versions: now, here: queue().here };
}

// The reader's own later steps do not make an earlier one too old to undo.
function carryForward(versions) {
  const { undoable } = recall();
  for (const step of undoable) {
    for (const id in step.versions) step.versions[id] = versions[id] ?? step.versions[id];
  }
  remember({ undoable });
}

async function act(action) {
  const chosen = selected().length ? selected() : [current()].filter(Boolean);
  const done = await send(action, versionsOf(chosen));
  if (!done) return;
  if (Object.keys(done.versions).length) remember({ undoable: [...recall().undoable, done] });
  if (rows().length) return;
  await show(queue().here); // which passes over an emptied page
  focus(rows()[0]);
  say(done.message);
}

// A key is pressed without a look at the toolbar, so it asks before it acts on rows that are out of sight.
async function actByKey(key, action) {
  const unseen = selected().filter((row) => !inSight(row)).length;
  if (!unseen || warnedKey === key) return act(action);
  say(`${unseen} of the selected rows ${unseen === 1 ? "is" : "are"} out of sight. Press ${key} again, or Esc to clear.`);
  return key;
}

async function undo() {
  const last = recall().undoable.at(-1), undone = last && (await send(last.undo, last.versions));
  if (!undone) return;
  remember({ undoable: recall().undoable.slice(0, -1) });
  if (!Object.keys(last.versions).some((id) => element(`story-${id}`))) await show(last.here);
  focus(rows().find((row) => box(row).value in last.versions));
  say(undone.message);
}

function open(row) {
  if (!row) return;
  rememberPlace(row);
  location.assign(link(row).href);
}

// Verdicts, colleagues' work and the count of new stories come in without a reload.
async function refresh() {
  const begun = stepsBegun, wasBusy = begun !== stepsDone;
  const fresh = (await fetched(queue().here))?.getElementById("queue");
  // An answer that crossed with one of the reader's own steps may be older than the page.
  if (wasBusy || begun !== stepsBegun || fresh?.dataset.here !== queue().here) return;
  for (const row of fresh.querySelectorAll(".claims > li")) {
    if (element(row.id)) update(element(row.id), row);
    else document.querySelector(".claims").append(row);
  }
  for (const row of rows().filter((one) => !fresh.querySelector(`#${one.id}`))) {
    row.querySelector(".suggested").textContent = "Now part of another story, or erased";
    row.classList.add("gone");
  }
  for (const part of fresh.querySelectorAll("#new, #next")) {
    if (part.innerHTML !== element(part.id).innerHTML) element(part.id).replaceWith(part);
  }
}

async function keepFresh() {
  for (;;) {
    const waiting = document.querySelector(".claims .waiting");
    await new Promise((wake) => setTimeout(wake, waiting ? REFRESH_MS : IDLE_REFRESH_MS));
    if (!document.hidden) await refresh();
  }
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  x: () => current() && box(current()).click(),
  d: () => actByKey("d", "dismiss"),
  a: () => actByKey("a", "take"),
  u: undo,
  Enter: () => open(current()),
  Escape: () => {
    selectAll(false);
    say("");
  },
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches(".filters :is(input, select)")) {
    if (key !== "Escape") return;
    target.blur();
  } else if (key === "/") document.querySelector("[type=search]").focus();
  else if (key === "Enter" && !target.matches("body, .what > a, #triage [type=checkbox]")) return;
  else if (keys[key]) inTurn(async () => (warnedKey = await keys[key]()));
  else return;
  event.preventDefault();
});
document.addEventListener("submit", (event) => {
  if (event.target.id !== "triage" || event.submitter.id === "merge") return;
  event.preventDefault();
  inTurn(() => act(event.submitter.value));
});
document.addEventListener("change", ({ target }) => {
  if (target.id === "all") selectAll(target.checked);
  warnedKey = null;
  showControls();
});
document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.id === "undo") inTurn(undo);
  if (!target.closest(".what > a") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  inTurn(() => open(target.closest("li")));
});

// Back may bring a copy from before the reader's last actions, or another reading altogether.
addEventListener("pageshow", ({ persisted }) => {
  const cameBack = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  inTurn(() => resume(cameBack && history.state?.here));
});
keepFresh();
