// The flaws of grids, pictures and charts.

const MOST_STRETCH = 1.3;
const SLIVER = 28; // Pixels in which no card can be made out.

function* collapsed({ groups }) {
  for (const { node, style } of groups) {
    const cells = cellsOf(node);
    if (cells.length < 3) continue;
    const boxes = cells.map((cell) => cell.getBoundingClientRect());
    const crushed = (cell, at) => (boxes[at].width < SLIVER && cell.scrollWidth > SLIVER * 2) || (boxes[at].height < SLIVER && cell.scrollHeight > SLIVER * 2);
    const piled = /grid/.test(style.display) && boxes.every((box) => Math.abs(box.left - boxes[0].left) + Math.abs(box.top - boxes[0].top) < 2);
    if (piled || cells.every(crushed)) yield { node };
  }
}

// The children of a grid or a row that are alike, show, and have something in them.
function cellsOf(node) {
  const cells = [...node.children].filter((cell) => cell.tagName === node.firstElementChild.tagName && cell.firstElementChild);
  if (cells.length < 3) return [];
  const shows = (cell) => cell.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && !isMoved(getComputedStyle(cell));
  return cells.filter((cell) => (cell.textContent.length > 8 || cell.querySelector("img")) && shows(cell));
}

const isPhoto = ({ node }) => node.naturalWidth > 16 && node.naturalHeight > 16;

// A drawing keeps its shape in any box.
const canStretch = (part) => isPhoto(part) && !/\.svg\b|^data:image\/svg/.test(part.node.currentSrc);

function* stretched({ pictures }) {
  for (const { node, style, room, box } of pictures.filter(canStretch)) {
    const inside = (size, ...sides) => sides.reduce((left, side) => left - parseFloat(style[`padding${side}`]), size);
    const [width, height] = [inside(node.clientWidth, "Left", "Right"), inside(node.clientHeight, "Top", "Bottom")];
    const ratio = width / height / (node.naturalWidth / node.naturalHeight);
    const isBackdrop = style.filter.includes("blur");
    if (style.objectFit === "fill" && !isBackdrop && Math.min(width, height) >= 4 && meets(box, room.meant) && Math.max(ratio, 1 / ratio) > MOST_STRETCH) yield { node };
  }
}

function* sizeless({ pictures }) {
  for (const { node, box, parent, decorative } of pictures.filter(isPhoto)) {
    // A panel that is shut has words in it too, and a frame that has lost its height has only the picture.
    const frame = parent.style.overflowY !== "visible" && !squeeze(parent.node.textContent) ? common(box, parent.box) : box;
    const around = common(parent.parent?.box ?? parent.box, parent.room?.meant ?? EVERYWHERE);
    if (!decorative && Math.min(widthOf(frame), heightOf(frame)) < 4 && (areaOf(around) || (parent.room && isUncut(parent.room)))) yield { node };
  }
}

const CHART = /chart|graph\b|\bplot|sparkline|histogram/i;
const NO_MARK = "svg :is(defs, clipPath, mask, [class*=axis], [class*=grid], [class*=legend], [class*=tooltip], [class*=background])";
const SHAPES = "rect, circle, ellipse, path, polyline, polygon";

function* bare({ drawings }) {
  yield* drawings.filter((part) => isChart(part) && !hasMarks(part)).map(({ node }) => ({ node }));
}

function isChart({ node, parent, decorative }) {
  const said = [node, parent.node].map((one) => `${one.getAttribute("class")} ${one.getAttribute("aria-label")} ${one.id}`).join(" ");
  if (decorative || /lucide|icon|logo|legend/i.test(said) || node.closest("a, button, li")) return false;
  if (node.tagName === "CANVAS") return CHART.test(said) || node.getAttribute("role") === "img";
  return CHART.test(said) || node.querySelectorAll("text").length > 2;
}

function hasMarks({ node, box, room }) {
  const shown = common(box, room.meant);
  if (widthOf(shown) < 40 || heightOf(shown) < 16) return false;
  if (node.tagName === "CANVAS") return hasColour(node);
  return [...node.querySelectorAll(SHAPES)].some((shape) => {
    const [style, own] = [getComputedStyle(shape), common(shape.getBoundingClientRect(), box)];
    if (shape.closest(NO_MARK) || !shape.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const inks = (paint, opacity) => paint !== "none" && Number(opacity) > 0 && (paint.startsWith("url") || colourOf(paint)[3] > 0);
    const isGround = shape.tagName === "rect" && areaOf(own) > areaOf(box) * 0.8;
    const stroked = inks(style.stroke, style.strokeOpacity) && shape.tagName !== "rect" && widthOf(own) > 1;
    return !isGround && (stroked || (inks(style.fill, style.fillOpacity) && widthOf(own) >= 1 && heightOf(own) >= 1));
  });
}

// Axes and labels are grey. One that holds another site's picture cannot be read.
function hasColour(canvas) {
  const copy = new OffscreenCanvas(64, 32).getContext("2d");
  try {
    copy.drawImage(canvas, 0, 0, 64, 32);
    const { data } = copy.getImageData(0, 0, 64, 32);
    return data.some((red, at) => at % 4 === 0 && data[at + 3] > 16 && Math.max(red, data[at + 1], data[at + 2]) - Math.min(red, data[at + 1], data[at + 2]) > 40);
  } catch {
    return false;
  }
}
