// Measures the layout, and tells each flaw as plain data. Whether one is a failure is decided in Python.

const MOST_FLAWS = 12; // Of one kind.
const FINDERS = {
  shrunk, sideways, out_of_reach: outOfReach, under_another: underAnother, overlapping,
  cut_off: cutOff, squeezed, faint, collapsed, stretched, sizeless, bare,
};

let shownBefore = null;
let flaws = [];

// With a modal dialog open, what is behind it is meant to be out of reach.
function partsInSight() {
  const parts = findParts(shownBefore);
  const modal = [...document.querySelectorAll("dialog:modal, [aria-modal=true], :is([role=dialog], [role=alertdialog])[data-state=open]")]
    .findLast((node) => [...parts.texts, ...parts.controls].some((part) => node.contains(part.node)));
  for (const list of modal ? ["texts", "controls", "pictures", "drawings", "groups", "scrollers"] : []) {
    parts[list] = parts[list].filter(({ node }) => modal.contains(node));
  }
  return parts;
}

function flawsIn(parts, kinds = Object.keys(FINDERS)) {
  return kinds.flatMap((kind) => [...FINDERS[kind](parts).take(MOST_FLAWS)].map((flaw) => ({ kind, ...flaw })));
}

const NOUNS = [
  ["table", "table"], ["img", "img"], ["svg, canvas", "drawing"], ["pre", "code"], ["dialog, [role=dialog], [role=alertdialog]", "dialog"],
  ["nav, [role=navigation]", "navigation"], ["header", "header"], ["footer", "footer"], ["form", "form"], ["body", "page"],
];

function nounOf(node) {
  const { display, position } = getComputedStyle(node);
  const noun = roleOf(node) ?? NOUNS.find(([selector]) => node.matches(selector))?.[1];
  if (noun) return noun;
  if (/fixed|sticky/.test(position)) return "bar";
  if (node.children.length > 1 && /grid|flex/.test(display)) return /grid/.test(display) ? "grid" : "row";
  return !node.firstElementChild && squeeze(node.textContent) ? "text" : "box";
}

// An element as the outline would have it. A text is told as the control or heading that it names.
function tell(node, text) {
  const named = text ? node.closest("a[href], button, h1, h2, h3, h4, h5, h6, th") : node;
  const role = named ? nounOf(named) : "text";
  const own = role === "text" ? piecesOf(node) : roleOf(named) ? nameOf(named, role) : [named.getAttribute("aria-label") ?? named.caption?.textContent];
  const pieces = own.map(squeeze).filter(Boolean).slice(0, 12);
  return {
    role, pieces,
    name: pieces.join(" ").slice(0, 300),
    handle: named && roleOf(named) && role !== "heading" ? handleOf(named, role) : "",
    region: node.closest(DIALOG) ? "dialog" : node.closest(FRAME) ? "frame" : "main",
    rows: trout.rowNodes.flatMap((row, index) => (row.contains(node) ? [index] : [])),
  };
}

function told({ kind, node, text, other, otherText, pixels }, { headings }) {
  const leads = (heading) => heading.node !== node && !heading.node.contains(node) && heading.node.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
  const classes = [];
  for (let above = node; above && classes.length < 6; above = above.parentElement) classes.push(...[squeeze(above.getAttribute("class"))].filter(Boolean));
  return {
    kind, classes,
    element: tell(node, text),
    other: other ? tell(other, otherText) : null,
    headings: headings.filter(leads).slice(-4).reverse().map((heading) => tell(heading.node)),
    pixels: Math.round(pixels ?? 0),
  };
}

function layoutOf(parts, found) {
  return {
    flaws: found.map((flaw) => told(flaw, parts)),
    charts: parts.drawings.filter(isChart).filter(hasMarks).length,
    possible: Object.keys(SPOILERS).filter((kind) => SPOILERS[kind](parts)),
  };
}

trout.noteShown = () => void (shownBefore = document.body && findParts(null).shown);

trout.measure = () => {
  if (!document.body) return null;
  const parts = partsInSight();
  flaws = flawsIn(parts);
  trout.flawed = flaws.map(({ node }) => node);
  return JSON.stringify(layoutOf(parts, flaws));
};

// Which of the flaws are still there with these texts cut to these lengths, and without these rows.
trout.flawsWithLess = (lengths, rows) => {
  const [lengthOf, changed] = [new Map(lengths), []];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode()); ) {
    const own = [squeeze(text.data), squeeze(text.parentNode.firstElementChild ? "" : text.parentNode.textContent)];
    const length = lengthOf.get(own.find((one) => lengthOf.has(one)));
    if (length < text.length) changed.push([text, text.data]), (text.data = text.data.trimStart().slice(0, length));
  }
  const left = withStyles(rows.map((row) => [trout.rowNodes[row], "display: none"]), () => flawsIn(partsInSight(), [...new Set(flaws.map(({ kind }) => kind))]));
  for (const [text, data] of changed) text.data = data;
  const isSame = (one, other) => one.kind === other.kind && (one.pixels || one.node === other.node || one.node === other.other);
  return flaws.map((flaw) => left.some((other) => isSame(flaw, other)));
};

// For each kind of flaw, the layout as it is once the page has been given one.
trout.spoiledLayouts = () => {
  const healthy = partsInSight();
  const flawed = new Set(flaws.map(({ node }) => node));
  for (const list of ["texts", "controls", "pictures"]) healthy[list] = healthy[list].filter(({ node }) => !flawed.has(node));
  const spoiled = Object.entries(SPOILERS).flatMap(([kind, spoiler]) => {
    const changes = spoiler(healthy);
    const measure = (parts = partsInSight()) => layoutOf(parts, flawsIn(parts, [kind]));
    return changes ? [[kind, withStyles(changes, measure)]] : [];
  });
  return JSON.stringify(Object.fromEntries(spoiled));
};
