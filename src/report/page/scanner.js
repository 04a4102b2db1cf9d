// A place in a symbol, for the readers of Rust's and C++'s manglings.

class Scanner {
  position = 0;

  constructor(text) {
    this.text = text;
  }

  // Steps over a match of a sticky pattern, and returns it if there is one.
  take(pattern) {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text);
    if (match) this.position = pattern.lastIndex;
    return match?.[0];
  }

  // `3foo` is "foo".
  countedName() {
    const length = this.take(/[1-9]\d{0,5}/y);
    return length && this.text.slice(this.position, (this.position += Number(length)));
  }

  rest() {
    return this.text.slice(this.position);
  }
}
