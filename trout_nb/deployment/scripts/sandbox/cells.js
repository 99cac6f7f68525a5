// Every run of text and every field's value, with its place in the page's tree.

function ancestorsOf(node) {
  const found = [];
  for (let above = node; above; above = above.parentElement) found.unshift(above);
  return found;
}

function columnOf(node) {
  const cell = node.closest("td");
  const [row, headers] = [cell?.parentElement, cell?.closest("table")?.tHead?.rows[0]];
  return headers && row.cells.length === headers.cells.length ? squeeze(headers.cells[cell.cellIndex].textContent) : "";
}

trout.readExactly = (runs) => {
  trout.cellNodes = runs.map(({ node }) => node);
  const lines = trout.cellNodes.map(ancestorsOf);
  const cells = runs.map(({ text, node, region, rows, name }, at) => ({
    text, region, rows,
    joint: lines[at].filter((above, depth) => above === lines[at - 1]?.[depth]).length,
    name: name ?? columnOf(node),
    pressable: Boolean(node.closest("button, [role=button], [role=tab]")),
  }));
  return { cells, series: readSeries() };
};
