import type { Language } from '../../../text/preamble.ts';
import { defaultGlobs, type CatalogueEntry } from './departments.ts';
import { layouts } from './layout.ts';
import { en, type Pages } from './pages/en.ts';
import { zh } from './pages/zh.ts';
import { globSection } from './role-file.ts';

export const pages: Record<Language, Pages> = { en, zh };

/** The files of a new department, by their names in its folder. Its reports and logs come when they are needed. */
export function departmentPages(entry: CatalogueEntry, folder: string, language: Language): [string, string][] {
  const [layout, page, name] = [layouts[language], pages[language], entry.name[language]];
  const { may, mayNot } = defaultGlobs(entry.id, language);
  const globs = `${globSection('may', may, language)}\n\n${globSection('mayNot', mayNot, language)}`;
  return [
    [layout.role, page.role(entry, globs)],
    [layout.onboarding, page.onboarding(entry, folder)],
    [layout.handoff, page.handoff(name)],
    [layout.inbox, page.inbox(name)],
  ];
}
