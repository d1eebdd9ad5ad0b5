import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // TypeScript checks names, and knows the browser's and Node's own.
      "no-undef": "off",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_$" }],
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
