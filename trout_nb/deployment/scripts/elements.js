// What one element is to a person: its role, its name, and whether they could use it.

const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const TOAST = "[data-sonner-toaster], [data-radix-toast-viewport], .Toastify, .toaster, .toast, next-route-announcer, [role=region]:has(> ol[tabindex='-1'])";
const FIELD = "input, textarea, select";
const INPUT_ROLES = { checkbox: "checkbox", radio: "radio", range: "slider", submit: "button", button: "button", reset: "button", image: "button" };
const TAG_ROLES = { BUTTON: "button", SUMMARY: "button", TEXTAREA: "textbox", SELECT: "combobox", IMG: "img" };
const CONTROL_ROLES = new Set("button link tab menuitem textbox combobox checkbox radio switch slider".split(" "));
const ARIA_ROLES = {
  searchbox: "textbox", spinbutton: "textbox", menuitemcheckbox: "menuitem", menuitemradio: "menuitem",
  ...Object.fromEntries(
    "button link tab menuitem option textbox combobox checkbox radio switch slider heading columnheader".split(" ").map((role) => [role, role]),
  ),
};

function roleOf(node) {
  const declared = ARIA_ROLES[node.getAttribute("role")];
  if (declared) return declared;
  if (/^H[1-6]$/.test(node.tagName)) return "heading";
  if (node.tagName === "A") return node.hasAttribute("href") ? "link" : null;
  if (node.tagName === "TH") return node.scope === "row" ? null : "columnheader";
  if (node.tagName === "INPUT") return INPUT_ROLES[node.type] ?? "textbox";
  return TAG_ROLES[node.tagName] ?? null;
}

// Calls `onText` for each run of adjacent text nodes, and `onElement` for each child element.
function eachChild(node, onText, onElement) {
  let run = "";
  const flush = () => {
    if (squeeze(run)) onText(squeeze(run).slice(0, 2000));
    run = "";
  };
  for (const child of (node.shadowRoot ?? node).childNodes) {
    if (child.nodeType === Node.TEXT_NODE) run += child.data;
    else if (child.nodeType === Node.ELEMENT_NODE) flush(), onElement(child);
  }
  flush();
}

function piecesOf(node, found = []) {
  eachChild(node, (text) => found.push(text), (child) => {
    const silent = child.matches(`${FIELD}, style, svg, [aria-hidden=true], [role=combobox]`);
    if (!silent && getComputedStyle(child).display !== "none") piecesOf(child, found);
  });
  return found;
}

function nameOf(node, role) {
  const labelled = node.getAttribute("aria-labelledby")?.split(/\s+/).map((id) => document.getElementById(id)).filter(Boolean);
  // What a field or a select shows is its value, not its name.
  const field = node.matches(FIELD) || role === "combobox" || role === "textbox";
  const beside = field && [node, node.parentElement].map((near) => near?.previousElementSibling).find((near) => near?.matches("label"));
  const ways = [
    () => labelled?.flatMap((label) => piecesOf(label)),
    () => [node.getAttribute("aria-label")],
    () => [...(node.labels ?? [])].flatMap((label) => piecesOf(label)),
    () => (role === "button" && node.tagName === "INPUT" ? [node.value] : []),
    () => (field ? [] : piecesOf(node)),
    () => (beside ? piecesOf(beside) : []),
    () => [node.getAttribute("placeholder") ?? node.getAttribute("alt") ?? node.querySelector("img[alt]")?.alt],
    () => [node.getAttribute("title")],
    // With no label, "Category" or "Newest first" is all that tells one list from the next.
    () => (role === "combobox" && !node.matches(FIELD) ? piecesOf(node) : []),
  ];
  for (const way of ways) {
    const pieces = (way() ?? []).map(squeeze).filter(Boolean);
    if (pieces.length) return pieces.slice(0, 12);
  }
  return [];
}

const isPassword = (node) =>
  node.tagName === "INPUT" && roleOf(node) === "textbox" &&
  (node.type === "password" || /passw|pwd/i.test(`${node.name} ${node.id} ${node.autocomplete}`));

function hintOf(node, role) {
  if (role === "textbox") {
    if (isPassword(node)) return node.autocomplete === "new-password" ? "new-password" : "password";
    return node.tagName === "INPUT" ? node.type : "textarea";
  }
  // A command palette's box is a combobox that is typed in.
  if (role === "combobox" && node.tagName === "INPUT" && !node.readOnly) return "search";
  if (node.getAttribute("aria-selected") === "true" || node.getAttribute("aria-pressed") === "true") return "selected";
  if (node.hasAttribute("aria-haspopup") || node.hasAttribute("aria-expanded")) return "popup";
  if (node.hasAttribute("download")) return "download";
  return node.form && node.type === "submit" ? "submit" : "";
}

function handleOf(node, role) {
  if (role === "combobox") return "(list)";
  if (node.getAttribute("aria-haspopup") === "menu" && squeeze(node.textContent)) return "(menu)";
  const icon = node.querySelector("svg")?.getAttribute("class")?.match(/lucide-([a-z-]+\d?)/);
  if (icon && !/\p{L}/u.test(node.textContent)) return `(${icon[1]} icon)`;
  // A phone's menu is often opened by three bars that have no name.
  const bars = role === "button" && !/[\p{L}\p{N}]/u.test(node.textContent) && node.closest("header, nav") && !node.matches("[aria-label], [title]") && innerWidth < 600;
  return node.getAttribute("aria-haspopup") === "menu" ? "(menu)" : bars ? "(unnamed icon)" : "";
}

const isDisabled = (node) => node.matches(":disabled, [aria-disabled=true], [readonly]");

const reactsOwn = (node, what) => node[Object.keys(node).find((key) => key.startsWith(`__react${what}`))];
const takesPress = (props) => Object.keys(props ?? {}).some((name) => /^on(Click|Select|Checked|DoubleClick|(Pointer|Mouse|Touch)(Down|Up|Start|End))/.test(name) && props[name]);

// Whether pressing it does anything. Only React tells, and only of a control that it has drawn.
function isHandled(node, role) {
  const props = reactsOwn(node, "Props");
  if (!props || isDisabled(node) || !(role === "menuitem" || (role === "button" && node.tagName === "BUTTON"))) return null;
  if (node.closest("a, label") || node.querySelector("a, button, input") || (node.form && node.type !== "button")) return null;
  if (node.matches("[aria-haspopup], [popovertarget], [commandfor], [role=menuitemradio]")) return null;
  if (role === "menuitem") {
    // A menu's library always closes the menu. The app's handler is on the outermost component that passed the words on.
    let given = props;
    for (let fiber = reactsOwn(node, "Fiber").return; fiber && typeof fiber.type !== "string"; fiber = fiber.return) {
      if (fiber.memoizedProps?.children === props.children) given = fiber.memoizedProps;
    }
    return Object.values(given).some((value) => typeof value === "function") || (given.href || given.to ? null : false);
  }
  if (takesPress(props)) return true;
  // A script may have found it by a ref, an id or a data attribute, and a card around it may take the click.
  if (reactsOwn(node, "Fiber").ref || node.id || Object.keys(node.dataset).some((name) => !/^(slot|testid|lov|component|variant|size)/.test(name))) return null;
  for (let above = node.parentElement; above; above = above.parentElement) {
    if (reactsOwn(above, "Props")?.onClick) return null;
  }
  return false;
}

// Something else takes the click, or the element has faded to nothing where it should be seen.
function isCovered(node, role, ignored) {
  const box = node.getBoundingClientRect();
  // Further down, a page may fade things in as they are scrolled to.
  if (box.top < innerHeight * 0.7 && !node.checkVisibility({ opacityProperty: true })) return true;
  if (["heading", "columnheader", "img"].includes(role) || box.width < 3 || box.height < 3) return false;
  const takesClick = () => {
    const { left, top, width, height } = node.getClientRects()[0] ?? box;
    return [0.5, 0.15, 0.85].some((share) => {
      const hit = node.getRootNode().elementFromPoint(left + width * share, top + height / 2);
      return hit && (node.contains(hit) || hit.closest("label")?.control === node || ignored(hit));
    });
  };
  return !takesClick() && !whileInView(node, takesClick);
}

// Does `work` with the element in the middle of the window. Scrolling there and back within one task is invisible to the page.
function whileInView(node, work) {
  const scrolled = [];
  for (let above = node.parentElement; above; above = above.parentElement) scrolled.push([above, above.scrollLeft, above.scrollTop]);
  node.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const result = work();
  for (const [above, left, top] of scrolled) above.scrollTo({ left, top, behavior: "instant" });
  return result;
}

// Whether it has an accessible name. A label that only stands beside a field is none.
function hasName(node, role) {
  const said = (one) =>
    Boolean(one) && [one, ...one.querySelectorAll("[aria-label], [alt], [title], svg title")].some(
      (part) => ["aria-label", "alt", "title"].some((name) => squeeze(part.getAttribute(name))) || (part.tagName === "title" && squeeze(part.textContent)),
    );
  const labels = [...(node.labels ?? []), ...(node.getAttribute("aria-labelledby")?.split(/\s+/) ?? []).map((id) => document.getElementById(id))].filter(Boolean);
  const field = node.matches(FIELD) || role === "combobox" || role === "textbox";
  if (!field && /[\p{L}\p{N}]/u.test(piecesOf(node).join(""))) return true;
  return Boolean(labels.some((label) => squeeze(label.textContent)) || node.placeholder || (role === "button" && node.tagName === "INPUT") || said(node));
}

const ARROW_KEYS = "[role=tablist], [role=menu], [role=menubar], [role=listbox], [role=radiogroup], [role=toolbar], [role=grid], [role=tree], [role=group]";

// In a group that is worked with the arrow keys, one stop of the Tab key serves all. An open menu has the focus already.
function isTabbable(node) {
  if (node.closest("[inert]")) return false;
  if (node.tabIndex >= 0 || node.parentElement?.closest("a[href]")?.tabIndex >= 0) return true;
  const group = node.closest(ARROW_KEYS);
  return Boolean(group) && (group.matches("[role=menu], [role=listbox], [tabindex='0']") || Boolean(group.querySelector("[tabindex='0']")));
}

function isSpinner(node) {
  if (node.getAttribute("aria-busy") === "true") return true;
  const classes = node.getAttribute("class") ?? "";
  if (/(^|\s)animate-spin(\s|$)|(^|[\s_-])(spinner|skeleton)($|[\s_-])/i.test(classes)) return true;
  if (!/(^|\s)animate-pulse(\s|$)/.test(classes) || node.tagName !== "DIV" || squeeze(node.textContent)) return false;
  // A pulsing dot or a glow behind the page is decoration; a pulsing bar is a skeleton.
  return node.offsetWidth >= 40 && !/absolute|fixed/.test(getComputedStyle(node).position);
}

// The fields and buttons that are sent together, whether or not the markup has a <form>.
function formOf(node) {
  const form = node.form ?? node.closest("form");
  if (form) return form;
  const sends = (button) =>
    !button.matches("[role], [aria-haspopup]") && (/\p{L}/u.test(button.textContent) || button.querySelector("[class*=lucide-send]"));
  let above = node.parentElement;
  for (let height = 0; above && height < 5 && !above.matches("main, body"); height++, above = above.parentElement) {
    if (above.querySelector("input, textarea") && [...above.querySelectorAll("button")].some(sends)) {
      return above.querySelector("form") ? null : above;
    }
  }
  return null;
}
