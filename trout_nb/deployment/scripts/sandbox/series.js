// What the charts and the progress bars plot.

const MOST_MARKS = 60;

// The props of the components between a shape and the element around it. React keeps two fibers for each.
function* propsAround(shape) {
  const own = reactsOwn(shape, "Fiber");
  const current = own?.memoizedProps === reactsOwn(shape, "Props") ? own : own?.alternate;
  for (let fiber = current?.return; fiber && typeof fiber.type !== "string"; fiber = fiber.return) yield fiber.memoizedProps ?? {};
}

// A stacked mark has its two ends.
const amountOf = ({ value }) => (Array.isArray(value) ? value[1] - value[0] : Number(value ?? 0));
const isDatum = (props) => props?.payload !== undefined && props.value !== undefined;

// Recharts hands each mark its datum, which no size or style changes.
function* given(shapes) {
  const marks = [];
  for (const shape of shapes.filter((one) => one.tagName !== "circle")) {
    const props = [...propsAround(shape)].find((one) => isDatum(one) || isDatum(one.points?.[0]));
    if (props?.points) yield { manner: "values", values: props.points.map(amountOf) };
    else if (props) marks.push({ props, layer: shape.closest(".recharts-bar, .recharts-pie") });
  }
  for (const [layer, own] of Map.groupBy(marks, (mark) => mark.layer)) {
    yield { manner: layer?.matches(".recharts-pie") ? "shares" : "values", values: own.map(({ props }) => amountOf(props)) };
  }
}

function* drawn(shapes) {
  const isLine = (shape) => shape.tagName === "polyline" || /^M[\d\s.,-]+(L[\d\s.,-]+){2,}$/.test(shape.getAttribute("d") ?? "");
  for (const line of shapes.filter(isLine)) {
    const numbers = (line.getAttribute("points") ?? line.getAttribute("d")).match(/-?[\d.]+(e-?\d+)?/g) ?? [];
    yield { manner: "drawn", values: numbers.filter((_, at) => at % 2).map((y) => -y) };
  }
  const bars = shapes.filter((shape) => shape.tagName === "rect").map((bar) => bar.getBBox());
  // Bars are alike in one direction, and a background is not.
  const [side, alike] = ["width", "height"]
    .flatMap((one) => [...Map.groupBy(bars, (bar) => bar[one].toFixed(1)).values()].map((group) => [one, group]))
    .sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (alike?.length > 2) yield { manner: "drawn", values: alike.map((bar) => bar[side === "width" ? "height" : "width"]) };
}

// An empty box whose script gives it a share of its parent, or slides it out by the rest.
function filledShare({ style }) {
  const slid = style.transform.match(/^translateX\((-?[\d.]+)%\)$/);
  return slid ? 100 + Number(slid[1]) : parseFloat([style.width, style.height].find((size) => size.endsWith("%")));
}

function readSeries() {
  const found = [...document.querySelectorAll("svg")]
    .filter((node) => node.checkVisibility() && node.parentElement && isChart({ node, parent: { node: node.parentElement } }))
    .flatMap((chart) => {
      const shapes = [...chart.querySelectorAll(SHAPES)].filter((shape) => !shape.closest(NO_MARK));
      const known = [...given(shapes)];
      return known.length || chart.matches(".recharts-surface") ? known : [...drawn(shapes)];
    });
  const bars = [...document.querySelectorAll(":is(div, span)[style*='%']:empty")].filter((bar) => bar.checkVisibility());
  found.push({ manner: "percent", values: bars.map(filledShare) });
  return found
    .map(({ manner, values }) => ({ manner, values: values.filter(Number.isFinite).slice(0, MOST_MARKS).map((value) => Number(value.toFixed(2))) }))
    .filter(({ values }) => values.length);
}
