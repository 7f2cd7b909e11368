// A number opens its panel as a step in the history, so that Back closes it and the page stays where it was.
let opener = null;
function showPanelOfAddress() {
  const wanted = document.getElementById(location.hash.slice(1));
  for (const panel of document.querySelectorAll("dialog[open]")) {
    if (panel === wanted) continue;
    panel.close();
    opener?.focus({ preventScroll: true });
  }
  if (wanted?.matches("dialog:not([open])")) wanted.showModal();
}
function leavePanel(event) {
  event.preventDefault();
  if (history.state?.hasPageBehind) return history.back();
  history.replaceState(null, "", location.pathname + location.search);
  showPanelOfAddress();
}
for (const link of document.querySelectorAll("a.number")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    opener = link;
    history.pushState({ hasPageBehind: true }, "", link.hash);
    showPanelOfAddress();
  });
}
for (const panel of document.querySelectorAll("dialog")) {
  panel.addEventListener("cancel", leavePanel);
  panel.addEventListener("click", (event) => {
    if (event.target === panel || event.target.matches(".close")) leavePanel(event);
  });
}
addEventListener("popstate", showPanelOfAddress);
showPanelOfAddress();

// The contents stand beside the text where report.css makes room for them, and fold away elsewhere.
const contents = document.querySelector("nav details");
if (contents) {
  const wide = matchMedia("(min-width: 70rem)");
  const fold = () => (contents.open = wide.matches);
  wide.addEventListener("change", fold);
  contents.querySelector("ol").addEventListener("click", fold);
  fold();
}

// A table that is wider than its box says so.
const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    target.parentElement.classList.toggle("overflows", target.scrollWidth > target.clientWidth + 1);
  }
});
for (const box of document.querySelectorAll(".scroll")) sizes.observe(box);
