// Cookie banners and dialogs that open by themselves are not the screen. They are dismissed.

const CLOSE_MARK = /^[×✕x](?!\p{L})/iu;
// From the most cautious.
const DISMISSALS = [
  (name) => says(name, "reject"),
  (name) => says(name, "close") || CLOSE_MARK.test(name),
  (name) => says(name, "accept"),
];

const isFloating = (node) => /fixed|sticky/.test(getComputedStyle(node).position);
const buttonsIn = (node) => [...node.querySelectorAll("button, [role=button]")].filter((button) => button.checkVisibility());

function dismissalIn(overlay) {
  const named = buttonsIn(overlay).map((button) => [button, nameOf(button, "button").join(" ") || (handleOf(button) === "(x icon)" ? "x" : "")]);
  for (const dismissal of DISMISSALS) {
    const found = named.find(([, name]) => dismissal(name));
    if (found) return found[0];
  }
  return null;
}

function isBanner(node) {
  if (!isFloating(node) || node.querySelector("nav, main") || node.textContent.length > 1500) return false;
  return says(node.innerText, "cookies") && dismissalIn(node) !== null;
}

function isIntruder(node) {
  if (node.querySelector("nav, main, input[type=password]")) return false;
  if (node.matches("dialog[open], [role=dialog]")) return true;
  const large = isFloating(node) && node.offsetWidth >= innerWidth * 0.9 && node.offsetHeight >= innerHeight * 0.9;
  return large && document.body.textContent.length > node.textContent.length * 1.2 && dismissalIn(node) !== null;
}

// The browser's own "Are you sure?" is always answered no. After a step, it is read as text on the screen.
let question = "";
window.confirm = (text) => {
  if (trout.stepped) question = squeeze(String(text)).slice(0, 2000);
  return false;
};

let dismissals = 0;

// Whether something was dismissed. Once the visit has taken a step, a dialog is that step's effect.
function dismiss(banners, intruders) {
  const overlay = [...banners, ...(trout.stepped ? [] : intruders)].find(dismissalIn);
  if (!overlay || dismissals++ >= 8) return false;
  dismissalIn(overlay).click();
  return true;
}
