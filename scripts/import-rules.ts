// Which way imports may run, as rules for the linter. docs/architecture.md explains the layers and the features.
import type { OxlintOverride } from 'oxlint';

interface Layer {
  /** The other layers that it may import. */
  uses: string[];
  /** Its folders, each of which may import only those before it. So no two import each other. */
  features?: string;
  /** Patterns of other imports that it may not have. */
  bans?: string[];
}

const ELECTRON = ['electron', 'electron/*'];

const LAYERS: Record<string, Layer> = {
  'app/domain': {
    uses: [],
    features:
      'shared jobs accounts faces statistics imports cases player rosters models review people search erasure handover training',
    bans: ['node:*'],
  },
  'app/imaging': { uses: ['domain'] },
  'app/formats': { uses: ['domain'] },
  'app/engine': { uses: ['domain', 'imaging'] },
  'app/store': {
    uses: ['domain', 'formats'],
    features:
      'shared jobs accounts cases player rosters models review imports search people standing erasure handover training',
  },
  'app/services': {
    uses: ['domain', 'imaging', 'formats', 'engine', 'store'],
    features:
      'shared diagnostics jobs accounts models cases transfers rosters search people review erasure imports player standing investigation handover training serving',
  },
  'app/contract': { uses: ['domain', 'formats', 'services'] },
  'app/cli': { uses: ['domain', 'contract'] },
  main: { uses: ['domain', 'contract'] },
  renderer: {
    uses: [],
    features:
      'shared jobs accounts cases models erasure handover player review rosters standing imports search people timeline training shell',
    bans: ['node:*', '!**/app/contract/index.ts'],
  },
};

function rule(folder: string, patterns: { group: string[]; message: string }[]): OxlintOverride {
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export function importRules(): OxlintOverride[] {
  const names = Object.keys(LAYERS).map((folder) => folder.replace('app/', ''));
  return Object.entries(LAYERS).flatMap(([folder, { uses, features, bans = [] }], i) => {
    const others = names.filter((name) => name !== names[i] && !uses.includes(name));
    const ofLayer = {
      group: [...others.map((name) => `**/${name}/**`), ...(folder === 'main' ? [] : ELECTRON), ...bans],
      message: `${folder} may import only: ${uses.join(', ') || 'itself'}.`,
    };
    const order = features?.split(' ') ?? [];
    // A later rule for a folder replaces an earlier one, so each feature's repeats that of its layer.
    const ofFeatures = order.slice(0, -1).map((feature, at) => {
      const later = order.slice(at + 1).flatMap((other) => [`../${other}/**`, `../../${other}/**`]);
      const message = `${feature} may import only the features before it in scripts/import-rules.ts.`;
      return rule(`${folder}/${feature}`, [ofLayer, { group: later, message }]);
    });
    return [rule(folder, [ofLayer]), ...ofFeatures];
  });
}
