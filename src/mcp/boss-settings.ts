import { orchestrationRule } from '../settings/orchestration.ts';
import type { Settings } from '../settings/schema.ts';
import { SettingsFile } from '../settings/settings-file.ts';

/**
 * What the settings say to a boss. The front reads it by itself, so that listing tools starts no supervisor.
 * With a broken file the last good settings stay in force: the supervisor refuses new work, and says what is broken.
 */
export class BossSettings {
  /** The rule and the posts as the boss last heard them. */
  rule = '';
  private posts: string[] = [];
  private readonly file: SettingsFile;

  constructor(path: string) {
    this.file = new SettingsFile(path);
    this.takeNotice();
    this.currentPosts();
  }

  current(): Settings {
    return this.file.current();
  }

  currentPosts(): string[] {
    const { posts } = this.file.current();
    this.posts = Object.keys(posts).filter((name) => posts[name]?.enabled);
    return this.posts;
  }

  /** The instructions are read once in a chat, so a new rule is announced, once, in a reply. */
  takeNotice(): string | undefined {
    const before = this.rule;
    this.rule = orchestrationRule(this.file.current());
    if (this.rule === before) return undefined;
    return `The person has changed the orchestration level. Their standing rule is now: ${this.rule}`;
  }

  takePostsChanged(): boolean {
    const before = this.posts.join();
    return before !== this.currentPosts().join();
  }
}
