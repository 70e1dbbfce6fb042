// Printing, which waits until the sheet is whole.

import { byId, html, svg } from "./dom.js";

const ON_PAPER = `
  body > :not(#paper), .notice button { display: none }
  .notice { margin-bottom: 1em; padding: 0.4em; border: 2px solid; font-weight: bold }`;

export function offerPrinting() {
  const sheet = document.querySelector("main");
  const watcher = new MutationObserver(printIfReady);

  function printIfReady() {
    const isBusy = Boolean(sheet.querySelector("[aria-busy=true]"));
    byId("print").disabled = isBusy;
    if (isBusy) return watcher.observe(sheet, { subtree: true, attributeFilter: ["aria-busy"] });
    watcher.disconnect();
    print();
  }

  addEventListener("beforeprint", layOutFramedSheet);
  byId("print").onclick = printIfReady;
  addEventListener("keydown", (event) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    byId("print").click();
  });
}

/** A frame prints only what it shows, so on paper its document takes the page's place. */
function layOutFramedSheet() {
  const frame = [...document.querySelectorAll("main iframe")].find((each) =>
    each.checkVisibility({ visibilityProperty: true }),
  );
  if (!frame || frame.closest("[aria-busy=true]") || byId("paper")) return;
  const { body, adoptedStyleSheets } = frame.contentDocument;
  const rules = adoptedStyleSheets.flatMap(({ cssRules }) => [...cssRules].map((it) => it.cssText));
  const styles = new CSSStyleSheet();
  styles.replaceSync(rules.join("\n") + ON_PAPER);
  // A title block and the notice of a made-up example are the page's, and must not stay behind.
  const notices = document.querySelectorAll("#outcome :is(.title-block, .notice)");
  const copies = [...notices, ...body.children].map((each) => document.importNode(each, true));
  const paper = html("div", { id: "paper" }, copies);
  const [own, top] = [[...document.styleSheets], scrollY];
  const swap = (isPrinting) => {
    for (const sheet of own) sheet.disabled = isPrinting;
    document.adoptedStyleSheets = isPrinting ? [styles] : [];
  };
  // Firefox prints nothing for a reference that was made this late.
  for (const use of paper.querySelectorAll("use")) {
    const [x, y] = [use.x, use.y].map(({ baseVal }) => baseVal.valueInSpecifiedUnits);
    const mark = paper.querySelector(use.href.baseVal).cloneNode(true);
    use.replaceWith(svg("g", { transform: `translate(${x} ${y})` }, mark));
  }
  document.body.prepend(paper);
  swap(true);
  const putBack = () => {
    paper.remove();
    swap(false);
    scrollTo(0, top);
  };
  addEventListener("afterprint", putBack, { once: true });
}
