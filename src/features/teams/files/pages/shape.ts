import type { CatalogueEntry } from '../departments.ts';

/** What a project with no foundation is asked. */
export type Basics = Partial<Record<'goal' | 'deliverable' | 'acceptance' | 'resources' | 'risks', string>>;

/** The text of a team's files in one language. What people typed arrives safe for its place. */
export interface Pages {
  readme(profile: string): string;
  table(table: string): string;
  startup: string;
  readingRules: string;
  mistakes: string;
  templates: string;
  conclusions: string;
  role(entry: CatalogueEntry, globSections: string): string;
  onboarding(entry: CatalogueEntry, folder: string): string;
  handoff(name: string): string;
  inbox(name: string): string;
  overviewTitle: string;
  overview(basics: Basics): string;
  progressTitle: string;
  progress: string;
  guideTitle: string;
  guide: string;
  /** For logs, inboxes and role files. */
  notes: {
    retired(department: string, heir: string, entries: number): string;
    replaced: string;
    takeOver(department: string): string;
    mergedJob(department: string, job: string): string;
  };
}
