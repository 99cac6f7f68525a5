// Reads the page in one pass, and returns one string: crossing into Python costs by the object.

const MAX_NODES = 20000;
const FRAME = "nav, aside, [role=navigation], [role=banner], [role=contentinfo], [data-sidebar=sidebar], :is(header, footer):not(:is(main, article, section, dialog, [role=dialog]) *)";
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [role=menu], [role=listbox]";

// Siblings of one tag that start with the same class are a list, whatever the markup calls them.
function likeness(node) {
  if (node.matches("tbody > tr, li, [role=row], [role=listitem], [role=option]")) return node.tagName;
  return node.firstElementChild || node.matches("a, button") ? `${node.tagName}.${node.classList[0] ?? ""}.${node.firstElementChild?.tagName}` : null;
}

// React keeps a handler among an element's props, and a card may sit in a wrapper that only animates it.
function opensOnClick(row) {
  if (row.matches("button:not([role], [aria-haspopup], form *)")) return piecesOf(row).length > 2;
  if (row.closest("a[href], button, label")) return false;
  for (let node = row; node; node = node.children.length === 1 ? node.firstElementChild : null) {
    if (node.matches("a[href], button, label")) return false;
    const props = reactsOwn(node, "Props");
    if (props ? props.onClick : node.onclick) return true;
    if (getComputedStyle(node).cursor === "pointer" && !node.querySelector("a[href]")) return true;
  }
  return false;
}

function readPage() {
  const page = { elements: [], rows: [], texts: [], frame_texts: [], entries: [], spinners: 0 };
  const [nodes, rowNodes, forms, banners, intruders, runs] = [[], [], [], [], [], []];
  let [budget, groups] = [MAX_NODES, 0];

  function note(node, role, region, rows) {
    const pieces = nameOf(node, role);
    const form = ["textbox", "button", "combobox", "checkbox"].includes(role) ? formOf(node) : null;
    if (form && !forms.includes(form)) forms.push(form);
    if (role === "textbox" && node.value && !isPassword(node)) {
      page.entries.push(squeeze(node.value));
      runs.push({ text: page.entries.at(-1), node, region, rows, name: pieces.join(" ") });
    }
    nodes.push(node);
    page.elements.push({
      role, region, rows, pieces,
      name: pieces.join(" ").slice(0, 300),
      handle: role === "heading" ? "" : handleOf(node, role),
      to: role === "link" && typeof node.href === "string" && !/^#(?!\/)/.test(node.getAttribute("href")) ? node.href : "",
      src: role === "img" && !node.src?.startsWith("data:") ? (node.src ?? "") : "",
      hint: hintOf(node, role),
      disabled: isDisabled(node),
      handled: isHandled(node, role),
      named: CONTROL_ROLES.has(role) && hasName(node, role),
      tabbable: CONTROL_ROLES.has(role) && isTabbable(node),
      form: form ? forms.indexOf(form) : null,
    });
  }

  function visitNode(node, region, rows, group) {
    if (budget-- <= 0 || node.matches(`script, style, noscript, template, iframe, ${TOAST}`)) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || style.visibility === "hidden") return;
    if (style.display !== "contents" && !node.checkVisibility()) return;
    const box = node.getBoundingClientRect();
    if (style.overflow !== "visible" && style.display !== "contents" && !(box.width && box.height) && !node.matches("body, body > *")) return;
    if (isSpinner(node)) page.spinners++;
    if (node.matches("svg, [aria-hidden=true]:not([data-aria-hidden])")) return;
    if (style.position === "fixed" || style.position === "sticky" || node.matches(DIALOG)) {
      if (isBanner(node)) return void banners.push(node);
      if (isIntruder(node)) intruders.push(node);
    }
    if (node.matches(DIALOG)) region = "dialog";
    else if (region === "main" && node.matches(FRAME)) region = "frame";
    const span = [page.texts.length];
    if (group !== undefined) {
      const listed = node.matches("tr, li, [role=row], [role=listitem], [role=option][cmdk-item]");
      rows = [...rows, page.rows.push({ group, region, listed, span, clickable: opensOnClick(node), texts: [] }) - 1];
      rowNodes.push(node);
    }
    const role = roleOf(node);
    if (role) note(node, role, region, rows);
    if (node.matches("textarea, select")) return void span.push(page.texts.length);

    const alike = Map.groupBy(node.children, likeness);
    const groupOf = new Map();
    for (const [kind, members] of alike) {
      if (kind && (members.length > 1 || /^(TR|LI)$/.test(kind))) groupOf.set(kind, groups++);
    }
    eachChild(node, (text) => {
      if (text.length < 60 && says(text, "loading")) page.spinners++;
      (region === "frame" ? page.frame_texts : page.texts).push(text);
      runs.push({ text, node, region, rows });
      for (const row of rows) if (page.rows[row].texts.length < 30) page.rows[row].texts.push(text);
    }, (child) => visitNode(child, region, rows, groupOf.get(likeness(child))));
    span.push(page.texts.length);
  }

  if (document.body) visitNode(document.body, "main", []);
  if (question) page.texts.push(question);
  const ignored = (hit) => hit.closest(TOAST) || banners.some((banner) => banner.contains(hit));
  page.elements.forEach((element, index) => {
    element.covered = index < 400 && isCovered(nodes[index], element.role, ignored);
  });
  page.rows.forEach((row, index) => {
    row.covered = row.clickable && index < 400 && isCovered(rowNodes[index], "row", ignored);
  });
  Object.assign(trout, { nodes, rowNodes, forms });
  page.title = squeeze(document.title);
  Object.assign(page, trout.troubles?.(), trout.readExactly?.(runs), trout.readControls?.());
  page.limit = budget < 0 ? `only its first ${MAX_NODES.toLocaleString("en-US")} elements were read` : "";
  page.styled = Boolean(document.body) && !/^"?Times/.test(getComputedStyle(document.body.querySelector("h1, h2, p, a") ?? document.body).fontFamily);
  return { page, dismissed: dismiss(banners, intruders) };
}

let lastOutline = "";

// The outline, if it differs from the last one given.
trout.read = () => {
  const { page, dismissed } = readPage();
  const [earlier, outline] = [lastOutline, JSON.stringify(page)];
  lastOutline = outline;
  return { outline: outline === earlier ? "" : outline, dismissed };
};

// Hides all but the frame, to prove that a scenario notices.
trout.removeContent = () => {
  const hide = (node) => {
    if (node.matches(FRAME)) return;
    if (node.querySelector(FRAME)) [...node.children].forEach(hide);
    else node.style?.setProperty("display", "none", "important");
  };
  [...(document.body?.children ?? [])].forEach(hide);
  return trout.read().outline;
};
