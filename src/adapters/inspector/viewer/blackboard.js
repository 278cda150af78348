/**
 * An entry is an object of one member, which is named for its type.
 * @type {Widget}
 */
function blackboardWidget(value, key, parent, writer) {
  if (key !== 'blackboard' || !isObject(value) || !('brain' in parent)) return null;
  return Object.entries(value).map(([name, entry]) => {
    const [type, held] = Object.entries(objectOr(entry))[0] ?? ['', null];
    const label = element('span.key', {title: type}, name);
    if (!writer.canEdit) return element('div.pair', {'data-key': name}, label, element('span', {}, type === 'text' ? String(held) : writer.inline(held)));
    const text = type === 'entity' ? writer.replay.agents[writer.replay.agentOfEntity.get(String(held)) ?? -1]?.id ?? '' :
                 Array.isArray(held) ? held.join(', ') : String(held);
    return element('form.pair', {'data-key': `${type} ${name}`, 'data-entry': name, 'data-type': type}, label,
                   element('input', {value: text, 'aria-label': name, title: 'Type a new value and press Enter', autocomplete: 'off'}));
  });
}

/**
 * What was typed for an entry, as the game takes it. Text that is not of the type goes as it is, for the game to refuse.
 * @type {(text: string, type: string, replay: Replay) => Json}
 */
function entryValue(text, type, replay) {
  const numberOr = (/** @type {string} */ part) => part.trim() && Number.isFinite(Number(part)) ? Number(part) : part;
  if (type === 'text') return text;
  if (type === 'integer') return text.trim();  // It may have more digits than a number here holds.
  if (type === 'vector') return text.replace(/[()[\]]/g, ' ').trim().split(/[\s,;]+/).map(numberOr);
  if (type === 'entity') {
    const agent = replay.agents.find(({id}) => id === text.trim());
    if (text.trim() && !agent) throw Error(`there is no agent "${text.trim()}"`);
    return agent?.entity ?? null;
  }
  return new Map([['true', true], ['yes', true], ['false', false], ['no', false]]).get(text.trim().toLowerCase()) ?? numberOr(text);
}
