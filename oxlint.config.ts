import { defineConfig } from 'oxlint';
import { importRules } from './scripts/import-rules.ts';

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react', 'vitest'],
  categories: { correctness: 'error', suspicious: 'error' },
  rules: {
    'import/no-cycle': 'error',
    'import/no-unassigned-import': [
      'error',
      {
        allow: ['**/*.css'],
      },
    ],
    'react/react-in-jsx-scope': 'off',
    'react/no-danger': 'error',
    'typescript/no-misused-promises': 'error',
    'unicorn/consistent-function-scoping': 'off',
    'unicorn/require-post-message-target-origin': 'off',
    'no-unused-vars': [
      'error',
      {
        ignoreRestSiblings: true,
        ignoreUsingDeclarations: true,
        argsIgnorePattern: '^_',
      },
    ],
    'typescript/consistent-return': 'off',
    'typescript/no-unnecessary-type-parameters': 'off',
    'react/incompatible-library': 'off',
  },
  overrides: [
    ...importRules(),
    { files: ['renderer/**'], rules: { 'react/rules-of-hooks': 'error' } },
    { files: ['test/**'], rules: { 'typescript/no-unsafe-type-assertion': 'off', 'typescript/unbound-method': 'off' } },
  ],
});
