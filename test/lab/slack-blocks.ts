// The blocks that the bot sends, as Slack checks and shows them. The limits are from @slack/types and Slack's docs.

/** Slack does not document a limit for a whole message; the lowest reported refusal was near this much text. */
const MESSAGE_CHARACTERS = 11_000;
const INLINE = ['text', 'link', 'emoji', 'user', 'usergroup', 'channel', 'broadcast', 'date'];
const DATE = /<!date\^\d+\^[^|^>]+\|([^>]+)>/g;
const CONTROLS = ['button', 'static_select', 'overflow', 'plain_text_input', 'file_input'];

function need(condition, problem) {
  if (!condition) throw new Error(problem);
}

function sized(value, most, what) {
  need(value?.length >= 1 && value.length <= most, `${what} must have a length of 1 to ${most}, not ${value?.length}`);
}

function textObject(text, most, what, types = ['plain_text', 'mrkdwn']) {
  need(types.includes(text?.type), `${what} must be ${types.join(' or ')}`);
  sized(text.text, most, what);
}

function unique(ids, what) {
  const given = ids.filter((id) => id !== undefined);
  for (const id of given) sized(id, 255, what);
  need(new Set(given).size === given.length, `duplicate ${what}`);
}

function control(element) {
  need(CONTROLS.includes(element?.type), `unknown element ${element?.type}`);
  if (element.type === 'button') {
    textObject(element.text, 75, 'button label', ['plain_text']);
    if (element.value !== undefined) sized(element.value, 2000, 'button value');
    if (element.url !== undefined) sized(element.url, 3000, 'button url');
    need([undefined, 'primary', 'danger'].includes(element.style), 'unknown button style');
  }
  if (element.options) sized(element.options, { overflow: 5, static_select: 100 }[element.type], 'options');
  for (const option of element.options ?? []) {
    textObject(option.text, 75, 'option label');
    sized(option.value, 150, 'option value');
  }
  need(!(element.max_length > 3000), 'max_length is above 3000');
  need(!(element.max_files > 10), 'max_files is above 10');
}

function richPart(part) {
  sized(part.elements, Infinity, `${part.type} elements`);
  if (part.type === 'rich_text_list') {
    need(['bullet', 'ordered'].includes(part.style), 'unknown list style');
    for (const item of part.elements) {
      need(item.type === 'rich_text_section', 'a list holds only sections');
      richPart(item);
    }
    return;
  }
  need(/^rich_text_(section|preformatted|quote)$/.test(part.type), `unknown rich text part ${part.type}`);
  for (const element of part.elements) {
    need(INLINE.includes(element.type), `unknown rich text element ${element.type}`);
    if (element.type === 'text') sized(element.text, Infinity, 'rich text');
    if (element.type === 'date') need(Number.isInteger(element.timestamp) && element.format, 'invalid date');
    if (element.type === 'link') sized(element.url, 3000, 'link');
  }
}

const BLOCKS = {
  divider() {},
  section(block) {
    if (block.text || !block.fields) textObject(block.text, 3000, 'section text');
    if (block.fields) sized(block.fields, 10, 'section fields');
    for (const field of block.fields ?? []) textObject(field, 2000, 'section field');
    if (block.accessory) control(block.accessory);
  },
  context(block) {
    sized(block.elements, 10, 'context elements');
    for (const element of block.elements) if (element.type !== 'image') textObject(element, 3000, 'context text');
  },
  actions(block) {
    sized(block.elements, 25, 'actions elements');
    block.elements.forEach(control);
    unique(
      block.elements.map((element) => element.action_id),
      'action_id',
    );
  },
  input(block) {
    textObject(block.label, 2000, 'input label', ['plain_text']);
    control(block.element);
  },
  rich_text(block) {
    sized(block.elements, Infinity, 'rich_text elements');
    block.elements.forEach(richPart);
  },
};

function checkBlocks(blocks, most) {
  need(Array.isArray(blocks) && blocks.length <= most, `no more than ${most} blocks`);
  for (const block of blocks) {
    need(Object.hasOwn(BLOCKS, block?.type), `unknown block type ${block?.type}`);
    BLOCKS[block.type](block);
  }
  unique(
    blocks.map((block) => block.block_id),
    'block_id',
  );
}

/** Throws, with the reason, where Slack would refuse the message. */
export function checkMessage(message) {
  need(message.text || message.blocks?.length, 'no_text');
  need(!(message.text?.length > 40_000), 'msg_too_long');
  checkBlocks(message.blocks ?? [], 50);
  need(visibleText({ blocks: message.blocks }).length <= MESSAGE_CHARACTERS, 'msg_blocks_too_long');
  if (message.metadata) need(message.metadata.event_type && message.metadata.event_payload, 'invalid_metadata_format');
}

export function checkView(view) {
  checkBlocks(view.blocks, 100);
  need(!(view.private_metadata?.length > 3000), 'private_metadata is above 3000');
  if (view.type === 'home') return;
  need(view.type === 'modal', `unknown view type ${view.type}`);
  textObject(view.title, 24, 'modal title', ['plain_text']);
  if (view.blocks.some((block) => block.type === 'input')) textObject(view.submit, 24, 'submit', ['plain_text']);
}

function nodesOf(node) {
  if (typeof node !== 'object' || node === null) return [];
  return [...(Array.isArray(node) ? [] : [node]), ...Object.values(node).flatMap(nodesOf)];
}

function decoded(text) {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

function shown(node) {
  if (!node) return '';
  if (node.type === 'button') return `[${node.text.text}]`;
  if (node.options) return `[${node.options.map(({ text }) => text.text).join(' | ')}]`;
  if (node.type === 'date') return node.fallback;
  if (node.type === 'mrkdwn') return decoded(node.text.replace(DATE, '$1'));
  if (node.type === 'user') return `@${node.user_id}`;
  if (node.type === 'link') return node.text ?? node.url;
  if (typeof node.text === 'string') return node.text;
  const parts = [node.label, node.text, ...(node.fields ?? []), ...(node.elements ?? []), node.accessory]
    .filter(Boolean)
    .map(shown);
  if (node.type === 'rich_text_list') {
    const marker = (index) => (node.style === 'ordered' ? `${(node.offset ?? 0) + index + 1}.` : '•');
    return parts.map((part, index) => `${marker(index)} ${part}`).join('\n');
  }
  if (node.type.startsWith('rich_text_')) return parts.join('');
  return parts.join(['actions', 'context'].includes(node.type) ? ' ' : '\n');
}

/** What a reader sees of a message or a view. Buttons show as `[Label]`. */
export function visibleText(message) {
  return message.blocks?.length ? message.blocks.map(shown).join('\n') : decoded(message.text ?? '');
}

export function buttonsOf(message) {
  return nodesOf(message.blocks).filter((node) => node.type === 'button');
}

/** Each option of a menu, as the action that Slack sends when it is chosen. */
export function optionsOf(message) {
  return nodesOf(message.blocks).flatMap(({ type, action_id, options = [] }) =>
    options.map((option) => ({ type, action_id, selected_option: option })),
  );
}

/** The text of each code block, in order. */
export function codeBlocksOf(message) {
  return nodesOf(message.blocks)
    .filter((node) => node.type === 'rich_text_preformatted')
    .map(shown);
}

/** Whatever would ping someone or become a link, in the blocks or the top-level text. */
export function liveMarkupOf(message) {
  const nodes = nodesOf(message.blocks);
  const texts = [
    { text: message.text ?? '', verbatim: !message.link_names && message.parse !== 'full' },
    ...nodes.filter((node) => node.type === 'mrkdwn'),
  ];
  return [
    ...texts.flatMap(
      ({ text, verbatim }) => text.replace(DATE, '').match(verbatim ? /<[^>]*>/g : /<[^>]*>|@\w+|https?:\S+/g) ?? [],
    ),
    ...nodes
      .filter((node) => ['link', 'user', 'usergroup', 'channel', 'broadcast'].includes(node.type))
      .map((node) => node.url ?? node.user_id ?? node.type),
  ];
}
