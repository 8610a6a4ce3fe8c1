// The workspace behind the Slack stand-in, and the Web API methods that act on it.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { checkMessage, checkView } from './slack-blocks.ts';

export const MANIFEST = parse(readFileSync(new URL('../../deploy/slack-manifest.yaml', import.meta.url), 'utf8'));
export const TEAM = 'THOME';
export const BOT = { user: 'UBOT', id: 'BBOT' };
/** Any other ID that starts with `UMEMBER` is a member too. */
export const USERS = { member: 'UMEMBER', guest: 'UGUEST', outsider: 'UOUTSIDER' };
/** The bot is in all but `uninvited` and `hidden`, which is private. `shared` is shared with another organisation. */
export const CHANNELS = { ops: 'COPS', team: 'CTEAM', shared: 'CSHARED', uninvited: 'CUNINVITED', hidden: 'CHIDDEN' };

/** An answer with `ok: false`. */
export class Refusal extends Error {
  constructor(error, detail) {
    super(error);
    this.detail = detail;
  }
}

export function createWorkspace() {
  const channel = (id, more) => [id, { id, name: id.slice(1).toLowerCase(), is_member: true, ...more }];
  let counter = 0;
  return {
    scopes: [...MANIFEST.oauth_config.scopes.bot],
    users: {
      [USERS.guest]: { is_restricted: true },
      [USERS.outsider]: { team_id: 'TOTHER' },
      [BOT.user]: { is_bot: true },
    },
    channels: Object.fromEntries([
      channel(CHANNELS.ops),
      channel(CHANNELS.team),
      channel(CHANNELS.shared, { is_shared: true, is_ext_shared: true }),
      channel(CHANNELS.uninvited, { is_member: false }),
      channel(CHANNELS.hidden, { is_member: false, is_private: true }),
    ]),
    /** All that the bot has posted, oldest first. `visibleTo` is set on ephemeral messages and `file` on uploads. */
    messages: [],
    /** Modals and Home tabs, oldest first, each with its `user`. */
    views: [],
    files: new Map(),
    triggers: new Map(),
    nextId: (prefix) => `${prefix}${++counter}`,
    nextTs: () => `${Math.floor(Date.now() / 1000)}.${String(++counter).padStart(6, '0')}`,
  };
}

export function userOf(workspace, id) {
  if (!workspace.users[id] && !id?.startsWith(USERS.member)) throw new Refusal('user_not_found');
  return { id, name: id.toLowerCase(), team_id: TEAM, ...workspace.users[id] };
}

/** The ID of the bot's direct messages with a user. */
export function dmOf(user) {
  return `D${user}`;
}

function channelOf(workspace, id = '') {
  if (id.startsWith('U')) return channelOf(workspace, dmOf(id));
  if (id.startsWith('DU')) return { id, is_im: true, user: id.slice(1) };
  const channel =
    workspace.channels[id] ?? Object.values(workspace.channels).find((c) => c.name === id.replace('#', ''));
  if (!channel || (channel.is_private && !channel.is_member)) throw new Refusal('channel_not_found');
  return channel;
}

function joined(workspace, id) {
  const channel = channelOf(workspace, id);
  if (!channel.is_im && !channel.is_member) throw new Refusal('not_in_channel');
  return channel.id;
}

function needScope(workspace, scope) {
  if (!workspace.scopes.includes(scope)) throw new Refusal('missing_scope', scope);
}

function checked(check, value, error) {
  try {
    check(value);
  } catch (problem) {
    throw new Refusal(/^\w+$/.test(problem.message) ? problem.message : error, problem.message);
  }
  return value;
}

export function post(workspace, content) {
  const message = { ...checked(checkMessage, content, 'invalid_blocks'), ts: workspace.nextTs() };
  workspace.messages.push(message);
  return message;
}

export function replace(message, { text, blocks, metadata = message.metadata }) {
  checked(checkMessage, { text, blocks, metadata }, 'invalid_blocks');
  return Object.assign(message, { text, blocks, metadata, edits: (message.edits ?? 0) + 1 });
}

function show(workspace, view, user) {
  const shown = { ...checked(checkView, view, 'invalid_arguments'), id: workspace.nextId('V'), user };
  workspace.views.push(shown);
  return { view: shown };
}

function readHistory(workspace, args, belongs) {
  const { is_im, is_private } = channelOf(workspace, args.channel);
  needScope(workspace, is_im ? 'im:history' : is_private ? 'groups:history' : 'channels:history');
  const channel = joined(workspace, args.channel);
  const messages = workspace.messages
    .filter((message) => message.channel === channel && !message.visibleTo && belongs(message))
    .filter((message) => Number(message.ts) > Number(args.oldest ?? 0))
    .map((message) => ({ ...message, bot_id: BOT.id, metadata: args.include_all_metadata && message.metadata }));
  return { messages, has_more: false };
}

/** Each method's scope, where that is fixed, and what it does. */
const METHODS = {
  'auth.test': [null, () => ({ team: 'Home', team_id: TEAM, user: 'addon-why', user_id: BOT.user, bot_id: BOT.id })],
  'users.info': ['users:read', (workspace, { user }) => ({ user: userOf(workspace, user) })],
  'users.conversations': [
    'channels:read',
    (workspace) => ({ channels: Object.values(workspace.channels).filter(({ is_member }) => is_member) }),
  ],
  'conversations.open': ['im:write', (workspace, { users }) => ({ channel: channelOf(workspace, users) })],
  'conversations.info': [
    null,
    (workspace, args) => {
      if (!/^[CDG]/.test(args.channel)) throw new Refusal('channel_not_found');
      const channel = channelOf(workspace, args.channel);
      needScope(workspace, channel.is_im ? 'im:read' : channel.is_private ? 'groups:read' : 'channels:read');
      return { channel };
    },
  ],
  'conversations.history': [
    null,
    (workspace, args) => {
      const page = readHistory(workspace, args, (message) => !message.thread_ts);
      return { ...page, messages: page.messages.reverse() };
    },
  ],
  'conversations.replies': [
    null,
    (workspace, args) => readHistory(workspace, args, (message) => [message.ts, message.thread_ts].includes(args.ts)),
  ],
  'chat.postMessage': [
    'chat:write',
    (workspace, args) => {
      const message = post(workspace, { ...args, channel: joined(workspace, args.channel) });
      return { channel: message.channel, ts: message.ts, message };
    },
  ],
  'chat.postEphemeral': [
    'chat:write',
    (workspace, args) => {
      const channel = joined(workspace, args.channel);
      return { message_ts: post(workspace, { ...args, channel, visibleTo: userOf(workspace, args.user).id }).ts };
    },
  ],
  'chat.update': [
    'chat:write',
    (workspace, args) => {
      const message = workspace.messages.find((m) => m.ts === args.ts && m.channel === args.channel && !m.visibleTo);
      if (!message) throw new Refusal('message_not_found');
      if (args.text?.length > 4000) throw new Refusal('msg_too_long');
      return { channel: args.channel, ts: replace(message, args).ts };
    },
  ],
  'files.getUploadURLExternal': [
    'files:write',
    (workspace, { filename, length }, origin) => {
      if (!filename || !(Number(length) > 0)) throw new Refusal('invalid_arguments');
      const id = workspace.nextId('F');
      workspace.files.set(id, { id, name: filename, length: Number(length) });
      return { file_id: id, upload_url: `${origin}/upload/${id}` };
    },
  ],
  'files.completeUploadExternal': [
    'files:write',
    (workspace, { files, channel_id, thread_ts, initial_comment }) => {
      if (channel_id && !/^[CDG]/.test(channel_id)) throw new Refusal('invalid_arguments');
      const channel = channel_id && joined(workspace, channel_id);
      for (const { id, title } of files) {
        const file = workspace.files.get(id);
        if (file?.content === undefined || file.completed) throw new Refusal('file_not_found');
        Object.assign(file, { title, completed: true });
        if (channel)
          workspace.messages.push({ channel, thread_ts, text: initial_comment, file, ts: workspace.nextTs() });
      }
      return { files };
    },
  ],
  'views.publish': [null, (workspace, { user_id, view }) => show(workspace, view, user_id)],
  'views.open': [
    null,
    (workspace, { trigger_id, view }) => {
      const trigger = workspace.triggers.get(trigger_id);
      if (!trigger) throw new Refusal('invalid_trigger_id');
      if (trigger.used) throw new Refusal('exchanged_trigger_id');
      if (Date.now() > trigger.expires) throw new Refusal('expired_trigger_id');
      trigger.used = true;
      return show(workspace, view, trigger.user);
    },
  ],
};

export function callMethod(workspace, method, args, origin) {
  if (!Object.hasOwn(METHODS, method)) throw new Refusal('unknown_method');
  const [scope, run] = METHODS[method];
  if (scope) needScope(workspace, scope);
  return run(workspace, args, origin);
}
