// Gives fields their values, and answers what the browser would ask a person.

const SAMPLES = {
  pdf: ["application/pdf", "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"],
  csv: ["text/csv", "name,amount\nAlder Weir,12\n"],
  json: ["application/json", "[]"],
  txt: ["text/plain", "A sample file.\n"],
};

// A picture, unless the name's ending asks for something else.
function sampleFile(name) {
  const ending = name.split(".").pop().toLowerCase();
  if (SAMPLES[ending]) return new File([SAMPLES[ending][1]], name, { type: SAMPLES[ending][0] });
  const canvas = Object.assign(document.createElement("canvas"), { width: 240, height: 240 });
  Object.assign(canvas.getContext("2d"), { fillStyle: "#3f7d68" }).fillRect(0, 0, 240, 240);
  const type = /jpe?g/.test(ending) ? "image/jpeg" : "image/png";
  return new File([Uint8Array.from(atob(canvas.toDataURL(type).split(",")[1]), (letter) => letter.charCodeAt(0))], name, { type });
}

function attach(input, name) {
  const takesPicture = !input.accept || /image|png|jpe?g/.test(input.accept);
  const ending = takesPicture ? (/image\/\*|png|^$/.test(input.accept) ? "png" : "jpg") : Object.keys(SAMPLES).find((one) => input.accept.includes(one));
  const chosen = new DataTransfer();
  chosen.items.add(sampleFile(name.includes(".") ? name : `sample.${ending ?? "txt"}`));
  input.files = chosen.files;
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
}

async function slideTo(thumb, wanted) {
  const distance = () => wanted - Number(thumb.getAttribute("aria-valuenow"));
  const direction = Math.sign(distance());
  thumb.focus();
  for (let presses = 0; presses < 100 && direction && Math.sign(distance()) === direction; presses++) {
    thumb.dispatchEvent(new KeyboardEvent("keydown", { key: direction > 0 ? "ArrowRight" : "ArrowLeft", bubbles: true }));
    await inTurn();
  }
}

async function enterInto(node, value) {
  const role = fieldRoleOf(node);
  if (role === "toggle" || role === "radio") return isTicked(node) === (value !== "off") || node.click();
  if (role === "file") return attach(node, value);
  if (role === "list") return setValue(node, choicesOf(node).find((option) => squeeze(option.label) === value)?.value ?? node.value);
  if (node.matches("[role=slider]:not(input)")) return slideTo(node, Number(value));
  node.focus();
  if (/date|time|month|week|color|range/.test(node.type)) return setValue(node, value);
  // Unlike setting a value, this keeps to a field's own limits, and an editor of rich text takes it as typing.
  node.isContentEditable ? getSelection().selectAllChildren(node) : node.select();
  await inTurn();
  document.execCommand(value ? "insertText" : "delete", false, value);
}

// The last field keeps the focus if Enter is to follow.
trout.enter = async (values, keepsFocus) => {
  for (const [id, value] of values) {
    if (trout.controlNodes[id].isConnected) await enterInto(trout.controlNodes[id], value);
    await inTurn();
  }
  if (!keepsFocus && document.activeElement === trout.controlNodes[values.at(-1)[0]]) document.activeElement.blur();
};

trout.beginMove = () => {
  trout.stepped = true;
  trout.forgetTimers();
};

// A file is chosen as soon as the page asks for one.
HTMLInputElement.prototype.click = function () {
  if (this.type === "file") real.setTimeout(() => attach(this, ""));
  else HTMLElement.prototype.click.call(this);
};

window.confirm = () => true;
window.prompt = (_, offered) => (offered ? `${offered} 2` : "Alder Weir");
window.alert = (text) => void alerts.set(String(text), { text: squeeze(String(text)).slice(0, 300), severe: false });

// A toast goes by itself in a moment, so a person would not be held up by one.
const harmlessToasts = new CSSStyleSheet();
harmlessToasts.replaceSync(`:is(${TOAST}), :is(${TOAST}) * { pointer-events: none !important; }`);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, harmlessToasts];
