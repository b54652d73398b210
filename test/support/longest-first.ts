import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Test files that take minutes. They start first, or they would still be running alone at the end. */
const longest = [
  /conformance-sandbox/,
  /conformance|real-hosts|acp-guards/,
  /install\/install|crash-points|input\/limits/,
];
const groups = ['outside', 'alone', 'inside'];

/** Vitest knows how long a file takes only from an earlier run, which a new checkout lacks. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rankOf = ({ moduleId, project }: TestSpecification) => {
      const rank = longest.findIndex((pattern) => pattern.test(moduleId));
      return rank >= 0 ? rank : longest.length + groups.indexOf(project.name);
    };
    return (await super.sort(files)).sort((one, other) => rankOf(one) - rankOf(other));
  }
}
