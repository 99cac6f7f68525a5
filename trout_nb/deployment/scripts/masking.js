// Paints over everything that could be a user's data, before a picture that may go into a notebook.

const MASK_STYLE = `
  ::highlight(trout-mask) { color: transparent; background: #b9bec7; text-shadow: none; -webkit-text-fill-color: transparent; }
  input, textarea, select, svg text { color: transparent !important; fill: transparent !important; -webkit-text-fill-color: transparent !important; }
  img { color: transparent !important; -webkit-text-fill-color: transparent !important; }
  ::placeholder { -webkit-text-fill-color: #8a8f98 !important; }
  img:not([src*="/assets/"], [src*="/_next/static/"], [src^="data:image/svg"]), canvas, video, iframe, object, embed, svg image { filter: contrast(0) brightness(1.5) !important; }
  [style*="url("] { background-image: none !important; }`;

// Every run of text that is not in `legible` is masked, also one that appears later. Gives the visible area.
trout.mask = (legible) => {
  if (legible) maskAllBut(legible);
  return { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
};

function maskAllBut(legible) {
  const allowed = new Set(legible);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(MASK_STYLE);
  const paint = () => {
    const highlight = new Highlight();
    const cover = (node) => {
      if (node.shadowRoot) node.shadowRoot.adoptedStyleSheets = [...node.shadowRoot.adoptedStyleSheets, sheet];
      let legible = true;
      eachChild(node, (text) => (legible &&= allowed.has(text)), cover);
      for (const text of legible ? [] : (node.shadowRoot ?? node).childNodes) {
        if (text.nodeType !== Node.TEXT_NODE) continue;
        highlight.add(new StaticRange({ startContainer: text, startOffset: 0, endContainer: text, endOffset: text.length }));
      }
    };
    cover(document.documentElement);
    CSS.highlights.set("trout-mask", highlight);
  };
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  paint();
  new MutationObserver(paint).observe(document, { childList: true, subtree: true, characterData: true });
}
