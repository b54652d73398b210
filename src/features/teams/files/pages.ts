import type { Language } from '../../../text/preamble.ts';
import { defaultGlobs, type CatalogueEntry } from './departments.ts';
import { layouts } from './layout.ts';
import { en, type Pages } from './pages/en.ts';
import { zh } from './pages/zh.ts';
import { globSections } from './role-file.ts';

export const pages: Record<Language, Pages> = { en, zh };

/** The files of a new department, as name and text. Its report and log folders are created on first use. */
export function departmentPages(entry: CatalogueEntry, folder: string, language: Language): [string, string][] {
  const [layout, page, name] = [layouts[language], pages[language], entry.name[language]];
  const globs = globSections(defaultGlobs(entry.id, language), language);
  return [
    [layout.role, page.role(entry, globs)],
    [layout.onboarding, page.onboarding(entry, folder)],
    [layout.handoff, page.handoff(name)],
    [layout.inbox, page.inbox(name)],
  ];
}
