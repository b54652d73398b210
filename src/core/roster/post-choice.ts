import { posts, type Post } from '../../protocol/posts.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Access } from '../../protocol/task.ts';
import type { Binding, Settings } from '../../settings/schema.ts';
import { didYouMean } from '../../text/nearest.ts';

export interface PostRequest {
  provider?: string;
  post?: string;
  /** The post was not asked for by name: it comes from a reviewer's `role`, or from the thread's last task. */
  postIsImplied?: boolean;
  access?: Access;
}

function postNamed(name: string): Post {
  const post = posts.get(name);
  if (post) return post;
  throw new Refusal('unknown_post', `There is no post named ${JSON.stringify(name)}.`, {
    next: `${didYouMean(name, [...posts.keys()])}list_members shows the posts. To name a CLI, use provider.`,
  });
}

/** A `role` that is the name of a reviewer post selects that post. */
export function postInRole(role: string | undefined): string | undefined {
  const name = role?.trim().toLowerCase() ?? '';
  return posts.get(name)?.kind === 'reviewer' ? name : undefined;
}

/** A task that writes must not have a reviewer's role, or it would look read-only. */
export function checkRoleSuits(role: string | undefined, post: string | undefined): void {
  const reviewer = postInRole(role);
  if (reviewer === undefined || posts.get(post ?? '')?.access !== 'write') return;
  throw new Refusal('access_mismatch', `The role ${reviewer} is read-only, and the post ${post} writes.`, {
    next: 'Omit seat to review, or give another role to write.',
  });
}

/** A post's machine, unlike its model, applies to any provider: the caller's `cwd` is a path there. */
export function postMachine({ post }: PostRequest, { posts: bound }: Settings): string | undefined {
  const binding = bound[post ?? ''];
  return binding?.enabled ? binding.machine : undefined;
}

/** Applies a post. If the request names a different provider, only the post's access applies. */
export function applyPost(
  { provider, post: name, postIsImplied, access }: PostRequest,
  settings: Settings,
): { access: Access; binding?: Binding } {
  if (name === undefined) return { access: access ?? 'write' };
  const post = postNamed(name);
  if (access !== undefined && access !== post.access) {
    throw new Refusal('access_mismatch', `The post ${name} always has ${post.access} access.`, {
      next: `Omit access, or use another post. If the post comes from the last task of this thread, give a new role to drop the post.`,
    });
  }
  const binding = settings.posts[name];
  if (binding?.enabled)
    return { access: post.access, binding: (provider ?? binding.provider) === binding.provider ? binding : undefined };
  if (postIsImplied && provider !== undefined) return { access: post.access };
  throw new Refusal(
    'post_unavailable',
    `The post ${name} is ${binding ? 'turned off' : 'bound to no provider'} in the settings.`,
    {
      next: `The person can ${binding ? `set posts.${name}.enabled` : `bind it with \`seatmux config set posts.${name}.provider NAME\``}.`,
    },
  );
}
