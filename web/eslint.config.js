import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['dist'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ['tests/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // Users' text stays text.
  { rules: { 'no-restricted-properties': ['error', { property: 'innerHTML' }, { property: 'insertAdjacentHTML' }] } },
);
