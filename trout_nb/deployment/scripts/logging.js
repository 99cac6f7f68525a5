// Trouble that leaves no trace in the outline: a caught crash, a toast, and what the page's own policy blocks.

const MAX_LOGGED = 5;
const MAX_ALERTS = 20;
const [logged, violations, alerts] = [new Set(), new Set(), new Map()];

// A crash that an error boundary catches is never thrown at the window. React only logs it.
const isBug = (value) =>
  [TypeError, ReferenceError, RangeError].some((kind) => value instanceof kind) ||
  (value instanceof Error && /^Minified React error/.test(value.message));

console.error = new Proxy(console.error, {
  apply(log, self, given) {
    for (const error of given.filter(isBug)) {
      if (logged.size < MAX_LOGGED) logged.add(String(error).split("\n")[0].slice(0, 500));
    }
    return Reflect.apply(log, self, given);
  },
});

// Libraries try `eval` to learn whether they may. One that needs it throws.
addEventListener("securitypolicyviolation", ({ disposition, effectiveDirective, blockedURI }) => {
  if (disposition !== "enforce" || blockedURI.endsWith("eval")) return;
  const host = URL.canParse(blockedURI) ? new URL(blockedURI).host : blockedURI;
  violations.add(`${effectiveDirective} ${host === location.host ? "self" : host}`);
}, true);

// A toast goes after a few seconds, so each is kept from the first reading that has it.
function noteAlerts() {
  for (const node of document.querySelectorAll(`:is(${TOAST}) li, .Toastify__toast, .toast, [role=alert], [role=status][aria-live]`)) {
    if (alerts.size >= MAX_ALERTS || !node.checkVisibility() || node.offsetWidth < 3) continue;
    const marks = `${node.dataset.type} ${[...node.classList].filter((name) => !name.includes(":")).join(" ")}`;
    const severe = Boolean(node.closest(TOAST)) && /\b(error|destructive|danger)\b/.test(marks);
    const text = piecesOf(node).join(". ").slice(0, 300);
    if (text) alerts.set(text, { text, severe });
  }
}

trout.troubles = () => (noteAlerts(), { logged: [...logged], violations: [...violations], alerts: [...alerts.values()] });
