"""Freight by port and code: a typeahead, an alert for a miss, and document.write for a hit."""

import json

from autoscrape.demo import layout
from autoscrape.demo.records import PORTS, SHIPMENTS
from autoscrape.demo.web import DemoRequest, DemoResponse

_FORM = f"""<form id="lookup">
<h2>Shipment search</h2>
<p><label for="port">Port</label> <input type="text" id="port" role="combobox" autocomplete="off"
  aria-autocomplete="list" aria-controls="ports"></p>
<ul id="ports" role="listbox" hidden></ul>
<input type="hidden" name="origin">
{layout.field("Code", "code")}
<button>Search</button>
</form>
<script>const PORTS = {json.dumps(PORTS)};</script>"""

_SCRIPT = """<script>
const form = document.getElementById("lookup");
const box = document.getElementById("port");
const list = document.getElementById("ports");

function choose(option) {
  box.value = form.origin.value = option.textContent;
  list.hidden = true;
}

box.addEventListener("input", () => {
  const typed = box.value.toLowerCase();
  const matches = PORTS.filter((port) => typed && port.toLowerCase().includes(typed));
  form.origin.value = "";
  list.innerHTML = matches.map((port) => `<li role="option">${port}</li>`).join("");
  list.hidden = !matches.length;
});
box.addEventListener("keydown", (event) => {
  const marked = list.querySelector("[aria-selected=true]");
  if (event.key === "ArrowDown" && !list.hidden) {
    marked?.removeAttribute("aria-selected");
    (marked?.nextSibling ?? list.firstChild).setAttribute("aria-selected", "true");
  } else if (event.key === "Enter") {
    event.preventDefault();
    if (marked) choose(marked);
  }
});
list.addEventListener("click", (event) => choose(event.target));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!form.origin.value) return alert("Please choose a port from the list.");
  const reply = await fetch("/freight/shipment?" + new URLSearchParams(new FormData(form)));
  const html = await reply.text();
  if (!html) return alert("No records found for this code.");
  document.open();
  document.write(html);
  document.close();
});
</script>"""


def search(request: DemoRequest) -> DemoResponse:
    return layout.page("Rail freight", _FORM + _SCRIPT)


def shipment(request: DemoRequest) -> DemoResponse:
    asked = (request.get("origin"), request.get("code"))
    found = [shipment for shipment in SHIPMENTS if (shipment.port, shipment.code) == asked]
    if not found:
        return DemoResponse()
    headers = ("Port", "Code", "Destination", "Cargo", "Tonnes")
    return layout.page("Shipment", layout.table("shipments", headers, found))


ROUTES: dict[str, layout.Route] = {"/freight": search, "/freight/shipment": shipment}
