// Walks the page once, and says of each element where it is, and where scrolling could bring it.

const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const ACROSS = { from: "left", to: "right", overflow: "overflowX", at: "scrollLeft", whole: "scrollWidth", shown: "clientWidth", reverse: "row-reverse" };
const DOWN = { from: "top", to: "bottom", overflow: "overflowY", at: "scrollTop", whole: "scrollHeight", shown: "clientHeight", reverse: "column-reverse" };
const FAINT = 0.1; // Below this opacity a thing is waiting to be shown.

const widthOf = (box) => Math.max(box.right - box.left, 0);
const heightOf = (box) => Math.max(box.bottom - box.top, 0);
const areaOf = (box) => widthOf(box) * heightOf(box);
const common = (a, b) => ({ left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) });
const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const isMoved = (style) => style.transform !== "none" || style.translate !== "none";
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

// A room is what an element's ancestors leave to it:
//   reach   all that scrolling can bring into view
//   view    what is not clipped as things are scrolled now
//   meant   what is not clipped on purpose, as by an ellipsis or a carousel
//   up/down how far scrolling can move it
const windowRoom = () => ({ reach: { left: 0, top: 0, right: innerWidth, bottom: innerHeight }, view: EVERYWHERE, meant: EVERYWHERE, up: 0, down: 0 });

const isUncut = (room) => Object.keys(EVERYWHERE).every((side) => room.meant[side] === EVERYWHERE[side]);

// The element whose `overflow` is the window's.
function windowOwner() {
  const { overflowX, overflowY } = getComputedStyle(document.documentElement);
  return overflowX === "visible" && overflowY === "visible" ? document.body : document.documentElement;
}

const windowScrolls = (axis) => !/hidden|clip/.test(getComputedStyle(windowOwner())[axis.overflow]);

function pageRoom() {
  const room = windowRoom();
  const page = document.scrollingElement;
  room.reach.right = page.clientWidth;
  if (windowScrolls(ACROSS)) widen(room, page, getComputedStyle(document.body), ACROSS);
  if (windowScrolls(DOWN)) widen(room, { scrollTop: scrollY, scrollHeight: page.scrollHeight, clientHeight: innerHeight }, {}, DOWN);
  return room;
}

function widen(room, scroller, style, axis) {
  const travel = Math.max(scroller[axis.whole] - scroller[axis.shown], 0);
  // One that runs backwards starts at its end, and counts down from zero.
  const backwards = style.flexDirection === axis.reverse || (axis === ACROSS && style.direction === "rtl");
  const done = scroller[axis.at] + (backwards ? travel : 0);
  room.reach[axis.from] -= done;
  room.reach[axis.to] += travel - done;
  if (axis === DOWN) (room.down += done), (room.up += travel - done);
}

function roomInside(outer, node, style, box) {
  if ((style.overflowX === "visible" && style.overflowY === "visible") || /^(inline|contents|table-row)/.test(style.display) && !/^inline-/.test(style.display)) return outer;
  const room = { ...outer, reach: { ...outer.reach }, view: { ...outer.view }, meant: { ...outer.meant } };
  for (const axis of [ACROSS, DOWN].filter(({ overflow }) => style[overflow] !== "visible")) {
    const narrow = (edges) => Object.assign(edges, { [axis.from]: Math.max(edges[axis.from], box[axis.from]), [axis.to]: Math.min(edges[axis.to], box[axis.to]) });
    const shut = box[axis.to] - box[axis.from] <= 1;
    narrow(room.view);
    if (shut || (!scrolls(style[axis.overflow]) && clipsOnPurpose(node, style, axis))) {
      narrow(room.meant);
      continue;
    }
    narrow(room.reach);
    if (scrolls(style[axis.overflow]) && room.reach[axis.to] > room.reach[axis.from]) widen(room, node, style, axis);
  }
  return room;
}

function clipsOnPurpose(node, style, axis) {
  if (axis === ACROSS ? style.textOverflow === "ellipsis" : style.webkitLineClamp !== "none") return true;
  if (node[axis.whole] <= node[axis.shown] && !node.firstElementChild) return false;
  return style.maskImage !== "none" || isCarousel(node, style) || (axis === DOWN && isTeaser(node, style));
}

// Its content is a track that a script or an animation moves.
function isCarousel(node, style) {
  const slides = (track) => {
    const own = getComputedStyle(track);
    return track.children.length > 1 && !/absolute|fixed/.test(own.position) && (isMoved(own) || /infinite/.test(own.animationIterationCount));
  };
  const named = (one) => /carousel|swiper|slick|embla|marquee|ticker/i.test(`${one?.getAttribute("class")} ${one?.getAttribute("aria-roledescription")}`);
  if (style.scrollSnapType !== "none" || named(node) || named(node.parentElement)) return true;
  return node.children.length <= 3 && [...node.children].some(slides);
}

// It shows the first lines of a text, or has a button that shows the rest.
function isTeaser(node, style) {
  const lines = node.clientHeight / parseFloat(style.lineHeight);
  const isText = !node.firstElementChild && lines > 1.9 && Math.abs(lines - Math.round(lines)) < 0.08;
  const opener = "button:not([type=submit]), summary";
  const next = node.nextElementSibling;
  return isText || (style.maxHeight !== "none" && Boolean(next?.matches(opener) || next?.querySelector(`:scope > :is(${opener}):only-child`)));
}

// A drawer, a slide or a skip link, which waits out of sight until it is wanted.
function isParked(style, box, room) {
  if (!areaOf(box) || areaOf(common(box, room.reach)) > areaOf(box) * 0.02) return false;
  return /absolute|fixed/.test(style.position) || isMoved(style) || parseFloat(style.marginLeft) <= -box.width || parseFloat(style.marginRight) <= -box.width;
}

const holdsFixed = (style) => isMoved(style) || style.filter !== "none" || style.backdropFilter !== "none" || /transform/.test(style.willChange);

function linesOf(text) {
  const range = new Range();
  range.selectNodeContents(text);
  const lines = [];
  for (const { left, top, right, bottom } of range.getClientRects()) {
    const last = lines.at(-1);
    // An ellipsis, or a change of direction, gives one line several boxes.
    if (last && Math.abs(last.top - top) < 1) Object.assign(last, { left: Math.min(last.left, left), right: Math.max(last.right, right) });
    else if (right - left >= 1) lines.push({ left, top, right, bottom });
  }
  return lines;
}

// `earlier` holds what could be seen before a step. That is the screen's, and is left out.
function findParts(earlier) {
  const found = { texts: [], controls: [], pictures: [], drawings: [], groups: [], layers: [], scrollers: [], headings: [], shown: new Set() };
  const owner = windowOwner();
  let budget = MAX_NODES;

  function add(list, part, key = part.node) {
    found.shown.add(key);
    if (!earlier?.has(key)) found[list].push(part);
  }

  function walk(node, parent, rooms) {
    if (budget-- <= 0 || node.matches(`script, style, noscript, template, ${TOAST}`)) return;
    const style = getComputedStyle(node);
    const { display, position } = style;
    if (display === "none" || style.visibility !== "visible" || (display !== "contents" && !node.checkVisibility())) return;
    const [box, opacity] = [node.getBoundingClientRect(), parent.opacity * style.opacity];
    const room = rooms[position] ?? rooms.static;
    const pinned = position === "sticky" || (position === "fixed" && room === rooms.window);
    if (opacity < FAINT || isParked(style, box, room) || (pinned && isBanner(node))) return;
    if (style.clip.startsWith("rect") || (style.clipPath !== "none" && areaOf(box) <= 4)) return;
    const inner = node === owner ? room : roomInside(room, node, style, box);
    const part = { node, style, box, parent, opacity, room, inner, pinned: pinned ? node : parent.pinned };
    part.decorative = parent.decorative || node.matches("[aria-hidden=true]:not([data-aria-hidden])");
    const seen = areaOf(common(box, room.meant)) > 4;
    const role = roleOf(node);
    if (role === "heading" && seen) found.headings.push(part);
    if (CONTROL_ROLES.has(role) && seen && !part.decorative) add("controls", part);
    if (seen && (position !== "static" || isMoved(style)) && paints(node, style)) found.layers.push(part);
    if (node.tagName === "IMG") add("pictures", part);
    if (node.matches("svg, canvas")) return void add("drawings", part);
    if (node.matches("textarea, select, iframe")) return;
    if (/grid|flex/.test(display) && node.children.length > 1 && seen) add("groups", part);
    if (scrolls(style.overflowX) && node !== owner) add("scrollers", part);
    const contains = holdsFixed(style);
    const within = { window: rooms.window, static: inner, absolute: contains || position !== "static" ? inner : rooms.absolute, fixed: contains ? inner : rooms.fixed };
    for (const child of (node.shadowRoot ?? node).childNodes) {
      if (child.nodeType === Node.ELEMENT_NODE) walk(child, part, within);
      else if (child.nodeType === Node.TEXT_NODE && !part.decorative && /[\p{L}\p{N}]/u.test(child.data)) addText(child, part);
    }
  }

  function addText(text, part) {
    const whole = linesOf(text);
    // Text that is pushed far off the page is for screen readers.
    const lines = whole.map((line) => common(line, part.inner.meant)).filter((line) => widthOf(line) > 2 && heightOf(line) > 2 && line.right > -2000);
    if (lines.length) add("texts", { ...part, text, whole, lines, size: parseFloat(part.style.fontSize) }, text);
  }

  const [page, fixed] = [pageRoom(), windowRoom()];
  const root = document.documentElement;
  const top = { node: root, style: getComputedStyle(root), opacity: 1 };
  walk(document.body, top, { window: fixed, static: page, absolute: page, fixed });
  return found;
}
