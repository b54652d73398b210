import type { Conversation } from '../../protocol/replies.ts';
import type { MeetingRecord } from '../../store/meetings.ts';
import type { Workspace } from '../../store/workspaces.ts';

/** A workspace's tasks are one conversation, and each meeting is another. */
export function conversationOf(source: Workspace | MeetingRecord): Conversation {
  return {
    conversation_id: source.id,
    title: source.title,
    kind: 'members' in source ? 'show' : 'task',
    created: new Date(source.created_at).toISOString(),
    updated: new Date(source.updated_at).toISOString(),
  };
}
