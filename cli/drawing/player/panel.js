// The words beside the map. Users' text enters the page only through textContent.

const MAX_LISTED = 60;

const byId = (id) => document.getElementById(id);
const sideOf = (unit) => (unit.player ? 'player' : 'enemy');

function element(tag, className, textContent = '') {
  return Object.assign(document.createElement(tag), {className, textContent});
}

function describeBlow({kind, target, before, after}) {
  const verb = {attack: 'attacks', heal: 'heals', counter: 'The counter hits'}[kind];
  return `${verb} ${target.name} (HP ${before} → ${after}${after === 0 ? ', dies' : ''})`;
}

function describeTurn({unit, route, blows: [deed, counter]}) {
  const parts = [];
  if (route.length > 0) parts.push(`moves to (${route.at(-1).x}, ${route.at(-1).y})`);
  if (deed) parts.push(describeBlow(deed));
  return `${unit.name} ${parts.join(' and ')}.${counter ? ` ${describeBlow(counter)}.` : ''}`;
}

function describeUnit(unit) {
  if (unit.hp === 0) return `${unit.name} is dead.`;
  const facts = ['atk', 'def', 'mov', 'range'].map((stat) => `${stat} ${unit[stat]}`);
  if (unit.uses >= 0) facts.push(`uses ${unit.uses}`);
  if (unit.heal > 0) facts.push(`heal ${unit.heal}`, `heal-range ${unit.healRange}`);
  if (unit.heal > 0 && unit.healUses >= 0) facts.push(`heal-uses ${unit.healUses}`);
  if (unit.crowned) facts.push(unit.player ? 'lord' : 'leader');
  if (!unit.player) facts.push(unit.patient ? 'patient' : 'impatient');
  return `${unit.name} at (${unit.x}, ${unit.y}): HP ${unit.hp}/${unit.maxHp}, ${facts.join(', ')}`;
}

class Panel {
  constructor(timeline, view) {
    this.timeline = timeline;
    this.view = view;
    const {data} = timeline;
    document.title = data.title;
    byId('title').textContent = data.title;
    byId('goal').textContent = data.goal;
    byId('rounds').textContent = data.until.toLocaleString('en');
    byId('slider').max = timeline.length;
    Object.assign(byId('round'), {min: data.after, max: data.until});
    byId('legend').hidden = !data.legend;
    byId('story').hidden = timeline.length === 0 && data.ending === '';
    byId('transport').hidden = timeline.length === 0;
  }

  draw() {
    const {timeline, view} = this;
    byId('slider').value = timeline.frame;
    if (document.activeElement !== byId('round')) byId('round').value = timeline.round;
    byId('selected').textContent = view.selected ? describeUnit(view.selected) : '';
    this.drawStory();
    this.drawRoster();
  }

  // The round so far.
  drawStory() {
    const {timeline} = this;
    const turn = timeline.turn();
    const start = timeline.round === 0 ? 'Start' : `After round ${timeline.round}`;
    byId('phase').textContent = turn ? `Round ${timeline.round}, ${sideOf(turn.unit)} phase` : start;

    const lines = [];
    const first = Math.max(timeline.endOfRound(timeline.round - 1), timeline.frame - MAX_LISTED);
    for (let frame = first + 1; frame <= timeline.frame; ++frame) {
      const earlier = timeline.turn(frame);
      lines.push(element('li', sideOf(earlier.unit), describeTurn(earlier)));
    }
    byId('log').replaceChildren(...lines);
    byId('ending').textContent = timeline.frame === timeline.length ? timeline.data.ending : '';
    byId('story').scrollTop = byId('story').scrollHeight;
  }

  // The living units that match the search, or without one those in view; the player's first.
  listed() {
    const query = byId('find').value.trim().toLowerCase();
    const exact = (unit) => unit.name.toLowerCase() === query;
    return this.timeline.living
        .filter((unit) => (query ? unit.name.toLowerCase().includes(query) : this.view.shows(unit)))
        .sort((a, b) => exact(b) - exact(a) || b.player - a.player);
  }

  drawRoster() {
    const units = this.listed();
    byId('units').replaceChildren(...units.slice(0, MAX_LISTED).map((unit) => {
      const button = Object.assign(element('button', ''), {value: unit.id, tabIndex: -1});
      button.append(element('span', `token ${sideOf(unit)}${unit.patient ? ' patient' : ''}`, unit.tag),
                    element('span', 'name', unit.name),
                    element('span', 'hp', `HP ${unit.hp}/${unit.maxHp}`));
      const item = element('li', '');
      item.append(button);
      return item;
    }));
    const notes = [];
    if (units.length > MAX_LISTED) notes.push(`And ${units.length - MAX_LISTED} more.`);
    if (!this.timeline.hasRanges) notes.push('From here on, ranges are too large to be shown.');
    byId('notice').textContent = notes.join(' ');
  }
}
