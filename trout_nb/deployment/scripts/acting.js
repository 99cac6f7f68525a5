// The parts of a step that need the document: where to point, and what to type.

// The middle of an element, once it is in view.
trout.aim = (list, index) => {
  const node = trout[list][index];
  node.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  // A row's own buttons do something else, so it is clicked on its first words.
  const plain = (list === "rowNodes" || !roleOf(node)) && [...node.querySelectorAll("*")].find((part) => !part.firstElementChild && squeeze(part.textContent) && !part.closest("button"));
  const box = plain?.getClientRects?.()[0] ?? node.getClientRects()[0];
  // On a phone, only a part of a page that is too wide is in view.
  const { offsetLeft, offsetTop } = visualViewport;
  return box ? [box.left + box.width / 2 - offsetLeft, box.top + box.height / 2 - offsetTop] : null;
};

function setValue(node, value) {
  // React watches the prototype's setter, and ignores a plain assignment.
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(node), "value").set.call(node, value);
  for (const type of ["input", "change"]) node.dispatchEvent(new Event(type, { bubbles: true }));
}

trout.isNativeList = (index) => trout.nodes[index].tagName === "SELECT";

// Picks another option of a native <select>, and gives its label. Null for any other control.
trout.choose = (index) => {
  const node = trout.nodes[index];
  if (!trout.isNativeList(index)) return null;
  const option = [...node.options].find((option) => !option.selected && !option.disabled && option.value);
  if (option) setValue(node, option.value);
  return squeeze(option?.label);
};

// The index of the button, such as "Search" or "Filter", that applies what a field beside it holds. Null if it has none.
trout.applier = (index) => {
  const form = formOf(trout.nodes[index]);
  const applies = (node) => roleOf(node) === "button" && !node.matches("[aria-haspopup], [aria-expanded]") && formOf(node) === form;
  const found = trout.nodes.findIndex((node, at) => at > index && applies(node) && says(nameOf(node, "button").join(" "), "search"));
  return form && found >= 0 ? found : null;
};

function sampleFor(node, token) {
  const about = `${node.type} ${node.name} ${node.id} ${node.autocomplete} ${node.inputMode}`;
  const day = new Date(Date.now() + 7 * 864e5).toISOString();
  const byType = { date: day.slice(0, 10), "datetime-local": day.slice(0, 16), month: day.slice(0, 7), time: "12:00" };
  if (byType[node.type]) return byType[node.type];
  if (node.type === "number") return node.min && Number(node.min) > 0 ? node.min : "1";
  if (isPassword(node)) return "Trout-check-7!";
  if (/mail/i.test(about)) return `trout-${token}@example.com`;
  if (/url|website/i.test(about)) return "https://example.com";
  if (/tel|phone|mobile/i.test(about)) return "2025550100";
  if (/zip|postal|numeric|decimal/i.test(about)) return "10001";
  const text = node.tagName === "TEXTAREA" ? `An automatic check of this form by trout, ${token}.` : `Trout ${token}`;
  return text.padEnd(node.minLength, "x").slice(0, node.maxLength > 0 ? node.maxLength : undefined);
}

let unpicked = [];

// The index of the next picker in the filled form that has no choice yet. Only the mouse can make one.
trout.nextPicker = () => {
  unpicked = unpicked.filter((node) => node.hasAttribute("data-placeholder") && trout.nodes.includes(node) && !isDisabled(node));
  return unpicked.length ? trout.nodes.indexOf(unpicked.shift()) : null;
};

// With no list open, Escape would close the form's dialog.
trout.showsList = () => [...document.querySelectorAll("[role=listbox]")].some((list) => list.checkVisibility());

// Fills one form with values that are plainly made up. What the app has filled in is kept if it has a format.
trout.fill = (index, token) => {
  const form = trout.forms[index];
  unpicked = [...form.querySelectorAll("[role=combobox][data-placeholder]")];
  for (const node of form.querySelectorAll("input, textarea, select, [role=checkbox], [role=radiogroup]:has([role=radio])")) {
    if (isDisabled(node) || node.matches("[type=hidden], [type=file], [type=submit], [type=button], [type=color], [type=range]")) continue;
    if (node.matches(":is([type=checkbox], [type=radio])[aria-hidden=true]")) continue;
    if (node.matches("[role=checkbox]")) node.getAttribute("aria-checked") === "true" || node.click();
    else if (node.matches("[role=radiogroup]")) node.querySelector("[aria-checked=true]") || node.querySelector("[role=radio]:not(:disabled)")?.click();
    else if (node.type === "checkbox") node.checked || node.click();
    else if (node.type === "radio") document.querySelector(`[name="${CSS.escape(node.name)}"]:checked`) || node.click();
    else if (node.tagName === "SELECT") node.value || setValue(node, [...node.options].find((option) => option.value)?.value ?? "");
    else if (node.checkVisibility() && (!node.value || node.type === "text")) setValue(node, sampleFor(node, token));
  }
};

trout.stored = () => [Object.entries(localStorage), Object.entries(sessionStorage)];
