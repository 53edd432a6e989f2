// Colours the manual's RON examples, and links those that can be played to the playground.

// In a block, since mdBook's own scripts share the global scope.
{
  /** This script lies at the top of the manual, and the game is in the folder above. */
  const manual = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const game = new URL("..", manual);

  /** The pages whose examples are for other games, or are fragments. */
  const UNPLAYABLE_PAGES = /^(crates\/|docs\/reference\/|docs\/editors(\.html)?$)/;

  /** Each group is named after the class of highlight.js that colours it, so that every theme works. */
  const TOKENS = new RegExp(
    [
      /(?<comment>\/\/.*|\/\*[^]*?\*\/)/,
      /(?<string>"(?:\\.|[^"\\])*")/,
      /(?<number>-?\b\d[\d_.]*|\b(?:true|false)\b)/,
      /(?<title>\b[A-Z]\w*)/,
    ]
      .map((token) => token.source)
      .join("|"),
    "g",
  );

  /**
   * The text in pieces, with each token in a coloured span.
   * @param {string} text
   * @returns {(string | HTMLElement)[]}
   */
  const highlight = (text) => {
    const pieces = [];
    let end = 0;
    for (const token of text.matchAll(TOKENS)) {
      const span = document.createElement("span");
      span.className = `hljs-${Object.keys(token.groups ?? {}).find((name) => token.groups?.[name])}`;
      span.textContent = token[0];
      pieces.push(text.slice(end, token.index), span);
      end = token.index + token[0].length;
    }
    return [...pieces, text.slice(end)];
  };

  /**
   * Whether the text is a level or a rule file that needs no other file.
   * @param {string} text
   * @returns {boolean}
   */
  const isPlayable = (text) => {
    const code = text.replace(TOKENS, "").trim();
    const isWhole = code.startsWith("(") && code.endsWith(")");
    const isOneOfSeveral = /^\/\/ *\S+\.ron\b/.test(text) || /\binclude\s*:/.test(code);
    const isPlanningProblem = /\bgoal\s*:\s*\[/.test(code);
    return isWhole && !isOneOfSeveral && !isPlanningProblem;
  };

  /**
   * A paragraph with a link that opens the text in the game.
   * @param {string} text
   * @returns {HTMLElement}
   */
  const playgroundLink = (text) => {
    const link = document.createElement("a");
    link.href = `${game.href}#level=${encodeURIComponent(text)}`;
    link.target = "_blank";
    link.textContent = "Open in the playground";
    const paragraph = document.createElement("p");
    paragraph.className = "playground-link";
    paragraph.append(link);
    return paragraph;
  };

  const hasLinks = !UNPLAYABLE_PAGES.test(location.pathname.slice(manual.pathname.length));
  for (const block of document.querySelectorAll("pre > code.language-ron")) {
    const text = block.textContent ?? "";
    block.replaceChildren(...highlight(text));
    if (hasLinks && isPlayable(text)) block.parentElement?.before(playgroundLink(text));
  }
}
