// What every page gets. Each works without it.

const FIRST_WAIT_MS = 150, LONGEST_WAIT_MS = 3000;

export async function load(url, options) {
  const response = await fetch(url, options);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Results appear without a reload: the waiting part is fetched again until it is done.
async function follow(live) {
  let shown = live.outerHTML;
  for (let wait = FIRST_WAIT_MS; live.dataset.waiting; wait = Math.min(wait * 1.15, LONGEST_WAIT_MS)) {
    await new Promise((resume) => setTimeout(resume, live.dataset.every ?? wait));
    const fresh = (await load(live.dataset.waiting).catch(() => null))?.getElementById(live.id);
    if (fresh && fresh.outerHTML !== shown) {
      shown = fresh.outerHTML;
      live.replaceWith(fresh);
      live = fresh;
    }
  }
}

document.querySelectorAll("[data-waiting]").forEach(follow);
document.querySelectorAll("[data-back]").forEach((link) => (link.href = sessionStorage.getItem("queue") ?? link.href));
