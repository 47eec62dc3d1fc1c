// Follows the record in the form through the tree, as far as it has been filled in.

(() => {
  const MOST_FIELDS = 14; // A longer form shows each field only once the tree asks for it.
  const form = byId("record");
  const fields = Array.from(form.querySelectorAll(".field"));
  const controlOf = (field) => field.querySelector("input, select");
  const isUnknown = (field) => field.classList.contains("unknown");

  function valueOf(field) {
    if (!field.dataset.separator) return controlOf(field).value;
    const ticked = Array.from(field.querySelectorAll(":checked"), (box) => box.value);
    return ticked.join(field.dataset.separator);
  }

  function item(...children) {
    const element = document.createElement("li");
    element.append(...children);
    return element;
  }

  function update() {
    const given = fields.filter((field) => valueOf(field) !== "" || isUnknown(field));
    const record = Object.fromEntries(given.map((field) => [field.dataset.column, valueOf(field)]));
    const found = follow(record, (name) => Object.keys(record).includes(name));
    // A split at several cuts has nodes that are not drawn.
    const path = found.path.map((node) => byId(`node${node}`)).filter(Boolean);
    const arrival = found.leaf === null ? null : path[path.length - 1];
    for (const field of fields) {
      const name = field.dataset.column;
      field.classList.toggle("wanted", name === found.wanted[0]);
      field.classList.toggle("given", given.includes(field));
      controlOf(field).setAttribute("aria-invalid", found.unreadable.includes(name));
    }
    byId("try").classList.toggle("answered", Boolean(arrival));
    byId("answer").textContent = arrival ? arrival.dataset.answer : byId("answer").dataset.waiting;
    byId("facts").textContent = arrival ? arrival.dataset.facts : "";
    byId("notes").replaceChildren(...found.notes.map((note) => item(note)));
    byId("skip").hidden = !found.wanted.length;
    byId("clear").hidden = !given.length;

    const lit = given.length ? path : [];
    const copy = (box, part) => box.querySelector(part).cloneNode(true);
    const steps = lit.map((box) => item(copy(box, ".question"), copy(box, ".figure")));
    steps.forEach((step, at) => (step.lastChild.style.background = lit[at].style.background));
    byId("steps").replaceChildren(...steps);
    document.querySelector("tr.lit")?.classList.remove("lit");
    if (arrival) byId(arrival.id.replace("node", "segment")).classList.add("lit");
    tree.light(lit);
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    event.target.closest(".field").classList.remove("unknown");
    update();
  });
  byId("skip").addEventListener("click", () => {
    const field = form.querySelector(".wanted");
    const control = controlOf(field);
    if (control.tagName === "SELECT") {
      control.selectedIndex = control.length - 1;
    } else {
      if (control.type !== "checkbox") control.value = "";
      field.classList.add("unknown");
    }
    update();
  });
  byId("clear").addEventListener("click", () => {
    form.reset();
    for (const field of fields) field.classList.remove("unknown");
    update();
  });
  form.classList.toggle("long", fields.length > MOST_FIELDS);
  update();
})();
