// Paths are relative to the top of the repository, where lint.sh runs ESLint.
import js from '@eslint/js';
import globals from 'globals';

// Names come from other people's programs, and must never be parsed as markup.
const PARSE_MARKUP = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];
// The tests run the viewer's modules in Node, and Debian 12 has version 18.
const TOO_NEW = ['toReversed', 'toSorted', 'toSpliced'];

export default [
  js.configs.recommended,
  {
    languageOptions: {globals: globals.browser},
    rules: {eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error', 'no-new-func': 'error'},
  },
  {rules: {'max-len': ['error', {code: 120, ignoreRegExpLiterals: true}]}},
  {
    files: ['templates/**'],
    rules: {
      'no-restricted-properties': ['error', ...[...PARSE_MARKUP, ...TOO_NEW].map((property) => ({property}))],
    },
  },
  {files: ['tests/**', 'bench/**'], languageOptions: {globals: globals.node}},
  {files: ['bench/**'], languageOptions: {sourceType: 'commonjs'}},
];
