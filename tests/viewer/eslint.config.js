// Paths are relative to the top of the repository, where lint.sh runs ESLint.
import js from '@eslint/js';
import globals from 'globals';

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
      // Names come from other people's programs, and must never be parsed as markup.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({property})),
      ],
    },
  },
  {files: ['tests/**', 'bench/**'], languageOptions: {globals: globals.node}},
  {files: ['bench/**'], languageOptions: {sourceType: 'commonjs'}},
];
