// What people do in Slack, as the payloads that Slack would send for it.
import { BOT, CHANNELS, dmOf, MANIFEST, TEAM, USERS, userOf } from './slack-api.ts';
import { buttonsOf, optionsOf } from './slack-blocks.ts';

function escaped(text) {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/**
 * Each action takes `{ user, channel }` and resolves, once the app has acked, to an exchange:
 * `{ status, payload, replies(), reply(matches?), file(), resend() }`.
 */
export function createPeople({ workspace, deliver, responseUrl, until }) {
  async function exchange(type, payload, isReply, delivery) {
    const start = workspace.messages.length;
    const since = () => workspace.messages.slice(start);
    const replies = () => since().filter((message) => !message.file && isReply(message));
    return {
      ...(await deliver(type, payload, delivery)),
      payload,
      replies,
      /** The first reply, or the first that matches. */
      reply: (matches = () => true) => until(() => replies().find(matches)),
      /** The first upload since, as a message with `file: { name, content }`. */
      file: () => until(() => since().find((message) => message.file)),
      resend: () => deliver(type, payload, { ...delivery, retry: 1 }),
    };
  }

  function trigger(user) {
    const id = workspace.nextId('trigger');
    workspace.triggers.set(id, { user, expires: Date.now() + 3000 });
    return id;
  }

  /** Replies come through the response URL, as a post where it happened, or as a direct message. */
  function invocation(user, channel, source) {
    const url = channel && responseUrl({ user, channel, source });
    const isReply = (message) =>
      message.responseUrl
        ? message.responseUrl === url
        : [channel, dmOf(user)].includes(message.channel) && (message.visibleTo ?? user) === user;
    return { fields: { response_url: url, trigger_id: trigger(user) }, isReply };
  }

  function interaction(user, channel, source, fields) {
    const call = invocation(user, channel, source);
    const payload = {
      team: { id: TEAM },
      user: { id: user, team_id: userOf(workspace, user).team_id },
      channel: channel && { id: channel },
      ...call.fields,
      ...fields,
    };
    return exchange('interactive', payload, call.isReply);
  }

  function event(subscription, body) {
    if (!MANIFEST.settings.event_subscriptions.bot_events.includes(subscription)) {
      throw new Error(`The manifest does not subscribe to ${subscription}`);
    }
    const payload = {
      type: 'event_callback',
      team_id: TEAM,
      event_id: workspace.nextId('Ev'),
      is_ext_shared_channel: workspace.channels[body.channel]?.is_ext_shared ?? false,
      event: { ts: workspace.nextTs(), team: userOf(workspace, body.user).team_id, ...body },
    };
    const thread = body.thread_ts ?? payload.event.ts;
    const isReply = (message) =>
      message.channel === dmOf(body.user) ||
      (message.channel === body.channel && (message.visibleTo === body.user || message.thread_ts === thread));
    return exchange('events_api', payload, isReply);
  }

  return {
    /** `signingSecret` and `timestamp` forge the signature of an HTTP delivery. */
    command(text, { user = USERS.member, channel = CHANNELS.ops, ...delivery } = {}) {
      const { fields, isReply } = invocation(user, channel);
      const payload = {
        command: MANIFEST.features.slash_commands[0].command,
        text: escaped(text),
        team_id: TEAM,
        user_id: user,
        channel_id: channel,
        ...fields,
      };
      return exchange('slash_commands', payload, isReply, delivery);
    },

    /** `text` is sent as it is, so it can hold Slack's own markup. Other options join the event, as `thread_ts`. */
    mention: (text, { user = USERS.member, channel = CHANNELS.ops, ...more } = {}) =>
      event('app_mention', { type: 'app_mention', user, channel, text: `<@${BOT.user}> ${text}`, ...more }),

    directMessage: (text, { user = USERS.member, ...more } = {}) =>
      event('message.im', { type: 'message', channel_type: 'im', user, channel: dmOf(user), text, ...more }),

    openHome: ({ user = USERS.member } = {}) =>
      event('app_home_opened', { type: 'app_home_opened', tab: 'home', user, channel: dmOf(user) }),

    /** Runs the message shortcut on `{ text, blocks, attachments, thread_ts }`. */
    shortcut(content, { user = USERS.member, channel = CHANNELS.ops } = {}) {
      const message = { type: 'message', ts: workspace.nextTs(), ...content };
      const { callback_id } = MANIFEST.features.shortcuts[0];
      return interaction(user, channel, undefined, { type: 'message_action', callback_id, message });
    },

    /** Presses the button, or chooses the menu's option, with this label (text or pattern) on a message or a view. */
    click(source, label, { user = source.visibleTo ?? source.user ?? USERS.member } = {}) {
      const buttons = [...buttonsOf(source), ...optionsOf(source)];
      const labelOf = (each) => (each.selected_option ?? each).text.text;
      const button = buttons.find((each) => (label.test ? label.test(labelOf(each)) : labelOf(each) === label));
      if (!button) throw new Error(`No button ${label} among: ${buttons.map(labelOf).join(', ')}`);
      const fields = { type: 'block_actions', actions: [{ block_id: 'block', ...button }] };
      if (!source.ts) {
        return interaction(user, undefined, undefined, { ...fields, container: { type: 'view' }, view: source });
      }
      const { ts, thread_ts, text, blocks, channel, visibleTo } = source;
      return interaction(user, channel, source, {
        ...fields,
        container: { type: 'message', message_ts: ts, thread_ts, channel_id: channel, is_ephemeral: !!visibleTo },
        // Slack does not send an ephemeral message back.
        message: visibleTo ? undefined : { ts, thread_ts, text, blocks },
      });
    },

    /** `values` is Slack's `state.values`: by block ID, then by action ID. */
    submit: (view, values, { user = view.user } = {}) =>
      interaction(user, undefined, undefined, { type: 'view_submission', view: { ...view, state: { values } } }),
  };
}
