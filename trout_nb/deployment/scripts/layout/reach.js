// The flaws that keep something from being reached: the page is too wide, or a thing is off it, or under another.

const SLACK = 5; // Pixels by which a page may be too wide.

// A phone lays out a page that has no viewport tag as wide as a desktop, and shrinks it.
function* shrunk() {
  const { clientWidth } = document.documentElement;
  if (visit.device === "phone" && clientWidth > screen.width * 1.2) yield { node: document.body, pixels: clientWidth };
}

function* sideways({ scrollers }) {
  const isPage = ({ node, box }) => box.width > innerWidth / 2 && box.height > innerHeight / 2 && (node.matches("main") || node.querySelector("main, h1"));
  const pages = scrollers.filter(isPage).map(({ node }) => node);
  for (const page of [...(windowScrolls(ACROSS) && !trout.stepped ? [document.scrollingElement] : []), ...pages]) {
    const pixels = page.scrollWidth - page.clientWidth;
    if (pixels > SLACK) return yield { node: whatWidens(page), pixels };
  }
}

// The smallest element that the width is owed to. Where several stand out alike, each is hidden in turn to tell.
function whatWidens(page) {
  const isWindow = page === document.scrollingElement;
  const start = isWindow ? -page.scrollLeft : page.getBoundingClientRect().left - page.scrollLeft;
  const widest = page.scrollWidth;
  const standsOut = (node) => {
    const [box, style] = [node.getBoundingClientRect(), getComputedStyle(node)];
    const right = Math.max(box.right, style.overflowX === "visible" ? box.left + node.scrollWidth : 0);
    return style.position !== "fixed" && (style.display === "contents" || box.left < start - SLACK || right > start + page.clientWidth + SLACK);
  };
  const matters = (node) => withStyles([[node, "display: none"]], () => page.scrollWidth < widest);
  let node = isWindow ? document.body : page;
  while (!node.matches("table, pre, svg, nav, a, button, select") && (node.matches("body, main") || node === page || getComputedStyle(node).overflowX === "visible")) {
    const out = [...node.children].filter(standsOut);
    const tops = [...node.children].map((child) => child.getBoundingClientRect()).filter(areaOf);
    const isRow = tops.length > 2 && tops.every((box) => box.top < tops[0].bottom && box.bottom > tops[0].top && box.width < page.clientWidth);
    const next = isRow ? null : out.length === 1 ? out[0] : out.slice(0, 8).find(matters);
    if (!next) break;
    node = next;
  }
  return node;
}

function* outOfReach({ controls }) {
  for (const { node, box, room } of controls) {
    const meant = common(box, room.meant);
    const left = common(meant, room.reach);
    // A card may be larger than the window. It is reached as long as a finger's breadth of it is.
    const enough = (size) => size(left) >= Math.min(size(meant) / 2, 44);
    if (!enough(widthOf) || !enough(heightOf)) yield { node };
  }
}

function* underAnother({ controls, texts, layers }) {
  const inControl = (node) => node.closest("a, button");
  const lost = new Set();
  for (const part of controls) {
    const by = coverOf(part, part.room, () => part.node.getClientRects()[0], layers, 3);
    if (by) lost.add(part.node), yield { node: part.node, other: by };
  }
  for (const part of texts.filter(({ node }) => !lost.has(inControl(node)))) {
    for (const line of new Set([0, part.whole.length - 1])) {
      const by = coverOf(part, part.inner, () => linesOf(part.text)[line], layers, 2, part.whole[line]);
      if (!by) continue;
      yield { node: part.node, text: part.text, other: by };
      break;
    }
  }
}

// What hides `needed` of three points on a box, wherever the page is scrolled to.
function coverOf(part, room, boxNow, layers, needed, box = part.box) {
  const { node } = part;
  if (!meets(common(box, room.meant), room.reach)) return null;
  const middle = (box.top + box.bottom) / 2;
  const shift = Math.min(Math.max(innerHeight / 2 - middle, -room.up), room.down);
  const atBest = { left: box.left, right: box.right, top: middle + shift, bottom: middle + shift };
  // What a control holds is part of it. What a text's element holds beside the text is not.
  const isOwn = (one) => (part.text ? one === node : node.contains(one));
  const near = layers.filter((layer) => {
    if (layer.node.contains(node) || isOwn(layer.node) || !meets(common(layer.box, layer.room.view), layer.pinned !== part.pinned && layer.pinned ? atBest : box)) return false;
    return !isSameKind(layer.node, node);
  }).map((layer) => layer.node);
  if (!near.length) return null;
  const points = () => {
    const now = boxNow() ?? box;
    return [0.2, 0.5, 0.8].map((share) => [now.left + widthOf(now) * share, (now.top + now.bottom) / 2]);
  };
  const covers = stacksAt(node, points, near).map((stack) => {
    const at = stack.findIndex(isOwn);
    return stack.slice(0, Math.max(at, 0)).find((one) => !one.contains(node) && near.some((layer) => layer.contains(one)) && hidesWhatIsUnder(one));
  }).filter(Boolean);
  return covers.length >= needed ? near.find((layer) => layer.contains(covers[0])) : null;
}

// They are in two cards of one deck, or on two sides of one card.
function isSameKind(one, other) {
  while (one.parentElement && !one.parentElement.contains(other)) one = one.parentElement;
  const twin = [...(one.parentElement?.children ?? [])].find((child) => child.contains(other));
  return twin?.tagName === one.tagName && [one, twin].every((node) => getComputedStyle(node).position === "absolute" && node.offsetWidth === one.offsetWidth);
}
