import js from "@eslint/js";
import globals from "globals";

const PAGE = "src/ui/web/**/*.js";

export default [
  js.configs.recommended,
  { ignores: [PAGE], languageOptions: { globals: globals.node } },
  // The browser checks hand some of their functions to the page to run.
  { files: [PAGE, "**/checks/browser/*.js"], languageOptions: { globals: globals.browser } },
];
