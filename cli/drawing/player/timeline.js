// The film that the engine recorded, and a cursor in it. Frame f is the position after f turns.
//
// data.start holds FIELDS for one unit after another; an index into it is a slot.
// A turn is [round, unit, route, blows, changes], whose lists are flat:
//   route    x, y of each corner
//   blows    kind, target, from x, from y, to x, to y, HP before, HP after
//   changes  slot, new value
// An area (data.floor, data.areas[n]) is y, left, right of each run, in reading order.

const FIELDS = ['x', 'y', 'hp', 'uses', 'healUses', 'patient', 'moves', 'strikes'];
const EVENT_KINDS = ['move', 'attack', 'counter', 'heal'];

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

function groupsOf(size, list) {
  return Array.from({length: list.length / size}, (_, i) => list.slice(i * size, (i + 1) * size));
}

// The first index below `count` that passes a test which all later ones pass too, or else `count`.
function firstWhere(count, test) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

class Timeline {
  constructor(data) {
    this.data = data;
    this.length = data.turns.length;
    this.frame = 0;
    this.units = data.units.map((unit, id) => ({...unit, id}));
    data.start.forEach((value, slot) => this.exchange(slot, value));
  }

  exchange(slot, value) {
    const unit = this.units[Math.floor(slot / FIELDS.length)];
    const field = FIELDS[slot % FIELDS.length];
    const old = unit[field];
    unit[field] = value;
    return old;
  }

  // A turn keeps the values that it replaced, so toggling it again takes it back.
  toggle(index) {
    const [, , , , changes] = this.data.turns[index];
    for (let i = 0; i < changes.length; i += 2) {
      changes[i + 1] = this.exchange(changes[i], changes[i + 1]);
    }
  }

  seek(frame) {
    const target = clamp(frame, 0, this.length);
    while (this.frame < target) this.toggle(this.frame++);
    while (this.frame > target) this.toggle(--this.frame);
  }

  // The turn that leads to a frame; null for frame 0.
  turn(frame = this.frame) {
    if (frame === 0) return null;
    const [round, unit, route, blows] = this.data.turns[frame - 1];
    return {
      round,
      unit: this.units[unit],
      route: groupsOf(2, route).map(([x, y]) => ({x, y})),
      blows: groupsOf(8, blows).map(([kind, target, fromX, fromY, toX, toY, before, after]) => ({
        kind: EVENT_KINDS[kind],
        target: this.units[target],
        from: {x: fromX, y: fromY},
        to: {x: toX, y: toY},
        before,
        after,
      })),
    };
  }

  get round() { return this.turn()?.round ?? this.data.after; }
  get hasRanges() { return this.frame < this.data.framesWithRanges; }
  get living() { return this.units.filter((unit) => unit.hp > 0); }

  endOfRound(round) { return firstWhere(this.length, (i) => this.data.turns[i][0] > round); }
  nextRoundEnd() { return this.endOfRound(this.turn(Math.min(this.frame + 1, this.length))?.round); }
}
