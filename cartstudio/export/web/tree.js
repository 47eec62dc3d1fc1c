// Folds and zooms the tree, and joins its boxes. The browser lays the boxes out.

const byId = (id) => document.getElementById(id);

const tree = (() => {
  const LEAST_FITTED = 0.72; // The type of a smaller tree is hard to read.
  const ZOOMS = [0.15, 2.5];
  const STEP = 1.25;
  const frame = byId("frame");
  const boxes = byId("boxes");
  let scale = 1;
  let isFitted = true;
  let leastFitted = LEAST_FITTED;

  const branchesOf = (box) => box.nextElementSibling;
  const isOpen = (box) => box.getAttribute("aria-expanded") === "true";
  const setOpen = (box, opens) => box.setAttribute("aria-expanded", opens);

  /** A curve between boxes side by side, or an elbow where one is listed under the other. */
  function link(from, to) {
    const right = from.offsetLeft + from.offsetWidth;
    const end = to.offsetTop + to.offsetHeight / 2;
    const isBeside = to.offsetLeft > right;
    const path = document.createElementNS(byId("links").namespaceURI, "path");
    if (isBeside) {
      const start = from.offsetTop + from.offsetHeight / 2;
      const bend = `C${right + 14} ${start} ${right + 10} ${end} ${right + 24} ${end}`;
      path.setAttribute("d", `M${right} ${start}${bend}H${to.offsetLeft}`);
    } else {
      const bottom = from.offsetTop + from.offsetHeight;
      path.setAttribute("d", `M${from.offsetLeft + 8} ${bottom}V${end - 6}q0 6 6 6H${to.offsetLeft}`);
    }
    path.setAttribute("stroke-width", isBeside ? 1.5 + 7 * to.dataset.share : 2);
    path.classList.toggle("lit", to.classList.contains("lit"));
    return path;
  }

  function draw() {
    boxes.style.setProperty("--room", `${frame.clientWidth}px`);
    if (isFitted) scale = Math.max(Math.min(frame.clientWidth / boxes.offsetWidth, 1), leastFitted);
    const links = [];
    for (const box of boxes.querySelectorAll("button.box")) {
      if (!isOpen(box) || !box.offsetParent) continue;
      for (const item of branchesOf(box).children) links.push(link(box, item.firstElementChild));
    }
    const lit = links.filter((path) => path.classList.contains("lit"));
    byId("links").replaceChildren(...links);
    byId("links").append(...lit); // They go last, so that no other link covers them.
    boxes.style.transform = `scale(${scale})`;
    byId("canvas").style.width = `${Math.floor(boxes.offsetWidth * scale)}px`;
    byId("canvas").style.height = `${boxes.offsetHeight * scale}px`;
    byId("unfold").hidden = !boxes.querySelector('[aria-expanded="false"]');
  }

  /** The tree lies sideways only if it then fits at a readable size. Otherwise it is a list. */
  function arrange() {
    document.body.classList.add("sideways");
    boxes.style.setProperty("--room", `${frame.clientWidth}px`);
    document.body.classList.toggle("sideways", boxes.offsetWidth * LEAST_FITTED <= frame.clientWidth);
    draw();
  }

  function zoom(factor) {
    const middle = (frame.scrollLeft + frame.clientWidth / 2) / scale;
    isFitted = false;
    scale = Math.min(Math.max(scale * factor, ZOOMS[0]), ZOOMS[1]);
    draw();
    frame.scrollLeft = middle * scale - frame.clientWidth / 2;
  }

  /** Lights these boxes, and unfolds whatever hides the last of them. */
  function light(path) {
    for (const box of boxes.querySelectorAll(".box.lit")) box.classList.remove("lit");
    for (const box of path) box.classList.add("lit");
    for (const box of path.slice(0, -1)) setOpen(box, true);
    draw();
    const last = path[path.length - 1];
    if (last) frame.scrollLeft = (last.offsetLeft + last.offsetWidth) * scale - frame.clientWidth + 40;
  }

  boxes.addEventListener("click", (event) => {
    const box = event.target.closest("button.box");
    if (!box) return;
    const top = box.getBoundingClientRect().top;
    setOpen(box, !isOpen(box));
    draw();
    window.scrollBy(0, box.getBoundingClientRect().top - top); // The box stays under the pointer.
  });
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return; // A pinch on a touchpad arrives as Ctrl and the wheel.
    event.preventDefault();
    zoom(STEP ** -Math.max(Math.min(event.deltaY / 50, 1), -1));
  });
  byId("smaller").addEventListener("click", () => zoom(1 / STEP));
  byId("larger").addEventListener("click", () => zoom(STEP));
  byId("fit").addEventListener("click", () => {
    isFitted = true;
    leastFitted = ZOOMS[0];
    draw();
  });
  byId("unfold").addEventListener("click", () => {
    for (const box of boxes.querySelectorAll("button.box")) setOpen(box, true);
    draw();
  });
  window.addEventListener("resize", arrange);

  document.body.classList.add("live");
  for (const box of boxes.querySelectorAll("[data-starts-folded] > .box")) setOpen(box, false);
  arrange();
  return { light };
})();

