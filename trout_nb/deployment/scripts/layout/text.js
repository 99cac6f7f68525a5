// The flaws that keep a text from being read.

const LEAST_CONTRAST = 1.5;

// The band of a line in which small letters are drawn. The boxes of lines often overlap where no ink does.
function inkOf(line, size) {
  const middle = (line.top + line.bottom) / 2 + size * 0.05;
  return { left: line.left, right: line.right, top: middle - size * 0.3, bottom: middle + size * 0.3 };
}

function* cutOff({ texts }) {
  for (const { node, text, lines, size, inner } of texts) {
    const isCut = (line) => {
      const ink = inkOf(line, size);
      const left = common(ink, inner.reach);
      return widthOf(ink) - widthOf(left) > size * 0.8 || heightOf(left) < heightOf(ink) * 0.7;
    };
    if (lines.some(isCut)) yield { node, text };
  }
}

function* squeezed({ texts }) {
  for (const { node, text, lines, whole, size, style } of texts) {
    const words = squeeze(text.data).split(/[ \-/]/);
    const perLine = words.join("").length / whole.length;
    const narrow = style.writingMode === "horizontal-tb" && Math.max(...whole.map(widthOf)) < Math.min(size * 5, 100);
    const breaksWords = whole.length > Math.max(words.length, 2);
    const onlyDots = style.textOverflow === "ellipsis" && node.clientWidth < size * 2.2 && widthOf(lines[0]) < size * 2.2 && widthOf(whole[0]) > size * 4;
    // A table's column is as narrow as its longest word, which is still read whole.
    if (onlyDots || (narrow && !/^pre/.test(style.whiteSpace) && perLine <= 7 && (breaksWords || (whole.length >= 5 && !node.closest("td, th"))))) yield { node, text };
  }
}

function* overlapping({ texts }) {
  const inks = texts
    .filter((part) => inkAlpha(part) > 0.3 && !isTurned(part))
    .flatMap((part) => part.whole.map((line, index) => ({ part, index, ink: common(inkOf(line, part.size), part.inner.view) })))
    .filter(({ ink }) => areaOf(ink))
    .sort((a, b) => a.ink.top - b.ink.top);
  const told = new Set();
  for (const [at, one] of inks.entries()) {
    for (let next = at + 1; inks[next]?.ink.top < one.ink.bottom; next++) {
      const [other, [a, b]] = [inks[next], [one.part, inks[next].part]];
      if (!meets(one.ink, other.ink) || told.has(a.node) || told.has(b.node)) continue;
      const [shared, size] = [common(one.ink, other.ink), Math.min(a.size, b.size)];
      if (widthOf(shared) < size * 0.7 || heightOf(shared) < size * 0.2) continue;
      // A copy makes a shadow or an outline, and a figure several times the size is a watermark.
      if ((a !== b && a.text.data === b.text.data) || Math.max(a.size, b.size) > size * 3.5) continue;
      if (!bothShow(one, other)) continue;
      told.add(a.node).add(b.node);
      yield { node: a.node, text: a.text, other: a === b ? null : b.node, otherText: b.text };
    }
  }
}

// The box around a line that is at an angle says little of where its letters are.
function isTurned(part) {
  return Boolean(part.parent) && (part.style.rotate !== "none" || Math.abs(new DOMMatrix(part.style.transform).b) > 0.02 || isTurned(part.parent));
}

// They still cross once they are scrolled to, and nothing is painted between or over them.
function bothShow(one, other) {
  const [a, b] = one.part.pinned && !other.part.pinned ? [other, one] : [one, other];
  const points = () => {
    const shared = common(...[a, b].map(({ part, index }) => inkOf(linesOf(part.text)[index], part.size)));
    return areaOf(shared) ? [[(shared.left + shared.right) / 2, (shared.top + shared.bottom) / 2]] : [];
  };
  const [stack = []] = stacksAt(a.part.node, points, [b.part.node]);
  const places = [a, b].map(({ part }) => stack.indexOf(part.node));
  return !places.includes(-1) && !stack.slice(0, Math.max(...places)).some(hidesWhatIsUnder);
}

// The colours of a text's letters. A gradient that is clipped to them gives several.
function inksOf(part) {
  const fill = colourOf(part.style.webkitTextFillColor);
  for (let above = part; above && fill[3] < 1; above = above.parent) {
    if (paintsText(above.style)) return above.style.backgroundImage.includes("url(") ? null : [...stopsOf(above.style), colourOf(above.style.backgroundColor)];
  }
  return [fill];
}

const inkAlpha = (part) => Math.max(...(inksOf(part) ?? [[0, 0, 0, 1]]).map((ink) => ink[3])) * part.opacity;

function* faint({ texts, controls, layers }) {
  const typed = controls.filter(({ node }) => node.matches("input, textarea, select") && ["textbox", "combobox"].includes(roleOf(node)));
  const coatsBehind = (part) => (part ? (part.coats ??= [...coatsOf(part.node, part.style), ...coatsBehind(part.parent)]) : []);
  for (const part of [...texts, ...typed]) {
    const { node, text, style } = part;
    const [inks, box] = [inksOf(part), part.lines?.[0] ?? part.box];
    if (!inks || style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) || style.mixBlendMode !== "normal") continue;
    const fades = (coats) => blend(coats).every((back) => inks.every((ink) => contrast(over(faded(ink, part.opacity), back), back) < LEAST_CONTRAST));
    const near = layers.filter((layer) => meets(layer.box, box) && !layer.node.contains(node));
    if (![coatsBehind(part), ...near.map((layer) => [...coatsOf(layer.node, layer.style), ...coatsBehind(part)])].some(fades)) continue;
    const isOrnament = text && part.size >= 40 && (inkAlpha(part) < 0.5 || !/\p{L}/u.test(text.data)) && !node.closest("h1, h2");
    // A field for a code has clear letters, and draws them itself.
    if (isOrnament || (!text && !inkAlpha(part)) || node.closest(":disabled, [aria-disabled=true], [data-disabled]")) continue;
    const points = () => {
      const now = text ? common(linesOf(text)[0], node.getBoundingClientRect()) : node.getBoundingClientRect();
      return [0.2, 0.8].map((share) => [now.left + widthOf(now) * share, (now.top + now.bottom) / 2]);
    };
    const stacks = stacksAt(node, points, near.map((layer) => layer.node));
    if (stacks.every((stack) => stack.includes(node) && fades(coatsUnder(node, stack)))) yield { node, text };
  }
}

function coatsUnder(node, stack) {
  // The body's background is the window's, also where the body does not reach.
  const under = [...new Set([...stack.slice(stack.indexOf(node)).filter((one) => one !== document.documentElement), document.body, document.documentElement])];
  return under.flatMap((one) => {
    const opacity = one.contains(node) ? 1 : opacityOf(one);
    const own = coatsOf(one, getComputedStyle(one));
    return (pseudoCoatsOf(one, own) ?? own).map((coat) => coat?.map((colour) => faded(colour, opacity)));
  });
}
