import { orchestrationRule } from '../settings/orchestration.ts';
import { parseSettings } from '../settings/parse-settings.ts';
import { readSettingsText } from '../settings/settings-text.ts';

/** What the settings say to a boss. The front reads it by itself, so that listing tools starts no supervisor. */
export class StandingOrders {
  rule = orchestrationRule(parseSettings(''));
  private posts: string[] = [];
  private text = '';
  private readonly told: { rule: string; posts: string };

  constructor(private readonly path: string) {
    this.refresh();
    this.told = { rule: this.rule, posts: this.posts.join() };
  }

  currentPosts(): string[] {
    this.takePostsChanged();
    return this.posts;
  }

  /** The instructions are read once in a chat, so a new rule is announced, once, in a reply. */
  takeNotice(): string | undefined {
    this.refresh();
    if (this.rule === this.told.rule) return undefined;
    this.told.rule = this.rule;
    return `The person has changed the orchestration level. Their standing rule is now: ${this.rule}`;
  }

  takePostsChanged(): boolean {
    this.refresh();
    const before = this.told.posts;
    this.told.posts = this.posts.join();
    return before !== this.told.posts;
  }

  private refresh(): void {
    try {
      const text = readSettingsText(this.path);
      if (text === this.text) return;
      const settings = parseSettings(text);
      this.text = text;
      this.rule = orchestrationRule(settings);
      this.posts = Object.keys(settings.posts).filter((name) => settings.posts[name]?.enabled);
    } catch {
      // The last good orders stand. The supervisor refuses new work, and says what is broken.
    }
  }
}
