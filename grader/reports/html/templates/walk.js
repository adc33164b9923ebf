// Steps both paths of each maze together.
function setUpWalks() {
  document.querySelectorAll(".walk").forEach(setUpWalk);
}

function setUpWalk(figure) {
  const slider = figure.querySelector("input");
  if (!slider) return;
  const [rows, columns] = figure.dataset.size.split(",").map(Number);
  const near = ([row, column]) => [Math.max(-1, Math.min(column, columns)), Math.max(-1, Math.min(row, rows))];

  function show(panel, step) {
    const cells = panel.dataset.cells.split(" ").map((cell) => cell.split(",").map(Number));
    const trail = cells.slice(0, step + 1).map(near);
    const [x, y] = trail.at(-1);
    const [fromX, fromY] = trail.findLast(([a, b]) => a !== x || b !== y) ?? [x, y - 1];
    const heading = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
    const walker = panel.querySelector(".walker");
    walker.setAttribute("transform", `translate(${x} ${y}) rotate(${heading})`);
    walker.setAttribute("visibility", "visible");
    panel.querySelector(".trail").setAttribute("points", trail.join(" "));
    const counted = cells[step]?.map((index) => index + Number(figure.dataset.base));
    panel.querySelector("output").value = counted ? `(${counted.join(", ")})` : figure.dataset.ended;
  }

  function update() {
    for (const panel of figure.querySelectorAll(".panel")) show(panel, slider.valueAsNumber);
    figure.querySelector(".slider output").value = Number(figure.dataset.first) + slider.valueAsNumber;
  }

  for (const button of figure.querySelectorAll("button")) {
    button.onclick = () => {
      slider.valueAsNumber += Number(button.dataset.by);
      update();
    };
  }
  slider.oninput = update;
  figure.querySelector(".slider").hidden = false;
  update();
}
