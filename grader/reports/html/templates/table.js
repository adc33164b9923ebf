// Sorts and searches the table of students. The address keeps both, so that Back restores them.
const body = document.querySelector("#students tbody");
const search = document.querySelector("#search");
const headings = [...document.querySelectorAll("#students th")];
const order = new Intl.Collator(document.documentElement.lang, { numeric: true });
const rows = [...body.rows].map((row) => ({ row, text: [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase() }));
const state = new URLSearchParams(location.hash.slice(1));

function sort() {
  const column = state.get("sort");
  if (!headings[column]) return;
  const sign = state.get("order") === "descending" ? -1 : 1;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = rows.map(({ row }) => ({ row, score: row.cells[column].dataset.score, text: row.cells[column].textContent }));
  keyed.sort((a, b) => sign * (a.score ? a.score - b.score : order.compare(a.text, b.text)));
  body.replaceChildren(...keyed.map(({ row }) => row));
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
}

function remember(changes) {
  for (const [name, value] of Object.entries(changes)) state.set(name, value);
  history.replaceState(null, "", `#${state}`);
}

headings.forEach((heading, column) => {
  heading.querySelector("button").onclick = () => {
    remember({ sort: column, order: heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending" });
    sort();
  };
});

search.oninput = () => {
  filter();
  remember({ search: search.value });
};

search.value = state.get("search") ?? "";
sort();
filter();
