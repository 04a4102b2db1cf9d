// Seeded choices: a seed gives the same program on every host.

export class Random {
  constructor(seed, stream = 0) {
    this.a = seed | 0;
    this.b = Math.floor(seed / 2 ** 32) ^ 0x9e3779b9;
    this.c = stream ^ 0x243f6a88;
    this.counter = 1;
    for (let i = 0; i < 12; i++) this.word();
  }

  // The sfc32 generator.
  word() {
    const sum = (this.a + this.b + this.counter++) | 0;
    this.a = this.b ^ (this.b >>> 9);
    this.b = (this.c + (this.c << 3)) | 0;
    this.c = (((this.c << 21) | (this.c >>> 11)) + sum) | 0;
    return sum >>> 0;
  }

  bits64() {
    return (BigInt(this.word()) << 32n) | BigInt(this.word());
  }

  below(limit) {
    return Math.floor((this.word() / 2 ** 32) * limit);
  }

  // Both ends included.
  between(low, high) {
    return low + this.below(high - low + 1);
  }

  chance(probability) {
    return this.word() < probability * 2 ** 32;
  }

  // Undefined for an empty list.
  pick(items) {
    return items[this.below(items.length)];
  }

  // Favours the end of the list.
  pickRecent(items) {
    return items[items.length - 1 - this.below(this.below(items.length) + 1)];
  }

  list(low, high, make) {
    const items = [];
    for (let count = this.between(low, high); items.length < count;) items.push(make(items.length));
    return items;
  }

  shuffled(items) {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
