// Takes one visitStep of visit.go. It goes by what a person sees, never by classes or by how elements are nested.
async function visit({ fill, to, press, in: within, see = [], gone = [], rows = [] }) {
  const scope = document.querySelector("dialog[open]") ?? document;
  const visible = (selector, root = scope) =>
    [...root.querySelectorAll(selector)].filter((element) => element.checkVisibility({ visibilityProperty: true }));

  /** Parts the texts of neighbouring elements, so that two figures do not read as one. */
  function textOf(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (!(node instanceof Element) || node.matches("select, style, script")) return "";
    const shown = node.matches("svg *") || node.checkVisibility() || getComputedStyle(node).display === "contents";
    return shown ? ` ${[...node.childNodes].map(textOf).join("")} ` : "";
  }

  function holds(text, wanted) {
    if (Array.isArray(wanted)) return wanted.some((one) => holds(text, one));
    if (typeof wanted === "string") return text.replace(/\s+/g, " ").toLowerCase().includes(wanted.toLowerCase());
    const figures = text.match(/\d{1,3}(,\d{3})+(?!\d)(\.\d+)?|\d+(\.\d+)?/g) ?? [];
    return figures.some((figure) => Math.abs(figure.replaceAll(",", "") - wanted) < 0.005);
  }

  /** The middle of a bar or a dot, or the corners of a line. */
  function spotsOf(mark) {
    const { left, top, width, height } = mark.getBoundingClientRect();
    if (!mark.matches("path")) return [{ x: left + width / 2, y: top + height / 2 }];
    const corners = [...(mark.getAttribute("d") ?? "").matchAll(/[ML]\s*([\d.]+)[, ]([\d.]+)/g)];
    return corners.map(([, x, y]) => new DOMPoint(x, y).matrixTransform(mark.getScreenCTM()));
  }

  async function hovered(chart) {
    let text = "";
    for (const { x, y } of [...chart.querySelectorAll("rect, circle, path:not([transform])")].flatMap(spotsOf).slice(0, 60)) {
      chart.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y, bubbles: true }));
      await new Promise(requestAnimationFrame);
      text += textOf(chart);
    }
    chart.dispatchEvent(new PointerEvent("pointerleave", { pointerType: "mouse" }));
    return text;
  }

  const labelOf = (element) =>
    [element.ariaLabel, element.placeholder, element.title, ...[...(element.labels ?? [])].map(textOf)].join(" ");
  const shortest = (elements, read) => elements.sort((a, b) => read(a).trim().length - read(b).trim().length)[0];
  const wordsOf = (element) => `${textOf(element)} ${labelOf(element)} ${element.type === "submit" ? element.value : ""}`;

  function click(words, root) {
    const controls = visible("button, a, summary, [role=button], [role=tab], input:is([type=checkbox], [type=radio], [type=submit])", root);
    const named = (elements) => elements.filter((element) => holds(wordsOf(element), words));
    // A heading that sorts a table is the last resort.
    const found = shortest(named(controls.filter((control) => !control.closest("th"))), wordsOf) ?? named(visible("body *", root)).at(-1);
    if (!found) return `there is nothing to press that says "${words}"`;
    if (found.disabled || found.ariaDisabled === "true") return `"${words}" is disabled`;
    found.click();
    return "";
  }

  function enter(label, value) {
    const fields = visible("input:not([type=checkbox], [type=radio], [type=submit]), textarea, select");
    const labelled = fields.filter((field) => holds(labelOf(field), label));
    const optionIn = (field) => [...(field.options ?? [])].find((option) => holds(option.text, value));
    const field = labelled.find(optionIn) ?? shortest(labelled, labelOf) ?? fields.find(optionIn);
    if (!field) {
      const choices = visible("button, [role=tab], input:is([type=radio], [type=checkbox])");
      const choice = choices.find((element) => holds(wordsOf(element), value));
      choice?.click();
      return choice ? "" : `there is no field "${label}"`;
    }
    if (field.options && !optionIn(field)) return `"${label}" has no choice "${value}"`;
    field.value = optionIn(field)?.value ?? value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    return "";
  }

  const listed = visible("tr, li, [role=row], [role=listitem]", document);
  async function look() {
    let text = textOf(document.body);
    for (const chart of see.length + gone.length > 0 ? visible("svg", document) : []) text += await hovered(chart);
    const [missing, left] = [see.find((one) => !holds(text, one)), gone.find((one) => holds(text, one))];
    if (missing !== undefined) return `it does not show ${JSON.stringify(missing)}`;
    if (left !== undefined) return `it shows ${JSON.stringify(left)}`;
    let after = -1;
    for (const cells of rows) {
      after = listed.findIndex((row, at) => at > after && cells.every((cell) => holds(textOf(row), cell)));
      if (after < 0) return `it has no row ${JSON.stringify(cells)}, or not in that place`;
    }
    return "";
  }

  function act() {
    if (fill) return enter(fill, to);
    if (!press) return look();
    const row = within && listed.findLast((each) => holds(textOf(each), within));
    return within && !row ? `no row shows "${within}"` : click(press, row || scope);
  }

  const problem = await act();
  return problem && `${problem}. The page says: ${textOf(document.body).replace(/\s+/g, " ").trim() || "nothing"}`;
}
