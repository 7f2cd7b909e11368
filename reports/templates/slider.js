// Draws one stored epoch of a latent graph. Positions are in thousandths of the side.
for (const box of document.querySelectorAll(".slider")) {
  const { colors, classes, frames } = JSON.parse(box.querySelector("script").textContent);
  const [input, output, canvas] = ["input", "output", "canvas"].map((tag) => box.querySelector(tag));
  const pen = canvas.getContext("2d");
  const draw = () => {
    const { title, x, y, neighbors } = frames[input.value];
    const at = (node) => [50 + 1.1 * x[node], 1150 - 1.1 * y[node]];
    const edges = neighbors.length * neighbors[0].length;
    output.textContent = title;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.strokeStyle = `rgba(70, 70, 70, ${Math.min(0.5, Math.max(0.04, 12 / Math.sqrt(edges)))})`;
    pen.beginPath();
    neighbors.forEach((row, node) => {
      for (const other of row.filter((other) => other >= 0)) {
        pen.moveTo(...at(node));
        pen.lineTo(...at(other));
      }
    });
    pen.stroke();
    const radius = Math.min(9, Math.max(3, 200 / Math.sqrt(x.length)));
    classes.forEach((kind, node) => {
      pen.fillStyle = colors.at(kind);
      pen.beginPath();
      pen.arc(...at(node), radius, 0, 2 * Math.PI);
      pen.fill();
    });
  };
  input.max = frames.length - 1;
  input.addEventListener("input", draw);
  box.addEventListener("toggle", draw);
}
