// What a field of a form is, what it holds, and what the form has against that.

const SHOWN_AS_ERROR = /(^|[\s_-])(destructive|error|invalid|danger|red)($|[\s_-])/;
const OPENS_A_CHOICE = "[class*=lucide-calendar], [class*=lucide-chevrons-up-down]";

function fieldRoleOf(node) {
  if (node.matches("[aria-hidden=true], [type=hidden], [cmdk-input], .ql-clipboard")) return null;
  if (node.matches("[type=checkbox], [role=checkbox], [role=switch]")) return "toggle";
  if (node.matches("[type=radio], [role=radio]")) return "radio";
  if (node.matches("[type=range], [role=slider]")) return "slider";
  if (node.matches("[type=file]")) return "file";
  if (node.matches("select")) return "list";
  if (node.matches("input, textarea")) return roleOf(node) === "textbox" || roleOf(node) === "combobox" ? "text" : null;
  if (node.isContentEditable) return node.parentElement.isContentEditable ? null : "text";
  if (node.matches("[role=combobox], [aria-haspopup=listbox]")) return "picker";
  // A date picker is a button that opens a dialog, as many another does. It has a label, or the icon of one.
  const looksSo = node.labels?.length || node.previousElementSibling?.matches("label") || node.querySelector(OPENS_A_CHOICE);
  return node.matches("[aria-haspopup=dialog]") && looksSo ? "picker" : null;
}

// The elements around a field that hold no other, the nearest first.
function boxesOf(node, fields) {
  const boxes = [];
  for (let box = node.parentElement; box && boxes.length < 3; box = box.parentElement) {
    if (fields.some((other) => other !== node && box.contains(other))) break;
    boxes.push(box);
  }
  return boxes;
}

function fieldName(node, role, boxes) {
  const ticks = role === "toggle" || role === "radio";
  const own = nameOf(node, ticks && node.tagName === "BUTTON" ? "button" : "textbox");
  const label = boxes.map((box) => box.querySelector("label")).find(Boolean);
  if (own.length && (own[0] !== node.placeholder || !label)) return own;
  if (label) return piecesOf(label);
  return ticks ? (boxes.map((box) => piecesOf(box)).find((found) => found.length)?.slice(0, 1) ?? []) : [];
}

const isTicked = (node) => node.checked ?? node.getAttribute("aria-checked") === "true";
const choicesOf = (list) => [...list.options].filter((option) => option.value && !option.disabled);

function valueOf(node, role) {
  if (role === "toggle" || role === "radio") return isTicked(node) ? "on" : "off";
  if (role === "list") return node.value ? squeeze(node.selectedOptions[0]?.label) : "";
  if (role === "picker") return node.matches("[data-placeholder], .text-muted-foreground") ? "" : squeeze(node.textContent);
  if (isPassword(node)) return node.value ? "•" : "";
  return node.getAttribute("aria-valuenow") ?? node.value ?? squeeze(node.textContent);
}

function complaintOf(node, boxes) {
  const near = [node.nextElementSibling, ...boxes.flatMap((box) => [...box.children])];
  const message = near.find((one) => one?.matches("p, span, small, div") && !one.contains(node) && SHOWN_AS_ERROR.test(one.className) && /\p{L}/u.test(one.textContent));
  return squeeze(message?.textContent || node.validationMessage || (node.getAttribute("aria-invalid") === "true" ? "?" : ""));
}

function takesEnter(node) {
  const { onKeyDown, onKeyPress, onKeyUp } = reactsOwn(node, "Props") ?? {};
  return node.tagName === "INPUT" && /Enter/.test([onKeyDown, onKeyPress, onKeyUp, node.onkeydown].join());
}

function describeField(node, role, fields) {
  const boxes = boxesOf(node, fields);
  const given = (...names) => names.map((name) => node.getAttribute(name)).find(Boolean) ?? "";
  const numeric = /numeric|decimal/.test(node.inputMode) && node.type === "text";
  const text = isPassword(node) ? "password" : numeric ? "numeric" : node.tagName === "INPUT" ? node.type : "textarea";
  return {
    pieces: fieldName(node, role, boxes),
    // React and Radix number the ids that they make up.
    key: [node.getAttribute("name"), node.id].find((name) => name && !/[:«]|^_r_|^radix-|\d{3}/.test(name)) ?? "",
    type: { text, file: node.accept }[role] ?? "",
    hidden: role === "file" && node.offsetWidth < 3,
    value: valueOf(node, role),
    selected: role === "radio" && Boolean(radioGroupOf(node).find(isTicked)),
    fields: role === "radio" ? radioGroupOf(node).map(idOf) : [],
    placeholder: given("placeholder"),
    low: given("min", "aria-valuemin"),
    high: given("max", "aria-valuemax"),
    step: given("step"),
    pattern: given("pattern"),
    shortest: Math.max(node.minLength ?? 0, 0),
    longest: Math.max(node.maxLength ?? 0, 0),
    options: role === "list" ? choicesOf(node).slice(0, 100).map((option) => squeeze(option.label)) : [],
    complaint: complaintOf(node, boxes).slice(0, 200),
    takes_enter: takesEnter(node),
  };
}

function radioGroupOf(node) {
  const group = node.closest("[role=radiogroup], [role=group]");
  return [...(node.tagName === "INPUT" || !group ? document.getElementsByName(node.name) : group.querySelectorAll("[role=radio]"))];
}
