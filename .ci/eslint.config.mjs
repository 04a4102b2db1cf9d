import js from "@eslint/js";
import globals from "globals";

export default [
  // The report page's scripts are parts of one, and make no sense to a linter one at a time.
  { ignores: ["build*/", ".cache/", "src/report/page/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["tests/report/**"], languageOptions: { globals: globals.browser } },
];
