// A number opens its panel as a modal dialog, which Escape closes.
for (const link of document.querySelectorAll("td a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const panel = document.getElementById(link.hash.slice(1));
    panel.addEventListener("close", () => link.focus({ preventScroll: true }), { once: true });
    panel.showModal();
  });
}
for (const panel of document.querySelectorAll("dialog")) {
  panel.addEventListener("click", (event) => {
    if (event.target === panel || event.target.matches(".close")) {
      event.preventDefault();
      panel.close();
      if (panel.matches(":target")) location.hash = "closed";
    }
  });
}

const contents = document.querySelector("nav details");
contents?.querySelector("ol").addEventListener("click", () => (contents.open = false));

// A table that is wider than its box says so.
const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    target.parentElement.classList.toggle("overflows", target.scrollWidth > target.clientWidth + 1);
  }
});
for (const box of document.querySelectorAll(".scroll")) sizes.observe(box);
