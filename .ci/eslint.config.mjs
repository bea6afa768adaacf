// ESLint's own recommended rules, for the web page.
import { createRequire } from "node:module";

const require = createRequire(new URL("../build/eslint/", import.meta.url));

export default [require("@eslint/js").configs.recommended, { languageOptions: { globals: require("globals").browser } }];
