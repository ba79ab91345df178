import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import { builtinModules } from "node:module";
import typescript from "typescript-eslint";

const WAYS_IN = ["http", "mcp", "cli", "start", "inspector", "client", "langgraph", "server"];
const HTTP_PACKAGES = ["fastify", "fastify-.*", "@fastify/.*"];
const DATABASE_PACKAGES = ["kysely", "pg", "pg-.*", "@electric-sql/.*"];
const PURE_BUILTINS = ["assert", "buffer", "crypto", "util"];
const IMPURE_BUILTINS = builtinModules
  .filter((name) => !name.includes("/") && !PURE_BUILTINS.includes(name))
  .map((name) => `(node:)?${name}`);

const folders = (names) => `^(\\.\\./)+(${names.join("|")})(/|\\.js$)`;
const packages = (names) => `^(${names.join("|")})(/|$)`;

/** Forbids static, type-only and dynamic imports whose specifier matches one of the patterns. */
function layer(folder, patterns, message, otherSyntax = []) {
  const dynamicImports = patterns.map((regex) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll("/", "\\u002F")}/]`,
    message,
  }));
  return {
    files: [`src/${folder}/**/*.ts`],
    rules: {
      "no-restricted-imports": ["error", { patterns: patterns.map((regex) => ({ regex, message })) }],
      "no-restricted-syntax": ["error", ...dynamicImports, ...otherSyntax],
    },
  };
}

const clockReads = [
  "MemberExpression[object.name='Date'][property.name='now']",
  "NewExpression[callee.name='Date'][arguments.length=0]",
  "CallExpression[callee.name='Date']",
  "MemberExpression[object.name=/^(performance|process)$/]",
].map((selector) => ({ selector, message: "The kernel reads no clock or process state: pass it in." }));

/** Each folder of the kernel may import only those before it. */
const KERNEL_ORDER =
  `json state workflow access commit fields references lifecycle proposals approvals budgets questions effects
  tasks spending guard-rails artifacts messages templates history events decide forks`.split(/\s+/);

function kernelLayer(folder, above) {
  return layer(
    folder,
    [
      folders([...WAYS_IN, "services", "views", "store", ...above]),
      packages([...HTTP_PACKAGES, ...DATABASE_PACKAGES, ...IMPURE_BUILTINS, "pino"]),
    ],
    "The kernel is pure, and its folders import one way: see KERNEL_ORDER in eslint.config.js.",
    clockReads,
  );
}

const NO_QUERIES = "A route is its schema and one call. Put queries and transactions in a service or a view.";
const databaseUses = [
  "MemberExpression[property.name=/^(database|kysely|session|pipeline)$/]",
  "ObjectPattern > Property[key.name=/^(database|kysely|session|pipeline)$/]",
  "CallExpression[callee.property.name=/^(query|transaction)$/]",
  "CallExpression[callee.property.name='write']:matches([callee.object.name='store'], [callee.object.property.name='store'])",
].map((selector) => ({ selector, message: NO_QUERIES }));

export default defineConfig(
  { ignores: ["dist", "coverage", ".stateboard"] },
  { ignores: ["clients/python", "**/{__pycache__,.mypy_cache,.ruff_cache,.pytest_cache,.venv}"] },
  {
    files: ["**/*.{js,mjs,ts,tsx}"],
    extends: [js.configs.recommended],
    languageOptions: { globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: "error", "no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
  { files: ["**/*.{ts,tsx}"], extends: [typescript.configs.recommended] },
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": [
        "error",
        { allowAny: false, allowBoolean: false, allowNullish: false, allowNumber: true, allowRegExp: false },
      ],
    },
  },
  {
    files: ["src/inspector/**/*.{ts,tsx}"],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^(node:|\\.\\./\\.\\./(?!client/|kernel/json/|mcp/exact-json\\.js$))",
              message:
                "The inspector uses the public API, through the client. Of the server it takes only exact JSON.",
            },
          ],
        },
      ],
    },
  },
  { files: ["test/inspector/*.js"], languageOptions: { globals: globals.browser } },
  kernelLayer("kernel", []),
  ...KERNEL_ORDER.map((name, index) => kernelLayer(`kernel/${name}`, KERNEL_ORDER.slice(index + 1))),
  layer(
    "store",
    [folders([...WAYS_IN, "services", "views"]), packages(HTTP_PACKAGES)],
    "Imports point inwards: the store may use the kernel only.",
  ),
  layer(
    "views",
    [folders([...WAYS_IN, "services"]), packages(HTTP_PACKAGES)],
    "Imports point inwards: views may use the store and the kernel only.",
  ),
  layer(
    "services",
    [folders(WAYS_IN), packages(HTTP_PACKAGES)],
    "Imports point inwards: services may use views, the store and the kernel only.",
  ),
  layer("http/routes", [folders(["store/database"]), packages(DATABASE_PACKAGES)], NO_QUERIES, databaseUses),
  layer(
    "client",
    [
      folders([
        ...WAYS_IN.filter((name) => name !== "client"),
        "services",
        "views",
        "store",
        "kernel",
        "index",
      ]),
      packages([...HTTP_PACKAGES, ...DATABASE_PACKAGES, "pino"]),
    ],
    "The client loads no server code.",
  ),
);
