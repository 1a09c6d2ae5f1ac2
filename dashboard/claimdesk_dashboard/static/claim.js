// A claim's page. Without this, a draft is kept at each press of a button. With it, also while a person types.

const PAUSE_MS = 600;

const form = document.getElementById("claim");
let timer, keeping, sent;

function keep() {
  timer = null;
  const body = new URLSearchParams(new FormData(form));
  // One at a time, so that an older text never overwrites a newer. A small request can outlive its page.
  const send = () => fetch(form.dataset.keep, { method: "POST", body, keepalive: `${body}`.length < 60_000 });
  const turn = (keeping ? keeping.then(send) : send()).catch(() => null).then((response) => {
    const notice = document.getElementById("kept");
    if (notice) notice.textContent = response?.ok ? "Draft kept" : "Draft not kept yet";
    if (keeping === turn) keeping = null;
  });
  keeping = turn;
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(keep, PAUSE_MS);
});

document.addEventListener("visibilitychange", () => {
  if (!timer) return;
  clearTimeout(timer);
  keep();
});

// A draft that arrived after its review was saved would come back as unsaved work, so the button waits for it.
form.addEventListener("submit", (event) => {
  clearTimeout(timer);
  timer = null;
  if (!keeping) return;
  event.preventDefault();
  if (!sent) keeping.then(() => form.requestSubmit(sent)).finally(() => (sent = null));
  sent = event.submitter;
});

form.addEventListener("keydown", (event) => {
  const group = event.key === "Enter" && event.target.matches("input") && event.target.closest("[data-enter]");
  if (!group) return;
  event.preventDefault();
  group.querySelector("button").click();
});
