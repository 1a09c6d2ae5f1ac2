// Text that is selected in the document becomes the passage to add as a claim.

const element = (id) => document.getElementById(id);

document.addEventListener("selectionchange", () => {
  const selection = getSelection(), text = element("text");
  if (selection.isCollapsed || !selection.containsNode(text, true)) return;
  const range = selection.getRangeAt(0).cloneRange(), before = new Range();
  if (!text.contains(range.startContainer)) range.setStart(text, 0);
  if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  element("passage").value = range.toString().trim();
  // Counted as the server counts: by code point, and without white space.
  element("near").value = [...before.toString().replace(/\s/g, "")].length;
});

// A drag that ends on a highlight selects, and does not follow its link.
document.addEventListener("click", (event) => {
  if (event.target.closest("#text a") && !getSelection().isCollapsed) event.preventDefault();
});

// An address names a row or a highlight, and the browser goes only to that one. Its other half comes into sight too.
addEventListener("load", () => {
  const [, start] = location.hash.match(/^#(?:row|at)-(\d+)/) ?? [];
  const highlight = element(`at-${start}`), text = element("text");
  if (!highlight || text.scrollHeight <= text.clientHeight) return;
  if (location.hash === `#${highlight.id}`) element(highlight.hash.slice(1)).scrollIntoView();
  else text.scrollTop += highlight.getBoundingClientRect().top - text.getBoundingClientRect().top - text.clientHeight / 3;
});
