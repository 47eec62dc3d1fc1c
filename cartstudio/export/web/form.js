// Follows the record in the form through the tree, as far as it has been filled in.

(() => {
  const MOST_FIELDS = 14; // A longer form shows each field only once the tree asks for it.
  // By decimal mark, these are the ways in which digits may be grouped.
  const GROUPED = {
    ".": /^(\d*|[1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$/,
    ",": /^(\d*|[1-9]\d{0,2}([. ]\d{3})+)(,\d*)?$/,
  };
  const form = byId("record");
  const fields = Array.from(form.querySelectorAll(".field"));
  const controlOf = (field) => field.querySelector("input, select");
  const isUnknown = (field) => field.classList.contains("unknown");

  /** The text with its number as the file writes it, or null if that can be read in two ways. */
  function asInFile(text, marks) {
    const found = /^([^\d.,]*)([.,]?\d(?:[\s'’]?[\d.,])*)(.*)$/.exec(text);
    if (!found) return text;
    const digits = found[2].replace(/[\s'’]/g, " ");
    const ways = Object.keys(GROUPED).filter((mark) => GROUPED[mark].test(digits));
    const isEitherWay = ways.length > 1 && /[.,]/.test(digits);
    const mark = isEitherWay ? decimalMarkIn(digits, marks) : ways[0];
    if (!mark) return isEitherWay ? null : text;
    const parts = digits.split(mark).map((part) => part.replace(/\D/g, ""));
    return found[1] + parts.join(marks.inFile) + found[3];
  }

  /** Which is the decimal mark in the likes of 1,234. `wording/typed.py` has the same rule. */
  function decimalMarkIn(digits, marks) {
    const [units, mark, rest] = digits.split(/([.,])/);
    let isDecimal = mark === marks.decimal ? true : mark === marks.group ? false : null;
    const fits = (size) => Boolean(marks.sizes) && marks.sizes[0] <= size && size <= marks.sizes[1];
    const fitsSmall = fits(Number(`${units}.${rest}`));
    if (fitsSmall !== fits(Number(units + rest)) && isDecimal !== fitsSmall) {
      const isAsInFile = fitsSmall === (mark === marks.inFile);
      isDecimal = isDecimal === null || isAsInFile ? fitsSmall : null;
    }
    if (isDecimal === null) return null;
    return isDecimal ? mark : mark === "." ? "," : ".";
  }

  const marksOf = (field) => JSON.parse(field.dataset.number);

  function valueOf(field) {
    if (field.dataset.number) return asInFile(controlOf(field).value, marksOf(field));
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
    const ambiguous = fields.filter((field) => valueOf(field) === null);
    const given = fields.filter((field) => valueOf(field) || isUnknown(field));
    const record = Object.fromEntries(given.map((field) => [field.dataset.column, valueOf(field)]));
    const found = follow(record, (name) => Object.keys(record).includes(name));
    // A split at several cuts has nodes that are not drawn.
    const path = found.path.map((node) => byId(`node${node}`)).filter(Boolean);
    const arrival = found.leaf === null ? null : path[path.length - 1];
    for (const field of fields) {
      const name = field.dataset.column;
      field.classList.toggle("wanted", name === found.wanted[0]);
      field.classList.toggle("given", given.includes(field) || ambiguous.includes(field));
      const isInvalid = found.unreadable.includes(name) || ambiguous.includes(field);
      controlOf(field).setAttribute("aria-invalid", isInvalid);
    }
    byId("try").classList.toggle("answered", Boolean(arrival));
    byId("answer").textContent = arrival ? arrival.dataset.answer : byId("answer").dataset.waiting;
    byId("facts").textContent = arrival ? arrival.dataset.facts : "";
    const notes = [...ambiguous.map((field) => marksOf(field).ifAmbiguous), ...found.notes];
    byId("notes").replaceChildren(...notes.map((note) => item(note)));
    byId("skip").hidden = !found.wanted.length;
    byId("clear").hidden = !given.length && !ambiguous.length;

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
