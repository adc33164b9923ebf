// Sorts and searches the table of students.
const body = document.querySelector("#students tbody");
const headings = [...document.querySelectorAll("#students th")];
const order = new Intl.Collator(document.documentElement.lang, { numeric: true });
const rows = [...body.rows].map((row) => ({ row, text: [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase() }));

headings.forEach((heading, column) => {
  heading.querySelector("button").onclick = () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = rows.map(({ row }) => ({ row, score: row.cells[column].dataset.score, text: row.cells[column].textContent }));
    keyed.sort((a, b) => sign * (a.score ? a.score - b.score : order.compare(a.text, b.text)));
    body.replaceChildren(...keyed.map(({ row }) => row));
  };
});

document.querySelector("#search").oninput = (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
};
