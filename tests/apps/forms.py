"""Forms as shadcn/ui draws them: no <form>, buttons for fields, and a sender that checks before it sends."""

from tests.apps.site import page

NAMES = ("Report", "Reason", "Duplicate of", "Urgent", "Later", "Details", "Cancel", "Flag it", "Close")

_REPORT = """<h1>Report</h1><div>
  <button role=combobox aria-label="Duplicate of" data-placeholder data-options=""></button>
  <button role=combobox aria-label=Reason data-placeholder data-options="Spam,Scam"></button>
  <div role=radiogroup><button role=radio>Urgent</button><button role=radio>Later</button></div>
  <textarea aria-label=Details></textarea>
  <button>Cancel</button><button id=sender>Flag it</button><button>Close</button>
</div>"""

# As in Radix, an open list takes every click, is slow to come into place, and stays for a moment after the choice.
_BEHAVIOUR = """
const all = (selector) => [...document.querySelectorAll(selector)];
const shut = () => setTimeout(() => all("[role=listbox]").forEach((list) => list.remove()), 150);
onkeydown = ({ key }) => key === "Escape" && shut();
for (const picker of all("[role=combobox]")) picker.onpointerdown = () => {
  const list = document.body.appendChild(document.createElement("div"));
  Object.assign(list, { role: "listbox", style: "position: absolute; inset: 0; padding-top: 300px" });
  list.animate({ translate: ["0 -200%", "0 -200%"] }, 300);
  list.innerHTML = picker.dataset.options.replace(/\\w+/g, "<div role=option>$&</div>");
  for (const option of list.children) option.onclick = () => {
    picker.textContent = option.textContent;
    delete picker.dataset.placeholder;
    shut();
  };
};
for (const radio of all("[role=radio]")) radio.onclick = () => (radio.ariaChecked = "true");
sender.onclick = () => {
  const values = all("[aria-label=Reason], [aria-checked=true], textarea").map((one) => one.value || one.textContent);
  if (values.filter(Boolean).length < 3) return;
  const body = JSON.stringify({ FIELD: values[0], details: values[2] });
  fetch("/api/reports", { method: "POST", body }).catch(Object);
};"""


def report_form(field):
    """Sends `field` and `details`, once a reason is picked, a radio button is checked and the text is there."""
    return page(_REPORT, _BEHAVIOUR.replace("FIELD", field))
