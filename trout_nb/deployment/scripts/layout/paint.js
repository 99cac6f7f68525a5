// What is painted at a point, and in which colours. A colour is [red, green, blue, alpha].

const OPAQUE = 0.8;
const colours = new Map();
let palette;

// A computed colour may be in any colour space, and a canvas knows them all.
function colourOf(css) {
  if (!colours.has(css)) {
    palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = css;
    palette.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
    colours.set(css, [red, green, blue, alpha / 255]);
  }
  return colours.get(css);
}

const faded = ([red, green, blue, alpha], opacity) => [red, green, blue, alpha * opacity];
const over = (top, bottom) => [0, 1, 2].map((channel) => top[channel] * top[3] + bottom[channel] * (1 - top[3])).concat(1);

// As WCAG 2 defines it: from 1 for the same colour to 21 for black on white.
function contrast(one, other) {
  const linear = (value) => (value <= 0.04045 * 255 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const [a, b] = [one, other].map(([red, green, blue]) => 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05);
  return Math.max(a / b, b / a);
}

const MEDIA = "img, video, canvas, iframe, svg, svg *";
const stopsOf = (style) => (style.backgroundImage.match(/\b(rgba?|hsla?|(ok)?l(ab|ch)|color)\([^()]*\)/g) ?? []).map(colourOf);
const paintsText = (style) => style.backgroundClip === "text";

const paints = (node, style) =>
  node.matches(MEDIA) || (!paintsText(style) && (style.backgroundImage !== "none" || colourOf(style.backgroundColor)[3] > 0 || style.backdropFilter !== "none"));

// An element's own background, from the top down. Each coat is the colours that it may have, or null for a picture.
function coatsOf(node, style) {
  if (node.matches(MEDIA) || style.backgroundImage.includes("url(") || style.mixBlendMode !== "normal") return [null];
  if (paintsText(style)) return [];
  return [stopsOf(style), [colourOf(style.backgroundColor)]].filter((coat) => coat.some((colour) => colour[3]));
}

const isSolid = (coat) => coat.every((colour) => colour[3] === 1);

// The colours that these coats may come to. A picture may be anything from black to white.
function blend(given) {
  const coats = given.map((coat) => coat ?? [[0, 0, 0, 1], [255, 255, 255, 1]]);
  const last = coats.findIndex(isSolid);
  const dark = getComputedStyle(document.documentElement).colorScheme === "dark";
  const canvas = [dark ? [18, 18, 18, 1] : [255, 255, 255, 1]];
  const shown = last < 0 ? coats : coats.slice(0, last + 1);
  return shown.reduceRight((below, coat) => coat.flatMap((top) => below.map((bottom) => over(top, bottom))).slice(0, 64), canvas);
}

function opacityOf(node) {
  return node ? getComputedStyle(node).opacity * opacityOf(node.parentElement) : 1;
}

// Nothing can be read through it.
function hidesWhatIsUnder(node) {
  const [style, opacity] = [getComputedStyle(node), opacityOf(node)];
  if (node.matches("svg, svg *, canvas") || opacity < OPAQUE || node.closest(TOAST)) return false;
  if (node.matches(MEDIA)) return node.tagName !== "IMG" || node.naturalWidth > 0;
  const blurs = parseFloat(style.backdropFilter.match(/blur\(([\d.]+)/)?.[1]) >= 4;
  return blurs || coatsOf(node, style).some((coat) => coat?.every((colour) => colour[3] * opacity >= OPAQUE));
}

// What an element's ::before and ::after paint, or nothing if they paint none. Only a plain wash over all of an
// element that has no background is known for sure, and what is under it is not.
function pseudoCoatsOf(node, own) {
  const drawn = ["::after", "::before"].map((which) => getComputedStyle(node, which))
    .filter((style) => style.content !== "none" && style.position !== "static" && parseFloat(style.height) > 8 && paints(document.body, style));
  if (!drawn.length) return null;
  const [style] = drawn;
  const fills = style.position === "absolute" && style.inset === "0px" && parseFloat(style.width) >= node.clientWidth - 1 && parseFloat(style.height) >= node.clientHeight - 1;
  const isWash = drawn.length === 1 && !own.length && fills && !isMoved(style) && style.maskImage === "none" && style.clipPath === "none";
  return [...(isWash ? coatsOf(document.body, style).map((coat) => coat?.map((colour) => faded(colour, style.opacity))) : []), null];
}

// What is painted at the points that `pointsOf` gives, from the top down, once `node` is in the middle of the window.
// A hit test passes over what takes no clicks, so `others` are made to take them meanwhile.
function stacksAt(node, pointsOf, others = []) {
  const deaf = [node, ...others].filter((one) => getComputedStyle(one).pointerEvents === "none");
  return withStyles(deaf.map((one) => [one, "pointer-events: auto"]), () =>
    whileInView(node, () => pointsOf().map(([x, y]) => node.getRootNode().elementsFromPoint(x, y))),
  );
}

// Does `work` with a declaration added to each of these elements.
function withStyles(changes, work) {
  const before = changes.map(([node]) => [node, node.style.cssText]);
  for (const [node, css] of changes) node.style.cssText += `;${`${css};transition: none`.replaceAll(";", " !important;")} !important`;
  try {
    return work();
  } finally {
    for (const [node, css] of before.reverse()) {
      node.style.cssText = `${css};transition: none !important`;
      getComputedStyle(node).color;
      node.style.cssText = css;
      if (!css) node.removeAttribute("style");
    }
  }
}
