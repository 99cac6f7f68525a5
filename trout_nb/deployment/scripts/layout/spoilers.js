// Gives a healthy page one flaw, to prove that it would be found there. Each gives the styles that make its flaw,
// or nothing if the page has no part that could have it.

const plainText = (parts, letters = 4) => {
  const isPlain = (part) => isUncut(part.inner) && squeeze(part.text.data).length >= letters && part.node !== document.body;
  return parts.texts.find((part) => !part.pinned && isPlain(part)) ?? parts.texts.find(isPlain);
};
const styled = (part, css) => part && [[part.node, css]];

const SPOILERS = {
  sideways: () => !trout.stepped && [[document.documentElement, "overflow-x: auto"], [document.body, "min-width: 150vw"]],
  out_of_reach: (parts) => styled(parts.controls.find(({ room }) => isUncut(room)), "position: relative; left: -200vw"),
  under_another: (parts) => {
    const first = plainText(parts);
    const bar = first && parts.texts.findLast(({ node, parent }) => !node.contains(first.node) && !first.node.contains(node) && !holdsFixed(parent.style));
    return styled(bar, "position: fixed; inset: 0; margin: 0; width: auto; height: auto; max-width: none; z-index: 2147483647; background: gray");
  },
  overlapping: (parts) => styled(plainText(parts, 12), "display: inline-block; width: 4em; white-space: normal; overflow-wrap: anywhere; line-height: 0.1; padding: 1em 0"),
  cut_off: (parts) => styled(plainText(parts), "display: inline-block; width: 1em; min-width: 0; padding: 0; white-space: nowrap; overflow: hidden"),
  squeezed: (parts) => styled(plainText(parts, 6), "display: inline-block; width: 1em; min-width: 0; padding: 0; white-space: normal; word-break: break-all"),
  faint: (parts) => styled(plainText(parts), "color: gray; -webkit-text-fill-color: gray; background: gray; text-shadow: none"),
  collapsed: (parts) => {
    const cells = parts.groups.map(({ node }) => cellsOf(node)).find((found) => found.length >= 3);
    return cells && [[cells[0].parentElement, "display: grid"], ...cells.map((cell) => [cell, "grid-area: 1 / 1"])];
  },
  stretched: (parts) => {
    const picture = parts.pictures.find(canStretch);
    return styled(picture, `object-fit: fill; min-width: 0; min-height: 0; width: 40px; height: ${(80 * picture?.node.naturalHeight) / picture?.node.naturalWidth}px`);
  },
  sizeless: (parts) => styled(parts.pictures.find((part) => isPhoto(part) && !part.decorative), "height: 0; min-height: 0; padding: 0; border: 0"),
  bare: (parts) => {
    const chart = parts.drawings.filter(isChart).find(hasMarks);
    return chart && (chart.node.tagName === "CANVAS" ? styled(chart, "height: 0") : [...chart.node.querySelectorAll(SHAPES)].map((shape) => [shape, "display: none"]));
  },
};
