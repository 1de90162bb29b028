import { normalizeTokens, Prism, type Token } from "prism-react-renderer";

/** File endings that Prism knows by another name. */
const languages: Record<string, string> = {
  rs: "rust",
  mjs: "js",
  cjs: "js",
  mts: "ts",
  h: "c",
  hpp: "cpp",
  cc: "cpp",
  java: "clike",
  cs: "clike",
  vue: "html",
  svelte: "html",
  scss: "css",
  jsonc: "json",
  sh: "shell",
  bash: "shell",
  toml: "shell",
};

// The bundled Prism has no shell, and checks and their scripts are mostly that.
Prism.languages.shell = {
  comment: { pattern: /(^|\s)#.*/, lookbehind: true, greedy: true },
  string: { pattern: /"(?:\\.|[^"\\\n])*"|'[^'\n]*'/, greedy: true },
  variable: /\$(?:\w+|[@#?*]|\{[^}\n]*\})/,
  keyword: /\b(?:if|then|elif|else|fi|for|while|do|done|case|esac|in|return|exit|set|export)\b/,
  number: /\b\d+\b/,
};

/** Minified files take Prism seconds. */
const LONGEST_LINE = 1000;

/** Each line as coloured spans, by the language that the file's name suggests. */
export function highlight(path: string, lines: string[]) {
  const ending = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const grammar = Prism.languages[languages[ending] ?? ending];
  const plain = lines.some((line) => line.length > LONGEST_LINE || line.includes("\r"));
  if (typeof grammar !== "object" || plain) return lines;
  return normalizeTokens(Prism.tokenize(lines.join("\n"), grammar)).map((line) => line.map(span));
}

function span({ types, content, empty }: Token, index: number) {
  const type = types.at(-1);
  if (empty) return "";
  return type === "plain" ? (
    content
  ) : (
    <span key={index} data-token={type}>
      {content}
    </span>
  );
}
