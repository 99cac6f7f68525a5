// Scrolls to an element, and draws a line around it, for a picture.

trout.pointAt = (list, index) => {
  const node = trout[list][index];
  if (!node?.isConnected || node === document.body) return;
  // A script can scroll what a person cannot, and the picture is to show what they see.
  const stuck = [];
  for (let above = node.parentElement; above; above = above.parentElement) {
    const style = getComputedStyle(above);
    stuck.push(...[ACROSS, DOWN].filter((axis) => (axis === ACROSS ? !scrolls(style.overflowX) : style.overflowY === "hidden")).map((axis) => [above, axis.at, above[axis.at]]));
  }
  node.scrollIntoView({ block: node.offsetHeight > innerHeight ? "start" : "center", inline: "nearest", behavior: "instant" });
  for (const [above, side, at] of stuck) above.scrollTo({ [side === "scrollTop" ? "top" : "left"]: at, behavior: "instant" });
  const [box, edge] = [node.getBoundingClientRect(), 12];
  const within = (from, to, size) => [Math.min(Math.max(from - 4, 0), size - edge), Math.max(Math.min(to + 4, size), edge)];
  const [[left, right], [top, bottom]] = [within(box.left, box.right, innerWidth), within(box.top, box.bottom, innerHeight)];
  const line = Object.assign(document.createElement("div"), { popover: "manual" });
  line.style.cssText = `all: initial; position: fixed; box-sizing: border-box; border: 3px solid #e5004f; outline: 1px solid white; left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;
  document.documentElement.append(line);
  line.showPopover();
};
